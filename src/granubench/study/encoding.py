"""Imputation and one-hot encoding, learned from training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from granubench.datasets.dataset import Dataset


@dataclass(frozen=True)
class Encoder:
    """A missing number becomes the median, and a missing category the commonest one.

    Each category seen in training has a column; an unseen one is 0 in them all. The lists have an
    entry for each output: its `column` of the input, that column's `fill`, and its `level` or None.
    """

    columns: list[int]
    fills: list[float]
    levels: list[int | None]
    names: list[str]

    @classmethod
    def fit(cls, dataset: Dataset, rows: np.ndarray) -> Self:
        outputs: list[tuple[int, float, int | None, str]] = []
        for column, name in enumerate(dataset.features):
            values = dataset.X[rows, column]
            known = values[~np.isnan(values)] if not np.isnan(values).all() else np.zeros(1)
            if name in dataset.categories:
                counts = np.bincount(known.astype(int))
                labels, commonest = dataset.categories[name], float(counts.argmax())
                seen = np.flatnonzero(counts).tolist()
                outputs += [(column, commonest, level, f"{name} = {labels[level]}") for level in seen]
            else:
                outputs.append((column, float(np.median(known)), None, name))
        return cls(*map(list, zip(*outputs, strict=True)))

    def transform(self, X: np.ndarray) -> np.ndarray:
        encoded = np.ascontiguousarray(X[:, self.columns])
        np.copyto(encoded, np.array(self.fills), where=np.isnan(encoded))
        for output, level in enumerate(self.levels):
            if level is not None:
                encoded[:, output] = encoded[:, output] == level
        return encoded
