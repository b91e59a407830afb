"""A single method: a family, its learner and its parameters."""

from typing import Any

from granubench.core.strict import Record
from granubench.models.axis import Axis
from granubench.models.contract import FAMILIES, Family, Params
from granubench.models.learner import Learner, Training
from granubench.models.own_estimator import OwnEstimator
from granubench.optimizers.contract import optimizer_of

# A family's own grid is searched on a sample of this many rows. A study's `tune` uses them all.
MOST_TUNING_ROWS = 2000
INNER_FOLDS = 3


class Method(Record):
    """It has a `model` or an `estimator`. `learner` is a name, and `learner_spec` spells it out if it is not
    one of the family's. A method that has values to choose among has `tuned_by`, the metric that chooses.

    Examples
    --------
    >>> Method(model="hen", learner="jaya").training.searches
    ('widths', 'weights')
    """

    model: str | None = None
    learner: str | None = None
    learner_spec: Learner | None = None
    estimator: str | None = None
    params: dict[str, Any] = {}
    tune: dict[str, list[Any]] = {}
    tuned_by: str | None = None

    @property
    def family(self) -> Family:
        return FAMILIES[self.model] if self.model else OwnEstimator.at(str(self.estimator))

    @property
    def training(self) -> Training:
        return self.family.training(self.learner_spec or self.learner)

    def build(self, task: str, random_state: int, tuned: Params | None = None) -> Any:
        spec = self.learner_spec
        learner = spec.model_dump(mode="json", exclude={"name"}) if spec else self.learner
        return self.family.build(self.params | (tuned or {}), task, learner, random_state)

    def grid(self, task: str) -> dict[str, Axis]:
        """The study's `tune`, which never grows, on top of the family's own grid for what is left open."""
        left_open = {key: axis for key, axis in self.family.grid(task).items() if key not in self.params}
        return left_open | {key: Axis(values) for key, values in self.tune.items()}

    def trial_params(self, task: str) -> Params:
        own = self.family.trial_params(task)
        return {key: value for key, value in own.items() if key not in self.params | self.tune}

    @property
    def most_tuning_rows(self) -> int | None:
        return None if self.tune else MOST_TUNING_ROWS

    def optimizer_settings(self) -> Params:
        """Those that do not come from the model's parameters."""
        training = self.training
        settings = optimizer_of(training.optimizer).settled(training.settings) if training.optimizer else {}
        return {key: value for key, value in settings.items() if key not in training.from_params}
