"""What a fit is likely to cost. No result depends on it.

Planning estimates it from the settings and the size of the data. `granubench check` times tiny trial fits.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from granubench.core.dataset import Dataset, Shape
from granubench.core.fits import Fit
from granubench.core.split import Split
from granubench.models.contract import FAMILIES
from granubench.models.method import INNER_FOLDS, Method
from granubench.optimizers.contract import OPTIMIZERS

# For a search that names no budget.
_USUAL_BUDGET = 30_000
TRIAL_ROWS = (150, 450)
TRIAL_BUDGET = 1500


def is_unknown(method: Method) -> bool:
    return bool(method.estimator or (method.model and method.model not in FAMILIES))


def estimated_seconds(method: Method, shape: Shape) -> float:
    """Of one fit, with its tuning."""
    rows = shape.rows // shape.units
    candidates = method.n_candidates(shape.task)
    tuning_share = min((method.most_tuning_rows or math.inf) / max(rows, 1), 1)
    shape = shape._replace(rows=rows)
    seconds = _untuned_seconds(method, shape)
    if candidates > 1:
        trial = _untuned_seconds(method.given(method.trial_params(shape.task)), shape)
        seconds += trial * method.family.trial_share * candidates * (INNER_FOLDS - 1) * tuning_share
    return seconds


def _untuned_seconds(method: Method, shape: Shape) -> float:
    """As its family declares, or else a guess. For the user's own model that is generous."""
    family, training, values = method.family, method.training, shape.rows * shape.features
    growth = max(shape.rows / 1000, 1) ** (family.growth - 1)
    if family.seconds:
        seconds = family.seconds(method.params, training, shape) * growth
    elif is_unknown(method):
        seconds = 0.5 + 5e-5 * values
    else:
        seconds = 0.05 + 5e-6 * values * growth if family.wraps_class else 0.005 + 2e-7 * values
    if not training.optimizer:
        return seconds
    # The optimiser's own time. One that follows a gradient takes a step in Python for each evaluation.
    is_ours = training.optimizer in OPTIMIZERS
    evaluation = 4e-6 * OPTIMIZERS[training.optimizer].needs_gradient if is_ours else 1e-4
    if not family.seconds:
        evaluation += 4e-6 + 1e-8 * values * any(family.parts[name].reads_rows for name in training.searches)
        evaluation += 1e-6 * shape.features * (not shape.rows)  # With no rows, it computes a formula.
    return seconds + evaluation * (method.params.get("budget") or _USUAL_BUDGET)


def seconds_by_trial(fit: Callable[..., Fit], method: Method, dataset: Dataset, split: Split) -> float:
    """The task's `fit` is timed untuned at two small sizes, and scaled to the real rows, budget and grid."""
    n_rows = len(split.train)
    axes = method.grid(dataset.task)
    size = min(n_rows, TRIAL_ROWS[0]), len(dataset.features)
    n_candidates = method.n_candidates(dataset.task)
    typical = {key: axis.sized(*size).typical for key, axis in axes.items()}
    final, method = method.given(typical), method.given(method.trial_params(dataset.task) | typical)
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

    def at(rows: float, method: Method) -> float:
        if family.seconds:  # It knows which parts of a fit grow with the rows, and which with the budget.
            real = _untuned_seconds(method, dataset.shape._replace(rows=round(rows)))
            return large * real / _untuned_seconds(trial, dataset.shape._replace(rows=sizes[1]))
        per_row = max(large - small, 0) / max(sizes[1] - sizes[0], 1)
        growth = per_row * (rows - sizes[1])
        growth *= max(rows / max(sizes[1], 1), 1) ** (family.growth - 1)
        return max(large * budget_factor + growth * (1 if ignores_rows else budget_factor), small)

    inner_rows = min(n_rows, method.most_tuning_rows or n_rows)
    # About one more candidate is tried for each axis that can grow.
    candidates = n_candidates + sum(bool(axis.before or axis.after) for axis in axes.values())
    inner_fits = INNER_FOLDS * candidates if n_candidates > 1 else 0
    return at(n_rows, final) + inner_fits * family.trial_share * at(
        inner_rows * (1 - 1 / INNER_FOLDS), method
    )


def _timed(fit: Callable[..., Fit], method: Method, dataset: Dataset, split: Split) -> float:
    return fit(method, dataset, split).info["cpu_seconds"]
