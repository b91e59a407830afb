"""What a model family declares. Ours, the baselines and users' estimators all go through this."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from granubench.core.dataset import Shape
from granubench.core.errors import UserError, unknown
from granubench.core.registry import Registry, instance_of
from granubench.core.strict import Section, validated
from granubench.models.axis import Axis
from granubench.models.learner import Learner, Training
from granubench.optimizers.contract import optimizer_of

Params = dict[str, Any]
# What a fitted estimator may report of its size, each as an attribute with a trailing underscore.
SIZES = ("n_parameters", "n_rules")


class Part(NamedTuple):
    """Something of a model that an optimiser can search.

    `reads_rows`: each evaluation takes longer on more rows. `default`: searched unless a learner says.
    """

    text: str
    has_gradient: bool = False
    reads_rows: bool = True
    default: bool = True


class Objective(NamedTuple):
    """What a family's `loss_` is. Losses of different kinds never share a table, an axis or a test."""

    label: str
    meaning: str


class OutputKeys(Section):
    """The keys that every named output of a family has. A kind of output adds its own."""

    experiment: str
    """An experiment with a method of the family."""
    dataset: str
    """One of its datasets."""


class OutputKind(NamedTuple):
    """A figure or table of the family's own, which a study can ask for under `outputs`.

    `text` describes it in the reference. `draw` is a `module.function`, as `drawing/views.py` says.
    """

    text: str
    keys: type[OutputKeys]
    draw: str


def _as_given(params: Any, task: str) -> Params:
    return params.model_dump()


def linear_seconds(start: float, a_value: float) -> Callable[[Params, Training, Shape], float]:
    """A `Family.seconds` that depends only on the size of the data."""
    return lambda params, training, shape: start + a_value * shape.rows * shape.features


def _evaluations(params: Params) -> str:
    return f"{params['budget']:,} evaluations" if params.get("budget") else ""


@dataclass(frozen=True, kw_only=True)
class Family:
    """A kind of model. Only `name`, `text` and `estimators` are required.

    Attributes
    ----------
    text, works : how the methods paragraph names it, and each citation in that text with its reference.
    estimators : for `classification` or `regression`, the `module.Class` of a scikit-learn estimator. It is
        built with the parameters, `random_state` and, if the family has learners, `learner`.
    params : the keys of a study's `params`.
    settle : from validated `params` and the task, every value that a fit will use.
    learners : the named learners, the default first.
    parts, searching : what an optimiser can search, and how a learner that is spelled out trains.
    adapted : a learner's training under a study's `params`, where these change it. It refuses a pair that
        does not go together.
    told : which of `groups`, `horizon` and `validation` the estimator's `fit` takes (see `inner_folds.py`),
        and whether it takes `feedback` on a series of numbers (see `free_run.py`).
    granule_params : the parameters on which `estimator.granulate(X, y)` depends. Its result is computed once
        for each split and given to `fit` as `granules`. None if there is no such method.
    objective : what the fitted estimator's `loss_` is. It then also has `n_evaluations_` and `curve_`.
    budget_text : from the settled parameters, what one search may spend.
    budget_params : the parameters that decide that.
    figures, page : `module.function`s that draw its own figures and explain a saved model, as
        `drawing/views.py` says.
    outputs : its kinds of named output, each by the key that asks for it in an entry of `outputs`.
    plain_state : a fitted estimator is plain values and arrays, so it is saved with no pickle.
    keeps_rows : how a fitted estimator holds training rows, if it does, for `fit` to warn of.
    weighs_rows : its classifier's `fit` takes `sample_weight`, and gets class weights so. Otherwise they
        multiply its `predict_proba` when a class is chosen.
    is_trivial : it reads no input and always gives one answer, so it is no rival and takes no class weights.
    encodes_itself : its estimator takes a category as one column of codes, and a blank as NaN. Its `fit` then
        takes `categorical`, the positions of those columns, and no `validation` or `granules`.
    reads : an annotation of the dataset that it takes in place of the features.
    refusal : why it cannot run on a dataset of some shape in some task, if it cannot.
    oversize : why some settled parameters make it too large for so many rows and features, if they do.
    seconds : the rough CPU time of one untuned fit, from a study's `params`, the training and the data's
        shape. It orders and groups the jobs and gives a run's time left, and no result depends on it.
    trial_share : the rough share of that time which a fit takes `for_trial`.
    """

    name: str
    text: str
    estimators: Mapping[str, str]
    works: Mapping[str, str] = field(default_factory=dict)
    params: type[Section] = Section
    settle: Callable[[Any, str], Params] = _as_given
    learners: Mapping[str, Training] = field(default_factory=dict)
    parts: Mapping[str, Part] = field(default_factory=dict)
    searching: Training = field(default_factory=Training)
    adapted: Callable[[Training, Params], Training] = lambda training, params: training
    told: tuple[str, ...] = ()
    granule_params: tuple[str, ...] | None = None
    objective: Objective | None = None
    budget_text: Callable[[Params], str] = _evaluations
    budget_params: tuple[str, ...] = ("budget",)
    figures: str = ""
    page: str = ""
    outputs: Mapping[str, OutputKind] = field(default_factory=dict)
    plain_state: bool = False
    keeps_rows: str = ""
    weighs_rows: bool = False
    is_trivial: bool = False
    encodes_itself: bool = False
    reads: str = ""
    refusal: Callable[[Shape, str], str] = lambda shape, task: ""
    oversize: Callable[[Params, int, int], str] = lambda params, rows, features: ""
    seconds: Callable[[Params, Training, Shape], float] | None = None
    trial_share: float = 1.0
    # How a fit's time grows with the rows, as an exponent.
    growth: float = 1.0

    def training(self, learner: Any) -> Training:
        """For a learner's name, or one that is spelled out as a `Learner` or a dict. None is no learner.

        `{"named": NAME, "settings": {...}}` is a named learner with other settings for its optimiser.
        """
        if isinstance(learner, dict) and "named" in learner:
            return self.training(learner["named"]).with_settings(learner["settings"])
        if learner is None and not self.learners:
            return Training()
        if isinstance(learner, str):
            if "." in learner and self.parts:
                raise UserError(f"your own optimiser is given as learner: {{optimizer: {learner}}}")
            if learner not in self.learners:
                raise UserError(unknown(f"learner for {self.name}:", learner, self.learners))
            return self.learners[learner]
        if not self.parts:
            raise UserError(f"{self.name} has nothing that an optimiser could search")
        spelled = validated(Learner, learner)
        searches = self.searched(spelled)
        return replace(
            self.searching, optimizer=spelled.optimizer, searches=searches, settings=spelled.settings
        )

    def searched(self, learner: Learner) -> tuple[str, ...]:
        """A family with one part always searches it, so that one learner can cross families."""
        if learner.searches is None or len(self.parts) == 1:
            return tuple(name for name, part in self.parts.items() if part.default)
        for name in set(learner.searches) - self.parts.keys():
            raise UserError(f"searches: {unknown(f'part of {self.name}:', name, self.parts)}")
        return learner.searches

    def checked(self, params: Params, task: str, training: Training) -> Params:
        """The given parameters as their validated values. A study file's 3e4 is text until then, for one."""
        for key in training.refused.keys() & {key for key, value in params.items() if value is not None}:
            raise UserError(training.refused[key])
        if training.optimizer and optimizer_of(training.optimizer).needs_gradient:
            for name in (name for name in training.searches if not self.parts[name].has_gradient):
                text = self.parts[name].text
                raise UserError(
                    f"{training.optimizer} needs a gradient, and the {text} of {self.name} have none"
                )
        return validated(self.params, params, "params").model_dump(mode="json", exclude_unset=True)

    def settled(self, params: Params, task: str, training: Training) -> Params:
        """Every parameter that has an effect, with its value. A fit's digest holds these."""
        values = self.settle(validated(self.params, {**params, **training.fixed}, "params"), task)
        return {key: value for key, value in values.items() if key not in training.unused}

    def build(self, params: Params, task: str, learner: Any, random_state: int) -> Any:
        params = self.checked(params, task, Training()) | ({"learner": learner} if self.learners else {})
        return pkgutil.resolve_name(self.estimators[task])(**params, random_state=random_state)

    def for_trial(self, estimator: Any, task: str, n_rows: int, shared: dict[str, Any]) -> Any:
        """What an inner fit of tuning uses in place of the built `estimator`. It must answer alike.

        Every candidate on one inner fold gets the same rows and the same `shared`, in which it may leave
        work for the others.
        """
        return estimator

    def code(self, task: str) -> list[str]:
        """The classes and functions that `build` reaches by name."""
        return [self.estimators[task]]

    def class_of(self, task: str) -> str:
        """The class whose parameters a study's `params` are."""
        return self.estimators[task]

    def weight_argument(self, estimator: Any) -> str:
        """The argument of this estimator's `fit` that takes a weight for each row, if it has one."""
        return "sample_weight" if self.weighs_rows else ""

    def sizes(self, estimator: Any) -> Mapping[str, Any]:
        """Those of `SIZES` that a fitted estimator has."""
        return {name: getattr(estimator, f"{name}_", None) for name in SIZES}

    def named(self, task: str) -> str:
        return self.text

    def preparation(self, task: str) -> str:
        """What else the methods paragraph must say of it, as a sentence that follows "For svm and knn"."""
        return ""

    def grid(self, task: str) -> Mapping[str, Axis]:
        """What is tuned unless a study fixes it."""
        return {}

    def trial_params(self, task: str) -> Params:
        """What differs in the inner fits of tuning, unless a study sets it."""
        return {}

    @property
    def wraps_class(self) -> bool:
        """Whether its parameters are another author's class's, with that class's defaults."""
        return False


FAMILIES: Registry[Family] = Registry("model", "granubench.models", instance_of(Family))
# The one family of a method that names no model. No study can name it, so it is listed apart.
IMPLIED_FAMILY: Registry[Family] = Registry(
    "model", "granubench.models", instance_of(Family), listed_in="IMPLIED"
)
