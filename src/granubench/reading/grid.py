"""A file's cells as written, before anything is known about headers or types."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from granubench.core.texts import TEXT, flags
from granubench.reading.limits import check_shape

_BLOCK_CELLS = 100_000
_BLOCK_ROWS = 250  # or a wide table falls into very many small chunks


@dataclass(frozen=True)
class Declared:
    """A column's type, as its file states it. `date_format` is in strftime's codes."""

    kind: Literal["number", "category", "text", "date"]
    levels: tuple[str, ...] = ()
    date_format: str | None = None


@dataclass(frozen=True)
class Grid:
    """Columns of text, or of the types that a format such as Parquet declares.

    Attributes
    ----------
    lines, widths : for each row, its line in the file and the number of cells written there.
    names, declared, inputs, outputs : what a format with a schema states, by position: names, types,
        features and targets.
    separator : None unless the file is delimited text.
    opens_with_comment : the first row is a comment that may be the header.
    skipped : lines that were passed over, and why.
    warnings : sentences on what the file states and no study heeds.
    """

    source: str
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    widths: np.ndarray
    names: list[str] | None = None
    declared: dict[int, Declared] = field(default_factory=dict)
    inputs: list[int] | None = None
    separator: str | None = None
    opens_with_comment: bool = False
    skipped: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    outputs: list[int] = field(default_factory=list)


class Rows(NamedTuple):
    """A block of rows: a list of cells for each, and its line in the file."""

    cells: pa.LargeListArray
    lines: np.ndarray

    def where(self, kept: np.ndarray) -> "Rows":
        return self if kept.all() else Rows(self.cells.filter(kept), self.lines[kept])

    def without_blanks(self) -> "Rows":
        cells, offsets = self.cells.values, self.cells.offsets.to_numpy()
        is_filled = (pc.binary_length(cells).to_numpy() > 0) & ~flags(pc.utf8_is_space(cells))
        return self.where(np.diff(np.append(0, np.cumsum(is_filled))[offsets]) > 0)

    def column(self, place: int) -> pa.Array:
        """A row that is too short has an empty cell there."""
        offsets = self.cells.offsets.to_numpy()
        is_short = offsets[:-1] + place >= offsets[1:]
        cells = self.cells.values.take(pa.array(offsets[:-1] + place, mask=is_short))
        return pc.if_else(is_short, "", cells) if is_short.any() else cells


def rows_at_once(width: int) -> int:
    return max(_BLOCK_CELLS // max(width, 1), _BLOCK_ROWS)


def in_blocks(rows: Iterable[tuple[int, Sequence[str | None]]], width: int) -> Iterator[Rows]:
    """Gather rows of about this width, each after its line."""
    remaining = iter(rows)
    while block := list(islice(remaining, rows_at_once(width))):
        lines, cells = zip(*block, strict=True)
        yield Rows(pa.array(cells, pa.large_list(TEXT)), np.array(lines))


def grid_of(source: str, blocks: Iterable[Rows], separator: str | None = None) -> Grid:
    chunks: list[list[pa.Array]] = []
    numbers = [np.empty((2, 0), int)]
    count = width = 0
    for rows in (rows for rows in blocks if len(rows.lines)):
        widths = rows.cells.value_lengths().to_numpy()
        count, width = count + len(widths), max(width, int(widths.max()))
        check_shape(source, count, width)
        numbers.append(np.array([rows.lines, widths]))
        chunks.append([rows.column(place) for place in range(widths.max())])
    for arrays in chunks:
        arrays += [pa.repeat(pa.scalar("", TEXT), len(arrays[0]))] * (width - len(arrays))
    columns = [pa.chunked_array(column) for column in zip(*chunks, strict=True)]
    lines, widths = np.hstack(numbers)
    return Grid(source, columns, lines, widths, separator=separator)


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\u200b", "").split())


def folded(name: str) -> str:
    """A name as it is matched: letter case, spaces and underscores do not count."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace(" ", "").replace("_", "")
