"""What the text of a cell stands for: a missing value, a number, or neither."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "\\n", "--", "---", "'--"}
    | {"not available", "[not available]", "[not applicable]", "[not evaluated]", "[not reported]"}
    | {"[unknown]", "[discrepancy]", "[pending]", "[completed]"}
)
# Among words these can be answers: a receptor status of "-", a treatment of "none".
_MISSING_AMONG_NUMBERS = pa.array(
    sorted(
        _MISSING
        | {"-", "\N{EN DASH}", "\N{EM DASH}", ".", "?", "none", "missing", "unknown", "nd", "n.d.", "#nv"}
        | {"not reported", "not applicable"}
    ),
    pa.large_string(),
)
_NUMBER = r"^[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?$"
# As East Asian keyboards type them. Normalising any other cell would turn 10 squared into 102.
_FULL_WIDTH = r"^[-+.,0-9\x{FF0B}-\x{FF0E}\x{FF10}-\x{FF19}]+$"
# Numbers that show by themselves which mark separates their thousands.
_GROUPED = {
    r"^-?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+|,[0-9]{3})$": ",",
    r"^-?[1-9][0-9]{0,2}(\.[0-9]{3})+,[0-9]+$": ".",
    r"^-?[1-9][0-9]{0,2}( [0-9]{3})+([.,][0-9]+)?$": " ",
}
INFINITE = re.compile(r"([-+\N{MINUS SIGN}]?)(inf|infinity|\N{INFINITY})", re.IGNORECASE)
_MAYBE_THOUSANDS = r"^[+-]?[1-9][0-9]{0,2},[0-9]{3}$"


def is_missing(cell: str) -> bool:
    """Whether a stripped cell is a usual spelling of "no value". Not for ids: `NA` can be a name."""
    return cell.lower() in _MISSING


def unsure_id(cell: str) -> str | None:
    """The message for a cell such as `7,157`, where commas also separate genes. None for any other."""
    if "," not in cell or not re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", cell):
        return None
    return (
        f"{cell[:40]!r} could be one Entrez id or several. "
        "Write one without commas, and several with a space after each comma."
    )


def plain_name(name: str) -> str:
    """A column's name without case or punctuation, so that `Entrez_Gene_Id` is `Entrez gene ID`."""
    return re.sub(r"[\W_]+", "", name.lower())


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., which no list of Entrez ids is for long."""
    first = 0 if cells[0] == "0" else 1
    return all(cell == str(number) for number, cell in enumerate(cells, first))


@dataclass(frozen=True)
class Numbers:
    """Cells read as numbers, a comma taken as a decimal mark. The rest are indices of cells, ascending."""

    values: NDArray[np.float64]  # NaN where missing or text
    text: NDArray[np.intp]  # neither a finite number nor missing
    commas: NDArray[np.intp]
    sure_of_commas: bool  # some comma cannot be a thousands separator
    points: bool  # some number has a decimal point

    def fault(self, cells: Sequence[str]) -> tuple[int, str] | None:
        """The first of the `cells` that cannot be read with certainty, and the message for it."""
        if len(self.text):
            return int(self.text[0]), not_a_number(cells[self.text[0]])
        if len(self.commas) and (self.points or not self.sure_of_commas):
            return int(self.commas[0]), unsure_comma(cells[self.commas[0]])
        return None


def read_numbers(cells: "pa.Array | list[str]") -> Numbers:
    """Parse cells, given as a list or as an Arrow array of large strings. Rounding is exact."""
    array = pa.array(cells, pa.large_string()) if isinstance(cells, list) else cells
    values, rest = _read_plain(array)
    point = any((some > np.floor(some)).any() for some in (values[:1000], values))
    if not len(rest):
        return Numbers(values, rest, rest, False, point)

    def where(mask: pa.Array) -> NDArray[np.intp]:
        return np.flatnonzero(mask.to_numpy(zero_copy_only=False))

    odd = pc.replace_substring(
        pc.ascii_lower(pc.utf8_trim_whitespace(array.take(rest))), "\N{MINUS SIGN}", "-"
    )
    present = where(pc.invert(pc.is_in(odd, _MISSING_AMONG_NUMBERS)))
    odd, rest = odd.take(present), rest[present]
    is_number = pc.match_substring_regex(odd, _NUMBER)
    if is_number.false_count:
        odd = pc.if_else(pc.match_substring_regex(odd, _FULL_WIDTH), pc.utf8_normalize(odd, "NFKC"), odd)
        for grouped, separator in _GROUPED.items():
            odd = pc.if_else(
                pc.match_substring_regex(odd, grouped), pc.replace_substring(odd, separator, ""), odd
            )
        is_number = pc.match_substring_regex(odd, _NUMBER)
    numeric = where(is_number)
    numbers, places = odd.take(numeric), rest[numeric]
    values[places] = pc.replace_substring(numbers, ",", ".").cast(pa.float64()).to_numpy()
    text = rest[~np.isfinite(values[rest])]
    values[text] = np.nan
    commas = where(pc.match_substring(numbers, ","))
    sure = any(
        not pc.all(pc.match_substring_regex(numbers.take(some), _MAYBE_THOUSANDS), min_count=0).as_py()
        for some in (commas[:100], commas[100:])
    )
    point = point or pc.match_substring(numbers, ".").true_count > 0
    return Numbers(values, text, places[commas], sure, point)


def not_a_number(cell: str) -> str:
    """The message for text where a number should be."""
    if INFINITE.fullmatch(cell):
        return f"{cell!r} is infinite, as the log of zero is. Import the unlogged values with a transform."
    return f"{cell[:80]!r} is not a number. Correct it, or leave the cell empty if the value is missing."


def unsure_comma(cell: str) -> str:
    """The message for a comma that could be read in two ways, or that stands among decimal points."""
    doubt = "stands among decimal points"
    if re.match(_MAYBE_THOUSANDS, cell):
        doubt = "could be a decimal mark or a thousands separator"
    return (
        f"the comma in {cell!r} {doubt}. "
        "Save the numbers with a decimal point and without thousands separators."
    )


def _read_plain(cells: pa.Array) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Convert in one pass the cells that end in a digit. Returns the values, and the cells still to read."""
    count = len(cells)
    _, offset_buffer, data = cells.buffers()
    if data is not None and data.size:
        offsets = np.frombuffer(offset_buffer, np.int64)[cells.offset :][: count + 1]
        last = np.frombuffer(data, np.uint8)[offsets[1:] - 1]
        plain = (last - np.uint8(ord("0")) < 10) & (offsets[1:] > offsets[:-1])
        buffers = [pa.py_buffer(np.packbits(plain, bitorder="little")), pa.py_buffer(offsets), data]
        masked = pa.Array.from_buffers(pa.large_string(), count, buffers)
        try:
            masked[:1000].cast(pa.float64())  # a cast that fails on every cell is slow to say so
            values = masked.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
        except pa.ArrowInvalid:
            pass
        else:
            return values, np.flatnonzero(~np.isfinite(values))
    return np.full(count, np.nan), np.arange(count)
