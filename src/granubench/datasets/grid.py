"""A file's cells as written, before anything is known about headers or types."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from granubench.datasets.limits import check_shape

_BLOCK_CELLS = 100_000
_BLOCK_ROWS = 250  # or a wide table falls into very many small chunks


@dataclass(frozen=True)
class Grid:
    """Columns of text, or of the types that a format such as Parquet declares.

    Attributes
    ----------
    lines, widths : for each row, its line in the file and the number of cells written there.
    names, categorical : what a format with a schema declares.
    separator : None unless the file is delimited text.
    """

    source: str
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    widths: np.ndarray
    names: list[str] | None = None
    categorical: list[str] = field(default_factory=list)
    separator: str | None = None


def grid_of(source: str, rows: Iterable[tuple[int, list[str]]], separator: str | None = None) -> Grid:
    """Gather numbered rows, skipping blank ones. Blocks go to Arrow, where a cell is no Python object."""
    blocks: list[list[pa.Array]] = []
    numbers: list[np.ndarray] = []
    block: list[list[str]] = []
    block_numbers: list[tuple[int, int]] = []
    count = width = 0

    def flush() -> None:
        check_shape(source, count, width)
        blocks.append([_packed(cells) for cells in zip_longest(*block, fillvalue="")])
        numbers.append(np.array(block_numbers))
        block.clear()
        block_numbers.clear()

    for line, row in rows:
        if any(map(str.strip, row)):
            block.append(row)
            block_numbers.append((line, len(row)))
            count, width = count + 1, max(width, len(row))
            if len(block) * width >= _BLOCK_CELLS and len(block) >= _BLOCK_ROWS:
                flush()
    if block:
        flush()
    for arrays in blocks:
        arrays += [pa.repeat(pa.scalar("", pa.large_string()), len(arrays[0]))] * (width - len(arrays))
    lines, widths = np.concatenate(numbers or [np.empty((0, 2), int)]).T
    columns = [pa.chunked_array(chunks) for chunks in zip(*blocks, strict=True)]
    return Grid(source, columns, lines, widths, separator=separator)


def _packed(cells: tuple[str, ...]) -> pa.Array:
    # The copy has the exact size. An array as built keeps room to grow, which nearly doubles the memory.
    return pa.concat_arrays([pa.array(cells, pa.large_string())], memory_pool=pa.system_memory_pool())


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\u200b", "").split())


def folded(name: str) -> str:
    """A name as it is matched: letter case, spaces and underscores do not count."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace(" ", "").replace("_", "")
