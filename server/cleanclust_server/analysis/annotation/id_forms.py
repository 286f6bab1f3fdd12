"""What the form of an id tells without a gene table: its parts, its kind, and what a spreadsheet did."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from itertools import islice
from typing import NamedTuple

_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|may|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
SPREADSHEET_DAMAGE = re.compile(
    rf"X?\d\d?[-/. ]+{_MONTH}\.?(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d\d(?:\d\d)?"
    r"|X?\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T][\d:.]+)?|\d[.,]\d+E\+\d+",
    re.IGNORECASE,
)

_ENSEMBL = r"(?P<id>ENS[A-Z]*G\d+)(?:\.\d+(?:_\d+)?(?![A-Z\d]))?(?:_PAR_Y)?"
_NUMBER = r"(?P<id>[1-9][0-9]{0,11})"
_JOINER = r"(?P<joiner>[\W_]+)"
# The two with an Ensembl id come first, and are tried only where there is one.
_COMPOUNDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_ENSEMBL}{_JOINER}(?P<name>.*?)[\W_]*",
        rf"(?P<name>.*?){_JOINER}{_ENSEMBL}[\W_]*",
        rf"(?=.*\d[\W_]*$)(?P<name>[^A-Z?]*+[A-Z?].*?){_JOINER}{_NUMBER}[\W_]*",
        rf"X?{_NUMBER}{_JOINER}(?P<name>.*?[A-Z?].*?)[\W_]*",
    )
]
_LONGEST_COMPOUND = 80

_CAUSES = {
    r"ENS[A-Z]*[TP]\d+.*|[NX][MRP]_\d+.*|uc\d{3}[a-z]{3}.*|[OPQ]\d[A-Z\d]{3}\d": (
        "They look like transcripts or proteins: give their genes, or import with `probes`, a table of them."
    ),
    r".+_[as]t|ILMN_\d+|A_\d+_P\d+|cg\d{8}": "They look like probes, which need their probe table at import.",
    r"ENS[A-Z]*G\d+.*": "They look like the Ensembl ids of another species than {species}: check `species`.",
    r"[-+]?\d*[.,]\d+([eE][-+]?\d+)?|-\d+": "They look like measurements: give the column of ids.",
    r"X?\d+": "They are not {species} Entrez ids: they may be probes, row numbers or of another `species`.",
}


class Compound(NamedTuple):
    """A name joined to an Entrez or Ensembl id, as in `TP53 (7157)`."""

    name: str
    joiner: str
    id: str


def compounds(text: str) -> list[Compound]:
    """Each way to read `text` as a name and an id."""
    if len(text) > _LONGEST_COMPOUND or text.isalnum():
        return []
    matches = (pattern.fullmatch(text) for pattern in _COMPOUNDS[0 if "ENS" in text.upper() else 2 :])
    return [Compound(*match.group("name", "joiner", "id")) for match in matches if match]


def likely_cause(ids: Iterable[str], species: str) -> str:
    """A sentence on why these ids are not genes of the species, with the remedy."""
    some = list(islice(filter(None, ids), 200))
    for pattern, cause in _CAUSES.items():
        if 2 * sum(re.fullmatch(pattern, id) is not None for id in some) > len(some):
            return cause.format(species=species)
    return f"Check that they are {species} genes; probe ids need their probe table at import."


def is_day_number(number: int) -> bool:
    """Whether a spreadsheet keeps a symbol such as SEPT2 or MARCH1 as this count of days since 1900."""
    if not 35_000 < number < 50_000:
        return False
    day = date(1899, 12, 30) + timedelta(number)
    return day.month in (2, 3, 4, 9, 10, 11, 12) and day.day <= 15
