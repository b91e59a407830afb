"""A rough estimate of a fit's CPU time, from tiny trial fits."""

import math
import time
from dataclasses import replace

import numpy as np

from granubench.datasets.dataset import Dataset
from granubench.study.grids import INNER_FOLDS, most_tuning_rows, trial_settings, tuning_grid
from granubench.study.method import Method, combinations
from granubench.study.predictor import train
from granubench.study.splits import Split

TRIAL_ROWS = (150, 450)
TRIAL_BUDGET, DEFAULT_BUDGET = 1500, 30_000


def fit_seconds(method: Method, dataset: Dataset, split: Split) -> float:
    """One untuned fit is timed at two small sizes, and scaled to the real rows, budget and grid."""
    n_rows = len(split.train)
    axes = tuning_grid(method, dataset.task)
    size = min(n_rows, TRIAL_ROWS[0]), len(dataset.features)
    grid = combinations({key: axis.sized(*size).values for key, axis in axes.items()})
    params, budget_factor = (
        trial_settings(method, dataset.task) | method["params"] | grid[len(grid) // 2],
        1.0,
    )
    is_granular = method["model"] in ("rbfn", "hen")
    if is_granular and (method["learner_spec"] or method["learner"] not in ("pinv", "auto")):
        budget = params.get("budget", DEFAULT_BUDGET)
        params["budget"] = min(budget, TRIAL_BUDGET)
        budget_factor = budget / params["budget"]
    trial: Method = method | {"params": params, "tune": {}, "tuned_by": None}
    order = np.random.default_rng(0).permutation(split.train)
    sizes = [min(size, n_rows) for size in TRIAL_ROWS]
    # The first fit pays for imports, so the small one is run twice.
    _, small, large = (
        _timed(trial, dataset, replace(split, train=np.sort(order[:n]))) for n in (sizes[0], *sizes)
    )
    searches = (method["learner_spec"] or {}).get("searches", [])
    ignores_rows = budget_factor > 1 and method["learner"] != "jaya_full" and "centers" not in searches

    def at(rows: float) -> float:
        per_row = max(large - small, 0) / max(sizes[1] - sizes[0], 1)
        growth = per_row * (rows - sizes[1])
        if method["model"] == "svm" and rows > sizes[1]:
            growth *= math.sqrt(rows / sizes[1])
        return max(large * budget_factor + growth * (1 if ignores_rows else budget_factor), small)

    inner_rows = min(n_rows, most_tuning_rows(method) or n_rows)
    # About one more candidate is tried for each axis that can grow.
    candidates = len(grid) + sum(bool(axis.before or axis.after) for axis in axes.values())
    inner_fits = INNER_FOLDS * candidates if len(grid) > 1 else 0
    return at(n_rows) + inner_fits * at(inner_rows * (1 - 1 / INNER_FOLDS))


def _timed(method: Method, dataset: Dataset, split: Split) -> float:
    start = time.process_time()
    train(method, dataset, split)
    return time.process_time() - start
