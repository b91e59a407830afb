"""Imputation and one-hot encoding, learned from training rows alone."""

import sys
from dataclasses import dataclass
from typing import Self

import numpy as np

from granubench.core.dataset import Dataset

# The level of a blank cell. No category's code or usable measurement equals it, and JSON can hold it.
BLANK = sys.float_info.max


@dataclass(frozen=True)
class Encoder:
    """A blank is a category of its own. A blank number becomes the median, and has an indicator beside it.

    Where training had no blank, nothing is known of one, so it becomes the median or the commonest category.
    Each category seen in training has a column; an unseen one is 0 in them all. The lists have an
    entry for each output: its `column` of the input, that column's `fill`, and its `level` or None.
    """

    columns: list[int]
    fills: list[float]
    levels: list[float | None]
    names: list[str]

    @classmethod
    def fit(cls, dataset: Dataset, rows: np.ndarray) -> Self:
        outputs: list[tuple[int, float, float | None, str]] = []
        indicators = []  # last, so that the other outputs have the same place in every fold
        for column, name in enumerate(dataset.features):
            values = dataset.X[rows, column]
            known = values[~np.isnan(values)]
            has_blanks = len(known) < len(values)
            if name in dataset.categories:
                counts, labels = np.bincount(known.astype(int)), dataset.categories[name]
                fill = BLANK if has_blanks else float(counts.argmax())
                seen = np.flatnonzero(counts).tolist()
                outputs += [(column, fill, level, f"{name} = {labels[level]}") for level in seen]
            else:
                outputs.append((column, float(np.median(known)) if len(known) else 0.0, None, name))
            if has_blanks:
                indicators.append((column, BLANK, BLANK, f"{name} is blank"))
        return cls(*map(list, zip(*outputs, *indicators, strict=True)))

    @property
    def imputed(self) -> list[int]:
        """The columns of the input in which a value stands in for a blank."""
        return sorted(
            {column for column, fill in zip(self.columns, self.fills, strict=True) if fill != BLANK}
        )

    def transform(self, X: np.ndarray) -> np.ndarray:
        encoded = np.ascontiguousarray(X[:, self.columns])
        np.copyto(encoded, np.array(self.fills), where=np.isnan(encoded))
        for output, level in enumerate(self.levels):
            if level is not None:
                encoded[:, output] = encoded[:, output] == level
        return encoded
