"""What a search minimises. Each kind is stored as `loss`, but no two share a table, an axis or a test."""

from collections.abc import Iterable
from typing import Any, NamedTuple


class Objective(NamedTuple):
    label: str
    meaning: str


TRAINING_LOSS = Objective(
    "training loss",
    "the mean squared error on the training rows, plus the ridge penalty under every learner but auto",
)
SELECTION_ERROR = Objective(
    "selection error", "the best node's mean squared error on the rows that select the nodes"
)
_OF_MODEL = {"sofpnn": SELECTION_ERROR}


def by_objective(methods: Iterable[str], about: dict[str, dict[str, Any]]) -> dict[Objective, list[str]]:
    """The methods by what they minimise, the training loss first. `about` is the design's `methods`."""
    groups: dict[Objective, list[str]] = {TRAINING_LOSS: [], SELECTION_ERROR: []}
    for method in methods:
        groups[_OF_MODEL.get(about[method].get("model") or "", TRAINING_LOSS)].append(method)
    return {objective: names for objective, names in groups.items() if names}


def file_suffix(objective: Objective, groups: Iterable[Objective]) -> str:
    """What tells a second objective's table or figure from the first's."""
    return "" if objective == next(iter(groups)) else f"-{objective.label.split()[0]}"
