"""The study file. Its reference page is generated from these classes."""

import re
import unicodedata
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from granubench.core.strict import Section
from granubench.datasets.spec import SignatureSpec, TableSpec
from granubench.metrics.contract import METRICS
from granubench.models.contract import FAMILIES
from granubench.models.learner import Learner
from granubench.protocols.contract import AnyProtocol, protocol_of
from granubench.study.claims import Claim, Published


def _listed(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


def _known_model(name: str) -> str:
    FAMILIES[name]
    return name


def _learner(given: Any) -> Any:
    return given if isinstance(given, str) else Learner.model_validate(given)


def _dataset(given: Any) -> Any:
    is_signatures = isinstance(given, dict) and "signatures" in given
    return (SignatureSpec if is_signatures else TableSpec).model_validate(given)


Name = Annotated[str, Field(min_length=1, max_length=200)]
Grid = dict[str, Annotated[list[Any], Field(min_length=1)]]


class MethodEntry(Section):
    """One method, or several where `model`, `learner` or `sweep` list more than one value."""

    model: Annotated[list[Annotated[str, AfterValidator(_known_model)]], BeforeValidator(_listed)] = []
    """`rbfn`, `hen`, `sofpnn`, or a baseline: `mlp`, `svm`, `random_forest`, `gradient_boosting`, `knn`,
    `linear`, `persistence` (series) or `dtw` (signatures).
    Or [your own family](architecture.md#a-model-family). A list crosses with `learner`."""
    learner: Annotated[
        list[Annotated[str | Learner, BeforeValidator(_learner)]], BeforeValidator(_listed)
    ] = []
    """A learner's name, a learner spelled out, or a list of them. By default the model's own default."""
    estimator: str | None = None
    """In place of `model`: your own `module.Class`, from a file beside the study or an installed package."""
    name: Name | None = None
    """By default `model+learner`. `{model}`, `{learner}` and each swept `{parameter}` are filled in."""
    label: Name | None = None
    """What tables and figures show in place of the name. It is filled in as a name is, and may hold
    [mathematics](outputs.md#labels) between dollar signs. Changing it trains nothing."""
    params: dict[str, Any] = {}
    """The estimator's parameters. A list here is one value."""
    sweep: Grid = {}
    """Lists of parameter values, each combination run as a method of its own. A key such as
    `optimizer.population` is a setting of the optimiser."""
    tune: Grid = {}
    """Lists of parameter values, chosen among by inner validation in each training fold. It takes the
    keys of `sweep`."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.model) == bool(self.estimator):
            raise ValueError("give either model or estimator")
        keys = [*self.params, *self.sweep, *self.tune]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise ValueError(f"{repeated[0]!r} may stand in only one of params, sweep and tune")
        if "random_state" in keys:
            raise ValueError("random_state is set by the study, from its seed")
        return self


class Experiment(Section):
    """Methods that are compared on the same splits of the same datasets."""

    datasets: Annotated[list[Name], BeforeValidator(_listed), Field(min_length=1)]
    """Names from the catalogue or from the study's `datasets`, all of one task."""
    methods: Annotated[list[MethodEntry], Field(min_length=1)]
    """What is compared."""
    protocol: AnyProtocol = protocol_of("cv")
    """How rows are split: its `kind` and that kind's keys, or a kind alone. By default 5-fold `cv`."""
    seeds: int = Field(3, ge=1, le=10_000)
    """Repetitions, each with its own splits and initial states."""
    metric: str | None = None
    """The metric of the tests and of tuning. By default `accuracy`, `mse` or `eer_skilled`. Changing it
    retrains the tuned methods only."""
    control: Name | None = None
    """A method to test the others against, in place of all pairs. Fewer tests leave Holm more power."""
    alpha: float = Field(0.05, gt=0, lt=1)
    """The family-wise error rate."""
    rope: float | None = Field(None, ge=0, allow_inf_nan=False)
    """Half the width of the region of practical equivalence: in the metric's units, or relative for errors
    that have units. By default 0.01."""
    description: str = ""
    """Shown in the report."""

    @field_validator("datasets", mode="before")
    @classmethod
    def _names_only(cls, given: Any) -> Any:
        if any(isinstance(entry, dict) for entry in _listed(given)):
            raise ValueError("list names here, and describe your own table under the top-level key datasets")
        return given

    @field_validator("metric")
    @classmethod
    def _is_a_metric(cls, name: str | None) -> str | None:
        if name is not None:
            METRICS[name]
        return name


class Study(Section):
    """The top level of a study file."""

    name: str
    """Results go to `results/<name>/` under the working folder."""
    experiments: Annotated[dict[Name, Experiment], Field(min_length=1)]
    """The experiments, by name."""
    seed: int = Field(0, ge=0)
    """All splits and initial states derive from this and from the datasets' names."""
    datasets: dict[Name, Annotated[TableSpec | SignatureSpec, BeforeValidator(_dataset)]] = {}
    """Your own data, by name. Catalogue names need no entry."""
    time_limit: float = Field(3600, gt=0, le=2_000_000)
    """The seconds that one fit, its tuning included, may take before it is stopped."""
    published: list[Published] = []
    """A paper's figures, to show beside yours."""
    claims: list[Claim] = []
    """A paper's claims, to judge by the tests."""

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
