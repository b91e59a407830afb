"""How a fit is told which rows belong together, for the validation that it does on its own.

Every family's `fit` takes `groups`, a label for each row, and `horizon`, which says that the rows are in time
order and that each target lies so many steps ahead.
"""

from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from granubench.errors import UserError

# The rows that fit, and those that are held out.
Rows = tuple[np.ndarray, np.ndarray]


def group_numbers(groups: Any, horizon: int | None, n_rows: int) -> np.ndarray | None:
    """Check both arguments, and number the groups from 0."""
    if horizon is not None and not (isinstance(horizon, Integral) and horizon >= 1):
        raise UserError(f"horizon must be a whole number of at least 1, not {horizon!r}")
    if groups is None:
        return None
    if horizon:
        raise UserError("give groups, or the horizon of rows in time order, not both")
    if np.shape(groups) != (n_rows,):
        raise UserError(f"groups must have one label for each of {n_rows} rows, not shape {np.shape(groups)}")
    return np.unique(groups, return_inverse=True)[1]


def can_hold_out(groups: np.ndarray) -> bool:
    """Whether some rows share a group, and there is another group to validate on."""
    return 1 < len(np.unique(groups)) < len(groups)


def rolling(n_rows: int, n_train: int, folds: int, gap: int) -> list[Rows]:
    """Consecutive test blocks, each trained on all that was known when it began."""
    edges = np.linspace(n_train, n_rows, folds + 1).round().astype(int)
    return [(np.arange(start - gap), np.arange(start, stop)) for start, stop in pairwise(edges)]


def dealt(fold_of_row: np.ndarray, folds: int) -> list[Rows]:
    return [(np.flatnonzero(fold_of_row != k), np.flatnonzero(fold_of_row == k)) for k in range(folds)]


def usable(folds: list[Rows]) -> list[Rows]:
    return [(fit, held) for fit, held in folds if len(fit) > 1 and len(held)]
