"""Test and change a whole column of text at once, in Arrow, where a cell is no Python object."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.large_string()


def flags(answers: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The answers of a test, with False for a null cell."""
    return np.array(answers.fill_null(False))


def matching(cells: pa.Array | pa.ChunkedArray, pattern: str, among: np.ndarray | None = None) -> np.ndarray:
    """Which cells hold the pattern. With `among`, the others are not searched, and get False."""
    if among is None:
        return flags(pc.match_substring_regex(cells, pattern))
    found = among.copy()
    if among.any():
        found[among] = matching(cells.filter(among), pattern)
    return found


def changed(cells: pa.Array, where: np.ndarray, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    return pc.replace_with_mask(cells, where, change(cells.filter(where))) if where.any() else cells


def joined(*parts: pa.Array | str, by: str = "") -> pa.Array:
    """Each row's parts, one after the other. A `str` is the same in every row."""
    return pc.binary_join_element_wise(
        *(pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, by))
    )
