"""Reads a collection's files. They are pinned by their hashes, so their layout is known."""

from pathlib import Path

import numpy as np
import pandas as pd

from granubench.core.split import Rows


def read_member(table: Path, partitions: Path) -> tuple[pd.DataFrame, list[Rows]]:
    """The features with the class last, and the partitions.

    The table's rows start with their number, for which its header has no name. The other file's lines are
    row positions: those that train and those that test, by turns.
    """
    frame = pd.read_csv(table, sep=r"\s+", index_col=0)
    lines = [np.array(line.split(), int) for line in partitions.read_text().splitlines() if line.strip()]
    return frame.reset_index(drop=True), list(zip(lines[::2], lines[1::2], strict=True))
