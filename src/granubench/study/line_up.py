"""The methods of an experiment that names none: its task's line-up, less those that do not suit it."""

from contextlib import suppress

from granubench.core.dataset import Shape
from granubench.core.errors import UserError
from granubench.metrics.contract import Metric
from granubench.metrics.objective import FinalObjective
from granubench.models.method import Method
from granubench.study.method_entries import expand
from granubench.study.probabilities_needed import require_probabilities
from granubench.study.schema import Experiment, MethodEntry
from granubench.tasks.contract import Task


def line_up(
    experiment: Experiment, task: Task, shapes: list[Shape], metric: Metric, where: str
) -> dict[str, Method]:
    """A method is left out where listing it would be refused, as a naive forecast is on a plain table."""
    if isinstance(metric, FinalObjective) and experiment.datasets:
        raise UserError(f"{where}: list the methods, since only the learners of one model share a loss")
    methods: dict[str, Method] = {}
    for entry in map(MethodEntry.model_validate, task.line_up):
        with suppress(UserError):
            own = expand([experiment.completed(entry)], shapes, task.name, where)
            require_probabilities(metric, own, shapes[0].task, where)
            methods |= own
    return methods
