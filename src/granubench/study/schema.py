"""The study file. Its reference page is generated from these classes."""

import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from granubench.core.strict import Section, as_list, validated
from granubench.datasets.collection import Selection
from granubench.datasets.spec import TableSpec
from granubench.markup.label import Label
from granubench.metrics.contract import METRICS
from granubench.models.axis import MAX_COMBINATIONS, Range
from granubench.models.contract import FAMILIES
from granubench.models.learner import Learner
from granubench.models.method import SETTING
from granubench.protocols.contract import AnyProtocol, protocol_of
from granubench.study.claims import Claim, Names, Published
from granubench.study.conditions import Conditions
from granubench.study.named_outputs import Outputs
from granubench.tasks.contract import DataKind, data_kinds


def _known_model(name: str) -> str:
    FAMILIES[name]
    return name


def _known_optimizer(name: str) -> str:
    return validated(Learner, {"optimizer": name}).optimizer


def _learner(given: Any) -> Any:
    return given if isinstance(given, str) else Learner.model_validate(given)


def _values_or_range(given: Any) -> Any:
    if isinstance(given, dict):
        return Range.model_validate(given)
    if not (isinstance(given, list) and given):
        raise ValueError(
            f"give a list of values, or a range such as {{low: 1, high: 9}}, not {given!r}. "
            "Fixed values go under params, and trials stands beside tune"
        )
    return given


def _dataset(given: Any) -> Any:
    keys = given if isinstance(given, dict) else {}
    for name, kind in data_kinds().items():
        if name in keys and not kind.sources:
            return kind.section.model_validate(given)
    return (Selection if "collection" in keys else TableSpec).model_validate(given)


def _generated(given: Any, info: ValidationInfo) -> Any:
    """The task that generates datasets from this key says what it may hold."""
    return None if given is None else data_kinds()[str(info.field_name)].section.model_validate(given)


def _class_weight(given: Any) -> Any:
    if given is None or given == "balanced":
        return given
    if not (isinstance(given, dict) and given):
        raise ValueError(f"give balanced, or weights by class such as {{relapse: 10}}, not {given!r}")
    for name, weight in given.items():
        if isinstance(weight, bool) or not (isinstance(weight, int | float) and 1e-9 <= weight <= 1e9):
            raise ValueError(f"the weight of {name} must be a number from 1e-9 to 1e9, not {weight!r}")
    return {str(name): weight for name, weight in given.items()}


ClassWeight = Annotated[Literal["balanced"] | dict[str, float] | None, BeforeValidator(_class_weight)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Grid = dict[str, Annotated[list[Any], Field(min_length=1)]]


class MethodEntry(Section):
    """One method, or several where `model`, `learner`, `optimizer` or `sweep` list more than one value."""

    model: Annotated[list[Annotated[str, AfterValidator(_known_model)]], BeforeValidator(as_list)] = []
    """`rbfn`, `hen`, `sofpnn`, `tsk`, `readable`, or a baseline: `mlp`, `svm`, `random_forest`,
    `gradient_boosting`, `catboost`, `lightgbm`, `xgboost`,
    `knn`, `linear`, `majority` (the commonest class, or the mean), `persistence`
    and `seasonal_naive` (series), or `dtw` (signatures).
    Or [your own family](extending.md#a-model-family). With lists, every model is run under every
    learner."""
    learner: Annotated[
        list[Annotated[str | Learner, BeforeValidator(_learner)]], BeforeValidator(as_list)
    ] = []
    """How the model is trained: a learner's name, [a learner spelled out](#a-learner-spelled-out), or a list
    of them. Each model has a default."""
    estimator: str | None = None
    """In place of `model`: your own `module.Class`, from a file beside the study or an installed package.
    With a `learner`, it is [a model for that learner to train](model-paper.md#the-model)."""
    optimizer: Annotated[
        list[Annotated[str, AfterValidator(_known_optimizer)]], BeforeValidator(as_list)
    ] = []
    """On test functions, in place of `model`: a [built-in optimiser](optimizers.md#built-in-optimisers), your
    own `module.Class`, or a list of them."""
    settings: dict[str, Any] = {}
    """With `optimizer`: passed to its constructor, such as `population`."""
    name: Name | None = None
    """By default `model+learner`, or the optimiser's. `{model}`, `{learner}`, `{optimizer}` and each swept
    `{parameter}` are filled in."""
    label: Name | None = None
    """What tables and figures show in place of the name. It is filled in as a name is, and may hold
    [mathematics](outputs.md#labels) between dollar signs. Changing it trains nothing."""
    params: dict[str, Any] = {}
    """The estimator's parameters. A list here is passed as one value, and is not swept."""
    sweep: Grid = {}
    """Lists of parameter values, each combination run as a method of its own. A key such as
    `optimizer.population` is a setting of the optimiser."""
    tune: dict[str, Annotated[list[Any] | Range, BeforeValidator(_values_or_range)]] = {}
    """Lists or [ranges](#a-range-under-tune) of parameter values, chosen among by inner validation in each
    training fold. It takes the keys of `sweep`."""
    trials: int | None = Field(None, ge=2, le=MAX_COMBINATIONS)
    """Tune by random search, with so many candidates. With a range, 30 by default."""
    class_weight: ClassWeight = None
    """In place of the experiment's `class_weight`. `null` is no weights."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.optimizer:
            return self._is_an_optimiser_alone()
        if bool(self.model) == bool(self.estimator):
            raise ValueError("give either model or estimator, or on test functions optimizer")
        if self.settings:
            raise ValueError("a model's optimiser takes its settings in learner: {optimizer: …, settings: …}")
        keys = [*self.params, *self.sweep, *self.tune]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise ValueError(f"{repeated[0]!r} may stand in only one of params, sweep and tune")
        if "random_state" in keys:
            raise ValueError("random_state is set by the study, from its seed")
        return self

    def _is_an_optimiser_alone(self) -> Self:
        if self.model or self.estimator or self.learner:
            raise ValueError(
                "optimizer stands alone, on test functions; a model takes learner: {optimizer: …}"
            )
        if self.tune or self.trials:
            raise ValueError("a test function has no rows to validate on; use sweep in place of tune")
        if self.params:
            raise ValueError("an optimiser takes settings in place of params")
        for key in (key for key in self.sweep if key != "budget" and not key.startswith(SETTING)):
            raise ValueError(f"to sweep an optimiser's setting, write {SETTING}{key}")
        return self


class Experiment(Section):
    """Methods that are compared on the same splits of the same datasets."""

    datasets: Annotated[list[Name], BeforeValidator(as_list), Field(min_length=1)] = []
    """Names from the catalogue or from the study's `datasets`, all of one task.
    A [collection](data.md#collections) stands for its members."""
    problems: Annotated[Section | None, BeforeValidator(_generated)] = None
    """In place of `datasets`: [test functions](optimizers.md#test-functions) for optimisers."""
    budget: int | None = Field(None, ge=1)
    """With `problems`: the evaluations of each run."""
    methods: Annotated[list[MethodEntry], Field(min_length=1)] = []
    """What is compared. By default the [line-up](own-data.md#the-line-up) for its task."""
    class_weight: ClassWeight = None
    """[Class weights](own-data.md#class-weights) for every method: `balanced`, or weights by class
    such as `{relapse: 10}`. The default metric is then `balanced_accuracy`."""
    protocol: AnyProtocol = protocol_of("cv")
    """How rows are split: its `kind` and that kind's keys, or a kind alone. By default 5-fold `cv`, or
    `holdout` in time order if a dataset is a series. Test functions always have `runs`."""
    conditions: Conditions = Conditions()
    """[Noise in the training rows, or fewer of them](#noise-and-fewer-rows), such as
    `{label_noise: [0, 0.1, 0.2]}`. Methods are compared within each condition."""
    seeds: int = Field(3, ge=1, le=10_000)
    """Repetitions, each with its own splits and initial states."""
    metric: str | None = None
    """The metric of the tests and of tuning. By default `accuracy`, `mse`, `eer_skilled_global` or `error`.
    Changing it retrains the tuned methods only. It may be [any metric](statistics.md#metrics), or your own
    function. Under `loss` or a size, tuning uses the default."""
    control: Name | None = None
    """A method to test the others against, in place of all pairs. With fewer tests to correct for, real
    differences are found more often."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The highest chance of any false positive in a family of tests."""
    rope: float | None = Field(None, ge=0, allow_inf_nan=False)
    """The largest difference that is too small to matter: half the width of the region of practical
    equivalence. It is in the metric's units, or a share of an error such as MSE. By default 0.01."""
    test: Literal["calibrated", "textbook"] = "calibrated"
    """`textbook` makes [the published test](statistics.md#textbook-tests) of each protocol, unmodified."""
    follow_level: bool | None = None
    """Whether methods see a series [relative to its recent level](series.md#following-the-level). By default
    the first training rows decide. `false` keeps the raw values."""
    description: str = ""
    """Shown in the report."""

    @property
    def generated(self) -> list[tuple[DataKind, Section]]:
        """The kinds of data that it generates in place of naming datasets, each with its keys."""
        kinds = (kind for kind in data_kinds().values() if kind.sources)
        return [(kind, section) for kind in kinds if (section := getattr(self, kind.name))]

    def completed(self, entry: MethodEntry) -> MethodEntry:
        """With the experiment's class weights, and on test functions the budget as its one parameter."""
        given: dict[str, Any] = {"params": {"budget": self.budget}} if self.problems else {}
        if "class_weight" not in entry.model_fields_set:
            given["class_weight"] = self.class_weight
        return entry.model_copy(update=given)

    @model_validator(mode="before")
    @classmethod
    def _functions_have_runs(cls, given: Any) -> Any:
        return {"protocol": "runs"} | given if isinstance(given, dict) and given.get("problems") else given

    @model_validator(mode="after")
    def _has_datasets_or_problems(self) -> Self:
        if bool(self.datasets) == bool(self.problems):
            raise ValueError("give either datasets or problems")
        if self.problems and not self.budget:
            raise ValueError("test functions need a budget, the evaluations of each run")
        if self.datasets and self.budget:
            raise ValueError("the key budget is for test functions; a model takes params: {budget: …}")
        if self.problems and self.protocol != protocol_of("runs"):
            raise ValueError("test functions have no rows to split; remove the key protocol")
        if any(bool(entry.optimizer) != bool(self.problems) for entry in self.methods):
            raise ValueError("a method has the key optimizer on problems, and model or estimator on datasets")
        return self

    @field_validator("datasets", mode="before")
    @classmethod
    def _names_only(cls, given: Any) -> Any:
        if any(isinstance(entry, dict) for entry in as_list(given)):
            raise ValueError(
                "list names here, and describe your own table under the top-level key datasets; "
                "part of a collection is described there too"
            )
        return given

    @field_validator("metric")
    @classmethod
    def _is_a_metric(cls, name: str | None) -> str | None:
        if name is not None:
            METRICS[name]
        return name


class _Labelled(Section):
    label: Name

    @field_validator("label")
    @classmethod
    def _can_be_shown(cls, label: str) -> str:
        Label.parse(label)
        return label


class Study(Section):
    """The top level of a study file."""

    name: str
    """Results go to `results/<name>/` under the working folder."""
    experiments: Annotated[dict[Name, Experiment], Field(min_length=1)]
    """The experiments, by name."""
    seed: int = Field(0, ge=0)
    """All splits and initial states derive from this and from the datasets' names."""
    datasets: dict[Name, Annotated[Section, BeforeValidator(_dataset)]] = {}
    """Your own data, or part of a collection, by name. Catalogue names need no entry. Any dataset takes a
    `label`, which [the paper](model-paper.md#the-paper) shows in place of its name: `iris: {label: Iris}`."""
    time_limit: float = Field(3600, gt=0, le=2_000_000)
    """The seconds that one fit, its tuning included, may take before it is stopped."""
    published: list[Published] = []
    """A paper's figures, to show beside yours."""
    claims: list[Claim] = []
    """A paper's claims, to judge by the tests."""
    description: str = ""
    """Opens the report's summary."""
    outputs: Outputs = {}
    """[Tables and figures under names of your own](outputs.md#named-outputs), written to `outputs/`."""
    topics: dict[Name, Names] = {}
    """The report's [contents](outputs.md#long-reports): experiments by topic. `*` stands for any text."""

    _labels: dict[str, str] = {}

    @property
    def dataset_labels(self) -> dict[str, str]:
        return self._labels

    @model_validator(mode="wrap")
    @classmethod
    def _labels_apart(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        """A label is no part of a dataset's definition, so changing it trains nothing."""
        if not (isinstance(given, dict) and isinstance(entries := given.get("datasets"), dict)):
            return validate(given)
        labels, datasets = {}, dict(entries)
        for name, entry in entries.items():
            if isinstance(entry, dict) and "label" in entry:
                labels[str(name)] = validated(_Labelled, {"label": entry["label"]}, f"datasets.{name}").label
                datasets[name] = {key: value for key, value in entry.items() if key != "label"}
                if not datasets[name]:
                    del datasets[name]
        study = validate(given | {"datasets": datasets})
        study._labels = labels
        return study

    @field_validator("name")
    @classmethod
    def _is_no_path(cls, name: str) -> str:
        # A combining accent or vowel sign is part of a letter, though \w leaves it out.
        letters = "".join("_" if unicodedata.category(sign).startswith("M") else sign for sign in name)
        if not re.fullmatch(r"\w([\w .+-]{0,58}[\w+-])?", letters):
            raise ValueError(
                f"{name!r} cannot name a results folder; use at most 60 letters, digits, spaces and _ . + -"
            )
        return name
