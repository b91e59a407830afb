"""Numbers and missing values as people write them."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from granubench.core.texts import matching

# Among labels only these exact spellings are missing: "Na", "none" and "-" may well be labels.
MISSING_LABELS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "<NA>", "<null>")
# These may be labels too: North America, or an answer on a form.
DOUBTFUL_LABELS = ("NA", "N/A", "n/a", "NULL")
MISSING_NUMBERS = (
    *(mark.lower() for mark in MISSING_LABELS),
    *("n.a.", "-", "--", "–", "—", ".", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
)


def _pattern(decimal: str, grouping: str) -> str:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping} '’\xa0{chr(0x202F)}][0-9]{{3}})+)"
    number = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return rf"^[-+−]?(?:{number}|(?i:inf|infinity))$"


_POINT = _pattern(".", ",")
_COMMA = _pattern(",", ".")
_WRITTEN_COMMA = _pattern(",", "") + r"|^-?[1-9][0-9]{0,2}(\.[0-9]{3})+,[0-9]+$"
_NULL = pa.scalar(None, pa.large_string())
_BATCH_CELLS = 500_000
_EITHER = re.compile(f"{_POINT}|{_COMMA}")


def looks_numeric(cell: str) -> bool:
    return bool(_EITHER.match(cell.strip()))


def is_text(cells: pa.ChunkedArray) -> bool:
    return pa.types.is_large_string(cells.type)


@cache
def _marks(missing: tuple[str, ...]) -> pc.SetLookupOptions:
    marks = [*MISSING_NUMBERS, *(mark.strip().lower() for mark in missing)]
    return pc.SetLookupOptions(pa.array(marks, pa.large_string()))


def present(cells: pa.ChunkedArray, missing: Sequence[str]) -> pa.ChunkedArray:
    """Trimmed text, with null for whatever marks a missing number."""
    marks = _marks(tuple(missing))
    trimmed = map(pc.utf8_trim_whitespace, cells.chunks)  # chunk by chunk, so that the copies stay small
    chunks = [pc.if_else(pc.is_in(pc.utf8_lower(chunk), options=marks), _NULL, chunk) for chunk in trimmed]
    return pa.chunked_array(chunks, cells.type)


def plain(cells: pa.ChunkedArray, separator: str | None) -> np.ndarray | None:
    """The floats, if every cell is a bare number or null, and the column shows its own decimal mark.

    Most columns are so, and this spares them the patterns, whose cost for each column rules a wide table.
    """
    mark, values = ".", _floats(cells)
    if values is None and _count(cells, ",") and not _count(cells, "."):
        mark, values = ",", _floats(pc.replace_substring(cells, ",", "."))
    if values is None:
        return None
    if mark == "." and separator in (None, ","):
        return values
    could_be_thousands = matching(cells, rf"^[-+]?[1-9][0-9]?[0-9]?[{mark}][0-9]{{3}}($|[eE])").sum()
    return None if 0 < could_be_thousands == _count(cells, mark) else values


def _floats(cells: pa.ChunkedArray) -> np.ndarray | None:
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _count(cells: pa.ChunkedArray, text: str) -> int:
    return pc.sum(pc.match_substring(cells, text)).as_py() or 0


def readable(cells: pa.ChunkedArray, separator: str | None) -> dict[str, np.ndarray]:
    """For each decimal mark, the cells that are numbers under it."""
    # 1.234 can be a thousand only in text from a locale with decimal commas, which never separates by commas.
    comma = _WRITTEN_COMMA if separator in (None, ",") else _COMMA
    return {".": matching(cells, _POINT), ",": matching(cells, comma)}


def proven_mark(numeric: dict[str, np.ndarray]) -> str | None:
    """The decimal mark under which more of a column is numbers."""
    point, comma = numeric["."].sum(), numeric[","].sum()
    if (numeric["."] == numeric[","]).all():
        return None
    return "." if point >= comma else ","


def proven_marks(columns: Sequence[pa.ChunkedArray], separator: str | None) -> set[str]:
    """The decimal marks that columns of text, all of one length, show. Many are examined in one call."""
    marks = set()
    step = max(_BATCH_CELLS // len(columns[0]), 1) if columns and len(columns[0]) else 1
    for start in range(0, len(columns), step):
        batch = columns[start : start + step]
        joined = pa.chunked_array([chunk for cells in batch for chunk in cells.chunks], pa.large_string())
        flags = readable(present(pa.chunked_array([joined.combine_chunks()]), ()), separator)
        for point, comma in zip(*(np.split(flags[mark], len(batch)) for mark in ".,"), strict=True):
            marks.add(proven_mark({".": point, ",": comma}))
    return {mark for mark in marks if mark}


def parse(cells: pa.ChunkedArray, decimal: str) -> np.ndarray:
    """Floats from cells that `readable` accepted under this mark, or that are null."""
    if matching(cells, r"[^-+0-9.eE]" if decimal == "." else r"[^-+0-9eE]").any():
        cells = pc.replace_substring(cells, "−", "-")
        cells = pc.replace_substring_regex(cells, rf"[^-+0-9a-zA-Z{decimal}]", "")
        cells = pc.replace_substring(cells, ",", ".")
    return cells.cast(pa.float64()).to_numpy()


def marked_numbers(missing: Sequence[str]) -> list[float]:
    """The user's marks that are numbers, so that -999 also marks -999.0."""
    return [float(mark.replace(",", ".")) for mark in missing if re.fullmatch(r"[-+]?\d+([.,]\d*)?", mark)]
