"""A rough estimate of a fit's CPU time, from tiny trial fits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.fits import Fit
from granubench.core.split import Split
from granubench.models.axis import combinations
from granubench.models.method import INNER_FOLDS, Method

TRIAL_ROWS = (150, 450)
TRIAL_BUDGET = 1500


def fit_seconds(fit: Callable[..., Fit], method: Method, dataset: Dataset, split: Split) -> float:
    """The task's `fit` is timed untuned at two small sizes, and scaled to the real rows, budget and grid."""
    n_rows = len(split.train)
    axes = method.grid(dataset.task)
    size = min(n_rows, TRIAL_ROWS[0]), len(dataset.features)
    grid = combinations({key: axis.sized(*size).values for key, axis in axes.items()})
    method = method.given(method.trial_params(dataset.task) | grid[len(grid) // 2])
    params, budget_factor = dict(method.params), 1.0
    family, training = method.family, method.training
    if training.optimizer and (budget := family.settled(params, dataset.task, training).get("budget")):
        params["budget"] = min(budget, TRIAL_BUDGET)
        budget_factor = budget / params["budget"]
    trial = method.replace(params=params, tune={}, tuned_by=None)
    order = np.random.default_rng(0).permutation(split.train)
    sizes = [min(size, n_rows) for size in TRIAL_ROWS]
    # The first fit pays for imports, so the small one is run twice.
    _, small, large = (
        _timed(fit, trial, dataset, replace(split, train=np.sort(order[:n]), test=split.test[:n]))
        for n in (sizes[0], *sizes)
    )
    ignores_rows = not any(family.parts[name].reads_rows for name in training.searches)

    def at(rows: float) -> float:
        per_row = max(large - small, 0) / max(sizes[1] - sizes[0], 1)
        growth = per_row * (rows - sizes[1])
        growth *= max(rows / max(sizes[1], 1), 1) ** (family.growth - 1)
        return max(large * budget_factor + growth * (1 if ignores_rows else budget_factor), small)

    inner_rows = min(n_rows, method.most_tuning_rows or n_rows)
    # About one more candidate is tried for each axis that can grow.
    candidates = len(grid) + sum(bool(axis.before or axis.after) for axis in axes.values())
    inner_fits = INNER_FOLDS * candidates if len(grid) > 1 else 0
    return at(n_rows) + inner_fits * at(inner_rows * (1 - 1 / INNER_FOLDS))


def _timed(fit: Callable[..., Fit], method: Method, dataset: Dataset, split: Split) -> float:
    return fit(method, dataset, split).info["cpu_seconds"]
