"""The time, memory and threads that a job is likely to need. No result depends on them."""

import math

from granubench.core.dataset import Shape
from granubench.study.cost import estimated_seconds, is_unknown
from granubench.study.records import Plan

# An interpreter with the scientific stack, and the largest table of the fast path.
BASE_MB, TABLE_MB = 500, 550
# The stages whose jobs are many, and each of one dataset.
SHARING = ("prepare", "granulate", "train")
# A figure has a panel for each dataset. Beyond so many, a few overviews are drawn instead.
_MOST_PANELS = 40


def is_large(shape: Shape) -> bool:
    return shape.rows * shape.features > 150_000


def threads(shape: Shape) -> int:
    """More than one only where fits are long enough to repay starting more workers."""
    return 4 if is_large(shape) else 1


def memory_mb(shape: Shape) -> int:
    """The memory of one worker."""
    copies_of_data = 10 * 8 * shape.rows * (shape.features + (shape.classes or 1)) / 2**20
    return math.ceil(BASE_MB + TABLE_MB + copies_of_data)


def job_memory_mb(plan: Plan, stage: str, key: str, threads: int) -> int:
    if stage in SHARING:
        return threads * memory_mb(shape_of(plan, stage, key))
    return 1000 + 500 * threads + len(plan.fits)


def minutes(seconds: float, is_alone: bool) -> int:
    """The run time to ask for: ten times the estimate, as that is rough. A group's times are added up."""
    return min(math.ceil((15 if is_alone else 0.5) + 10 * seconds / 60), 12 * 60)


def seconds(plan: Plan, stage: str, key: str) -> float:
    if stage == "prepare":
        source = plan.datasets[key]
        return 0.1 + (5e-5 if source.kind else 2e-6) * source.shape.rows * source.shape.features
    if stage == "granulate":
        shape = shape_of(plan, stage, key)
        granulating = 0.002 * (shape.classes or 3) + 2e-7 * shape.rows / shape.units * shape.features
        return _n_splits(plan, key) * (0.001 + (granulating if plan.folds[key].method else 0))
    if stage == "train":
        return n_fits(plan, key) * estimated_seconds(plan.fits[key].method, shape_of(plan, stage, key))
    names = [(plan.scores | plan.figures)[key]] if key else plan.scores.values()
    experiments = [plan.experiments[name] for name in names]
    fits = sum(one.n_fits(plan.datasets) for one in experiments)
    if stage == "draw":
        (one,) = experiments
        return 0.8 + min(len(one.datasets), _MOST_PANELS) * (0.3 + 0.06 * len(one.methods)) + 0.0005 * fits
    return 0.0015 * fits + 0.3 * len(experiments) * (stage == "report")


def can_share(plan: Plan, stage: str, key: str) -> bool:
    """Whether a job may join a group. A group waits for all its inputs, so none may have failed earlier."""
    dataset, layout = _dataset_of(plan, stage, key), plan.layout
    notes = [layout.error("fetch", plan.datasets[dataset].download), layout.error("prepare", dataset)]
    if stage == "train":
        if is_unknown(plan.fits[key].method):
            return False
        notes.append(layout.error("granulate", plan.fits[key].folds))
    return not any(note.exists() for note in notes)


def shape_of(plan: Plan, stage: str, key: str) -> Shape:
    return plan.datasets[_dataset_of(plan, stage, key)].shape


def _dataset_of(plan: Plan, stage: str, key: str) -> str:
    folds = plan.fits[key].folds if stage == "train" else key
    return key if stage == "prepare" else plan.folds[folds].dataset


def n_fits(plan: Plan, key: str) -> int:
    """In one file of fits."""
    return _n_splits(plan, plan.fits[key].folds)


def _n_splits(plan: Plan, key: str) -> int:
    job = plan.folds[key]
    return len(job.seeds) * job.protocol.n_splits_of(plan.datasets[job.dataset].shape)
