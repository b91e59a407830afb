"""The training rows as `auto` uses them: copies merged, and a sample on which to make its choices."""

from dataclasses import dataclass, replace

import numpy as np

from granubench.core.copies import copies_of
from granubench.models.inner_folds import inner_folds, shared_groups

FOLDS = 10


@dataclass(frozen=True)
class Examples:
    """Each row stands for `counts` training rows, and has the mean of their targets.

    Rows in a group are held out together. With a `horizon` the rows are in time order.
    """

    X: np.ndarray
    targets: np.ndarray
    counts: np.ndarray
    groups: np.ndarray | None = None
    horizon: int | None = None

    def merged(self) -> "Examples":
        """One row for all its copies, which changes no least-squares fit."""
        return self._merged_by(self.merged_indices())

    def shuffled(self, rng: np.random.Generator) -> "Examples":
        """An order whose last rows are a fair sample: that of time, or else a random one.

        A group of one row's duplicates is merged, and so left out together. In groups that hold
        different rows, copies are observations, and each counts.
        """
        if self.horizon:
            return self
        rows = self._merged_by(self._indices(self.groups))
        if rows.rows_per_group > 1:
            rows = self
        return rows._taken(rng.permutation(len(rows.X)))

    def last(self, most: int) -> "Examples":
        return self._taken(np.arange(len(self.X))[-most:])

    def merged_indices(self) -> np.ndarray:
        """Each row's index among the merged rows."""
        if self.horizon:
            return np.arange(len(self.X))
        return self._indices(self.groups if self.rows_per_group > 1 else None)

    def _indices(self, groups: np.ndarray | None) -> np.ndarray:
        keys = self.X if groups is None else np.column_stack([self.X, groups])
        return copies_of(keys)

    def _merged_by(self, labels: np.ndarray) -> "Examples":
        _, first, merged = np.unique(labels, return_index=True, return_inverse=True)
        sums, counts = np.zeros((len(first), self.targets.shape[1])), np.bincount(merged, self.counts)
        np.add.at(sums, merged, self.counts[:, None] * self.targets)
        return replace(self._taken(first), targets=sums / counts[:, None], counts=counts)

    def _taken(self, rows: np.ndarray) -> "Examples":
        groups = None if self.groups is None else self.groups[rows]
        return Examples(self.X[rows], self.targets[rows], self.counts[rows], groups, self.horizon)

    def folds(self, rng: np.random.Generator) -> list[np.ndarray]:
        """The rows of each fold of whole groups. There are none where each row can be left out alone."""
        if (groups := shared_groups(self.groups)) is None:
            return []
        # Every row needs a held-out error, so no fold may be left out.
        return [held for _, held in inner_folds(len(groups), FOLDS, rng, groups=groups, least_fitted=1)]

    @property
    def rows_per_group(self) -> float:
        groups = shared_groups(self.groups)
        return 1.0 if groups is None else len(groups) / len(np.unique(groups))
