"""Permutation importance: how much the held-out loss rises when a column is shuffled (Breiman 2001)."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from granubench.core.dataset import Dataset
from granubench.deploy.folds import Fold
from granubench.deploy.model import Model

# Each column is shuffled in about so many rows over all folds. A small table's rows are used several times.
SHUFFLED_ROWS, MOST_REPEATS = 2000, 5
MOST_COLUMNS = 100
# Rows are not repeated beyond so many cells, since every shuffled column has them all predicted again.
MOST_CELLS = 400_000
_BINS = 8


class Importance(NamedTuple):
    """The mean `loss` over the folds when a column is shuffled, and the `low` and `high` among them."""

    column: str
    loss: float
    low: float
    high: float


def importance(model: Model) -> list[Importance]:
    """Largest first. It is empty if no fold has rows that differ."""
    dataset, folds, parts = model.dataset, model.folds, model.page_parts()
    assert dataset is not None
    rng, columns = np.random.default_rng(0), parts.columns
    losses = []
    for fold in folds:
        rows = _sample(dataset, fold.held, SHUFFLED_ROWS // len(folds), rng)
        if len(rows) < 2 or (dataset.classes and np.ptp(dataset.y[rows]) == 0):
            continue
        repeats = min(math.ceil(SHUFFLED_ROWS / len(folds) / len(rows)), MOST_REPEATS)
        repeats = min(repeats, max(MOST_CELLS // (len(rows) * dataset.X.shape[1]), 1))
        donors = dataset.X[np.concatenate([rng.permutation(rows) for _ in range(repeats)])]
        X, y = dataset.X[np.tile(rows, repeats)], dataset.y[np.tile(rows, repeats)]
        unshuffled, own = parts.loss(fold, X, y), {}
        for name in _screened(dataset, fold, columns, rng):
            # In place, since a wide table takes longer to copy than to predict.
            X[:, columns[name]], kept = donors[:, columns[name]], X[:, columns[name]]
            own[name] = parts.loss(fold, X, y) - unshuffled
            X[:, columns[name]] = kept
        losses.append(own)
    found = []
    for name in dict.fromkeys(name for own in losses for name in own):
        each = [own.get(name, 0.0) for own in losses]
        found.append(Importance(name, sum(each) / len(each), min(each), max(each)))
    return sorted(found, key=lambda one: -one.loss)


def _sample(dataset: Dataset, rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """At most so many rows, but with enough of a rare class."""
    if len(rows) <= most:
        return rows
    rows = rng.permutation(rows)
    labels = range(len(dataset.classes))
    of_each = [rows[dataset.y[rows] == label][: most // len(labels) // 2] for label in labels]
    return np.unique(np.concatenate([rows[:most], *of_each]))


def _screened(
    dataset: Dataset, fold: Fold, columns: Mapping[str, list[int]], rng: np.random.Generator
) -> list[str]:
    """Of very many columns, those whose bins explain most of the target's variance in the fitted rows."""
    if len(columns) <= MOST_COLUMNS:
        return list(columns)
    rows = _sample(dataset, fold.fitted, SHUFFLED_ROWS, rng)
    X, y = dataset.X[rows], dataset.y[rows]
    targets = 1.0 * (y[:, None] == np.unique(y)) if dataset.classes else y[:, None]
    # Equal values share a bin, and blanks have the lowest.
    bins = (rankdata(np.nan_to_num(X, nan=-np.inf), axis=0) - 0.5) * _BINS // len(X)
    gains = np.zeros(X.shape[1])
    for members in (bins == number for number in range(_BINS)):
        deviations = members.T @ (targets - targets.mean(axis=0))
        gains += (deviations**2).sum(axis=1) / np.maximum(members.sum(axis=0), 1)
    return sorted(columns, key=lambda name: -gains[columns[name]].max())[:MOST_COLUMNS]
