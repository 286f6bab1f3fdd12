"""Files of genes, told from ids by their names. Light to import."""

from dataclasses import dataclass
from pathlib import Path

_SUFFIXES = (
    ".txt",
    ".tsv",
    ".csv",
    ".grp",
    ".list",
    ".rnk",
    ".gz",
    ".zip",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
)


@dataclass(frozen=True)
class ListFile:
    """A file of genes with the options to read it by. The path `-` is standard input."""

    path: str
    id_column: str | None = None
    header: bool | None = None

    def __fspath__(self) -> str:
        return self.path


def names_a_file(argument: str) -> bool:
    """No gene's name has such a suffix, and a path to an existing file is no id."""
    is_path = Path(argument).name != argument and Path(argument).exists()
    return argument == "-" or argument.lower().endswith(_SUFFIXES) or is_path
