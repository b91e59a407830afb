"""What work is likely to cost, from its settings and the size of its data. No result depends on it."""

import math

from granubench.core.dataset import Shape
from granubench.models.contract import FAMILIES
from granubench.models.method import INNER_FOLDS, Method
from granubench.optimizers.contract import OPTIMIZERS
from granubench.study.records import Plan, Source

# An interpreter with the scientific stack, and the largest table of the fast path.
BASE_MB, TABLE_MB = 500, 550
# For a search that names no budget.
_USUAL_BUDGET = 30_000


def is_large(shape: Shape) -> bool:
    return shape.rows * shape.features > 150_000


def threads(shape: Shape) -> int:
    """More than one only where fits are long enough to repay starting more workers."""
    return 4 if is_large(shape) else 1


def memory_mb(shape: Shape, attempt: int, workers: int = 1) -> int:
    """Each retry doubles it."""
    copies_of_data = 10 * 8 * shape.rows * (shape.features + (shape.classes or 1)) / 2**20
    return math.ceil(workers * (BASE_MB + TABLE_MB + copies_of_data)) * 2 ** (attempt - 1)


def minutes(seconds: float, attempt: int) -> int:
    """The run time to ask for: ten times the estimate, as that is rough. Each retry doubles it."""
    return min(15 + math.ceil(10 * seconds / 60), 12 * 60) * 2 ** (attempt - 1)


def n_fits(plan: Plan, key: str) -> int:
    """In one file of fits. Where each writer has models of their own, for each writer."""
    return _n_splits(plan, plan.fits[key].folds)


def _n_splits(plan: Plan, key: str) -> int:
    job = plan.folds[key]
    return len(job.seeds) * job.protocol.n_splits_of(plan.datasets[job.dataset].shape)


def reading_seconds(source: Source) -> float:
    return 0.1 + (1e-5 if source.view else 2e-6) * source.shape.rows * source.shape.features


def splitting_seconds(plan: Plan, key: str) -> float:
    job = plan.folds[key]
    shape = plan.datasets[job.dataset].shape
    granulating = 0.004 * (shape.classes or 3) + 1e-6 * shape.rows * shape.features if job.method else 0
    return _n_splits(plan, key) * (0.001 + granulating)


def training_seconds(plan: Plan, key: str) -> float:
    job = plan.fits[key]
    return n_fits(plan, key) * fit_seconds(job.method, plan.datasets[plan.folds[job.folds].dataset].shape)


def is_unknown(method: Method) -> bool:
    return bool(method.estimator or (method.model and method.model not in FAMILIES))


def fit_seconds(method: Method, shape: Shape) -> float:
    """The constants are rounded from docs/speed.md. For the user's own model it is generous."""
    family, training, values = method.family, method.training, shape.rows * shape.features
    if is_unknown(method):
        seconds = 0.5 + 5e-5 * values
    elif family.wraps_class:
        seconds = 0.05 + 5e-6 * values * max(shape.rows / 1000, 1) ** (family.growth - 1)
    else:
        seconds = 0.005 + 2e-6 * values
    if training.optimizer:
        evaluation = 4e-6 * max((shape.classes or 3) / 3, 1) ** 2
        evaluation += 1e-8 * values * any(family.parts[name].reads_rows for name in training.searches)
        evaluation += 1e-6 * shape.features * (not shape.rows)  # With no rows, it computes a formula.
        evaluation += 1e-4 * (training.optimizer not in OPTIMIZERS)
        seconds += evaluation * (method.params.get("budget") or _USUAL_BUDGET)
    candidates = math.prod(len(axis.values) for axis in method.grid(shape.task).values())
    tuning_share = min((method.most_tuning_rows or math.inf) / max(shape.rows, 1), 1)
    return seconds * (1 + (candidates > 1) * candidates * (INNER_FOLDS - 1) * tuning_share)
