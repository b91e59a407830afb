"""Cuts lines of delimited text into cells, as a strict `csv.reader` does, but a block at a time in Arrow.

`pyarrow.csv` will not do: it needs rows of one width, gives no line numbers, misreads a quoted cell after a
space, and lets a stray quotation mark swallow the rows after it.
"""

from collections.abc import Iterator
from itertools import accumulate, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from granubench.core.errors import UserError
from granubench.core.texts import TEXT, changed, flags, joined, matching
from granubench.reading.grid import Rows

_QUOTED = r'^"([^"]|"")*"$'
# Python's own limit. It also ends the search for a closing quotation mark.
_LONGEST_CELL = 131_072


def cut(source: str, lines: Iterator[str], separator: str, first_line: int, at_once: int) -> Iterator[Rows]:
    """A row whose quoted cell is still open where a block ends is left for the next block."""
    left: list[str] = []
    while block := left + (more := list(islice(lines, at_once))):
        cells, starts, row_lines, is_open = _cells(block, separator)
        row_of = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(cells)))
        is_quoted = flags(pc.starts_with(cells, '"'))
        is_wrong = is_quoted & ~matching(cells, _QUOTED, is_quoted)
        is_wrong[-1] &= not (is_open and more)
        is_long = pc.utf8_length(cells).to_numpy() > _LONGEST_CELL
        if (places := np.flatnonzero(is_wrong | is_long)).size:
            problem = "a quotation mark is out of place"
            if not is_quoted[places[0]]:
                problem = f"a cell passes the limit of {_LONGEST_CELL:,} characters"
            raise UserError(f"{source}, line {first_line + row_lines[row_of[places[0]]]}: {problem}.")
        if separator == " ":  # Several spaces in a row are one separator.
            kept = flags(pc.not_equal(cells, ""))
            cells, is_quoted, starts = cells.filter(kept), is_quoted[kept], (np.cumsum(kept) - kept)[starts]
        rows = pa.LargeListArray.from_arrays(
            np.append(starts, len(cells)), changed(cells, is_quoted, _unquoted)
        )
        whole = len(rows) - is_open
        yield Rows(rows[:whole], first_line + row_lines[:whole])
        left = block[row_lines[-1] :] if is_open else []
        first_line += len(block) - len(left)


def _cells(block: list[str], separator: str) -> tuple[pa.Array, np.ndarray, np.ndarray, bool]:
    """The cells with their quotation marks, each row's first cell and line, and whether the last is open."""
    lines = pc.ascii_rtrim(pa.array(block, TEXT), " \r\n")
    if separator == " ":
        lines = pc.utf8_trim_whitespace(pc.replace_substring(lines, "\t", " "))
    split = pc.split_pattern(lines, separator)
    pieces, line_starts = split.values, split.offsets.to_numpy()[:-1]
    # A piece that ends inside quotation marks is joined to the next again.
    is_open = _ends_inside_quotes(pieces) if '"' in "".join(block) else np.zeros(len(pieces), bool)
    starts_cell = np.append(True, ~is_open[:-1])
    row_lines = np.flatnonzero(starts_cell[line_starts])
    starts = (np.cumsum(starts_cell) - 1)[line_starts[row_lines]]
    if is_open.any():
        ends_line = np.zeros(len(pieces), bool)
        ends_line[line_starts[1:] - 1] = True
        pieces = changed(pieces, is_open & ends_line, lambda some: joined(some, "\n"))
        groups = pa.LargeListArray.from_arrays(np.flatnonzero(np.append(starts_cell, True)), pieces)
        pieces = pc.binary_join(groups, pa.scalar(separator, TEXT))
        pieces = pc.replace_substring(pieces, "\n" + separator, "\n")
    return pc.ascii_ltrim(pieces, " "), starts, row_lines, bool(is_open[-1])


def _ends_inside_quotes(pieces: pa.Array) -> np.ndarray:
    """Marks inside a quoted cell are doubled, so only a piece with an odd number can open or close one.

    It opens one only if it starts with a mark: that of `5" pipe` is plain text.
    """
    is_odd = pc.count_substring(pieces, '"').to_numpy() % 2 == 1
    could_open = matching(pieces.filter(is_odd), '^ *"').tolist()
    after_odd = accumulate(could_open, lambda is_open, opens: opens and not is_open, initial=False)
    return np.fromiter(after_odd, bool)[np.cumsum(is_odd)]


def _unquoted(cells: pa.Array) -> pa.Array:
    return pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"')
