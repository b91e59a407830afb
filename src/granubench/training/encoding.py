"""Imputation and one-hot encoding, learned from training rows alone."""

import sys
from collections.abc import Container
from dataclasses import dataclass, replace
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
        return cls.of_columns(dataset.X[rows], dataset.features, dataset.categories)

    @classmethod
    def of_columns(
        cls, X: np.ndarray, names: list[str], categories: dict[str, list[str]], unused: Container[int] = ()
    ) -> Self:
        outputs: list[tuple[int, float, float | None, str]] = []
        indicators = []  # last, so that the other outputs have the same place in every fold
        n_known = len(X) - np.isnan(X).sum(axis=0)
        medians = _medians(X, n_known)
        for column, name in enumerate(names):
            if column in unused:
                continue
            has_blanks = n_known[column] < len(X)
            if name in categories:
                values = X[:, column]
                counts, labels = np.bincount(values[~np.isnan(values)].astype(int)), categories[name]
                fill = BLANK if has_blanks else float(counts.argmax())
                seen = np.flatnonzero(counts).tolist()
                outputs += [(column, fill, code, f"{name} = {labels[code]}") for code in seen]
            else:
                outputs.append((column, medians[column], None, name))
            if has_blanks:
                indicators.append((column, BLANK, BLANK, f"{name} is blank"))
        columns, fills, levels, names = map(list, zip(*outputs, *indicators, strict=True))
        return cls(columns, fills, levels, names)

    def refitted(self, dataset: Dataset, rows: np.ndarray) -> Self:
        """For an inner fold of the rows that it was fitted on."""
        return self.fit(dataset, rows)

    def collapsed(self, dataset: Dataset) -> Self:
        """With one output for each column: a category keeps its code, and a blank stays NaN.

        Where training had no blank, one is still filled in.
        """
        first = sorted(self.columns.index(column) for column in set(self.columns))
        columns, blank = [self.columns[output] for output in first], self.had_blanks
        return replace(
            self,
            columns=columns,
            fills=[BLANK if self.columns[j] in blank else self.fills[j] for j in first],
            levels=[None] * len(first),
            names=[
                self.names[j] if self.levels[j] is None else dataset.features[self.columns[j]] for j in first
            ],
        )

    @property
    def had_blanks(self) -> set[int]:
        """The columns of the input that had a blank in training."""
        return {column for column, fill in zip(self.columns, self.fills, strict=True) if fill == BLANK}

    @property
    def left_blank(self) -> list[int]:
        """The outputs in which a blank stays NaN."""
        return [j for j, fill in enumerate(self.fills) if fill == BLANK and self.levels[j] is None]

    @property
    def imputed(self) -> list[int]:
        """The columns of the input in which a value stands in for a blank."""
        return sorted(
            {column for column, fill in zip(self.columns, self.fills, strict=True) if fill != BLANK}
        )

    @property
    def changes_target(self) -> bool:
        """Whether the estimator predicts something else than the target. A task's own encoder may say so."""
        return False

    def levelled(self, X: np.ndarray) -> np.ndarray:
        """The features, column for column, as they are encoded and compared with their training range."""
        return X

    def targets(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """What the estimator is to give for these rows."""
        return y

    def restored(self, X: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        """From what the estimator gave to the target's own units."""
        return outputs

    def transform(self, X: np.ndarray) -> np.ndarray:
        encoded = self.levelled(X).take(self.columns, axis=1)
        fills = np.array(self.fills)
        fills[self.left_blank] = np.nan
        np.copyto(encoded, fills, where=np.isnan(encoded))
        for output, level in enumerate(self.levels):
            if level is not None:
                encoded[:, output] = encoded[:, output] == level
        return encoded


def _medians(X: np.ndarray, n_known: np.ndarray) -> list[float]:
    """Of each column's known values, or 0 if it has none. `np.nanmedian` is slow on many columns."""
    middle = np.take_along_axis(np.sort(X, axis=0), np.array([(n_known - 1) // 2, n_known // 2]), axis=0)
    return np.where(n_known > 0, middle.mean(axis=0), 0.0).tolist()
