"""Named access tokens, kept as hashes."""

import hashlib
import secrets
from dataclasses import astuple, dataclass
from typing import Literal

from cleanclust.errors import InvalidInput, NotFound

from .database import Cursor, Database, now
from .names import normal_name

Role = Literal["reader", "analyst", "admin"]


@dataclass(frozen=True)
class Token:
    """`account` tells its holder from earlier ones of the same name: `ana`, then `ana/2`."""

    name: str
    role: Role
    hash: str
    created: str = ""
    revoked: str = ""
    account: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "account", self.account or self.name)


def account_name(account: str) -> str:
    return account.partition("/")[0]


def is_admin(cursor: Cursor, account: str) -> bool:
    """An account that has no token is that of whoever owns the store's files."""
    role = cursor.execute("SELECT role FROM tokens WHERE account = ?", [account]).fetchone()
    return role == ("admin",) if role else account.endswith("@host")


def new_secret() -> str:
    return f"cc_{secrets.token_urlsafe(32)}"


def hash_secret(secret: str) -> str:
    """A fast hash is enough: a secret has 256 random bits, so it cannot be guessed."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Tokens:
    """The stored tokens, mirrored in memory so that checking one never waits for the disk."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._load()

    def all(self) -> list[Token]:
        return list(self._by_hash.values())

    def holder(self, secret: str) -> Token | None:
        token = self._by_hash.get(hash_secret(secret))
        return token if token and not token.revoked else None

    def working(self, name: str) -> Token:
        for token in self.all():
            if token.name == normal_name(name) and not token.revoked:
                return token
        raise NotFound("No working token has that name. List them with `cleanclust token list`.")

    def is_revoked(self, account: str) -> bool:
        return any(token.revoked for token in self.all() if token.account == account)

    def create(self, name: str, role: Role) -> str:
        secret = new_secret()
        with self._database.no_writes():
            namesakes = [token for token in self.all() if token.name == name]
            if not all(token.revoked for token in namesakes):
                raise InvalidInput(f"A token named {name!r} exists. Renew it, or choose another name.")
            account = f"{name}/{len(namesakes) + 1}" if namesakes else name
            token = Token(name, role, hash_secret(secret), now(), account=account)
            self._change("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)", *astuple(token))
        return secret

    def renew(self, name: str) -> str:
        """A new secret for the same account. The old one stops working."""
        secret = new_secret()
        with self._database.no_writes():
            self._change(
                "UPDATE tokens SET hash = ? WHERE hash = ?", hash_secret(secret), self.working(name).hash
            )
        return secret

    def revoke(self, token: Token) -> None:
        self._change("UPDATE tokens SET revoked = ? WHERE account = ?", now(), token.account)

    def _change(self, sql: str, *parameters: str) -> None:
        with self._database.write() as cursor:
            cursor.execute(sql, parameters)
        self._load()

    def _load(self) -> None:
        with self._database.no_writes():
            self._by_hash = {
                row[2]: Token(*row) for row in self._database.rows("FROM tokens ORDER BY created")
            }
