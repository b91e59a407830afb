"""What tuning searches for a method, and by which metric. Light enough for the study file's validation."""

import math

from granubench.models.baseline_options import Axis, baseline
from granubench.models.registry import BASELINES
from granubench.study.method import Method

INNER_FOLDS = 3
# A baseline's own grid is searched on a sample of this many rows. A study's `tune` uses them all.
BASELINE_TUNING_ROWS = 2000


def tuning_grid(method: Method, task: str) -> dict[str, Axis]:
    """The study's `tune`, which never grows; for a baseline, on top of its own grid for what is left open."""
    own = baseline(method["model"], task).grid if method["model"] in BASELINES else {}
    left_open = {key: axis for key, axis in own.items() if key not in method["params"]}
    return left_open | {key: Axis(values) for key, values in method["tune"].items()}


def has_choice(grid: dict[str, Axis]) -> bool:
    return math.prod(len(axis.values) for axis in grid.values()) > 1


def most_tuning_rows(method: Method) -> int | None:
    return BASELINE_TUNING_ROWS if method["model"] in BASELINES and not method["tune"] else None


def trial_settings(method: Method, task: str) -> dict[str, int]:
    """What differs in the inner fits: a baseline's lower limit of iterations, unless the study sets one."""
    own = baseline(method["model"], task).trial_settings if method["model"] in BASELINES else {}
    return {key: value for key, value in own.items() if key not in method["params"] | method["tune"]}


def tuning_metric(metric: str) -> str:
    """The experiment's metric, unless that is one error rate alone, which a constant answer brings to 0."""
    return {
        "far_skilled": "eer_skilled_global",
        "far_random": "eer_random_global",
        "frr": "eer_skilled_global",
    }.get(metric, metric)
