"""What a protocol declares."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from granubench.core.dataset import Dataset, Shape
from granubench.core.errors import UserError, unknown
from granubench.core.registry import Registry
from granubench.core.split import Split, derive_seed
from granubench.core.strict import Record, Section

Folds = Annotated[int, Field(ge=2, le=1000)]


class Division(NamedTuple):
    """The rows that train and those that test. `unit` names whose model it is, if each writer has one."""

    train: np.ndarray
    test: np.ndarray
    unit: str = ""


class About(Record):
    """What the statistics and the report know of a protocol.

    Attributes
    ----------
    text, works : how the methods paragraph names it, and each citation in that text with its reference.
    sampling, on_series, on_one_split : what varies between a method's scores, and so which test applies,
        as named in `stats/sampling`. The others hold for a series and for a single split, if they differ.
    optimism : how test rows take part in fitting, if they do. Such scores enter no test or ranking.
    caveat, caution : a label for wherever its scores appear, and a sentence for held-out scores' verdicts.
    has_test_rows : false if the rows that test are those that train.
    shows_test_rows : a family that can be given `validation` rows gets the test rows.
    """

    text: str = ""
    works: dict[str, str] = {}
    sampling: str = "splits"
    on_series: str = ""
    on_one_split: str = ""
    optimism: str = ""
    caveat: str = ""
    caution: str = ""
    has_test_rows: bool = True
    shows_test_rows: bool = False


class Protocol(Section):
    """How rows are split for training and testing. A subclass's fields are its keys in a study file.

    Examples
    --------
    >>> protocol_of({"kind": "cv", "folds": 10}).n_splits
    10
    """

    name: ClassVar[str]
    about: ClassVar[About]
    # The task that it poses, if that is not the dataset's own.
    task: ClassVar[str | None] = None
    # False if it splits only a task's own kind of data, as that task's `DataKind.views` says.
    takes_tables: ClassVar[bool] = True
    # The method entries of an experiment that lists none, if they are not its task's.
    line_up: ClassVar[tuple[Mapping[str, Any], ...]] = ()
    # Keys that only the report reads, so that changing one trains nothing.
    report_keys: ClassVar[frozenset[str]] = frozenset()

    kind: str
    """The protocol's name, or your own `module.Class`."""

    def divide(self, dataset: Dataset, rng: np.random.Generator) -> Iterable[Division]:
        """One seed's divisions."""
        raise NotImplementedError

    def refusal(self, name: str, shape: Shape) -> str:
        """Why it cannot split a dataset of this shape, if it cannot."""
        return ""

    @property
    def n_splits(self) -> int:
        """For each seed, and each unit if there are any."""
        return getattr(self, "folds", 1)

    @property
    def path_steps(self) -> int:
        """How many forecasts of a series are made before its real values are seen again."""
        return 1

    def n_splits_of(self, shape: Shape) -> int:
        """One seed's splits of a dataset, over all its units."""
        return self.n_splits * shape.units

    def splits(self, dataset: Dataset, name: str, study_seed: int, seed: int) -> list[Split]:
        """They derive from the dataset's name and the seeds alone, so that all methods share them."""
        splits: list[Split] = []
        for train, test, unit in self.divide(
            dataset, np.random.default_rng(derive_seed(study_seed, name, seed))
        ):
            if len(train) < 2 or len(test) == 0:
                raise UserError(
                    f"{name} has too few rows for the protocol {self.kind!r} as it is set "
                    "(a group's rows, and copies of one row, stay together)"
                )
            fold = splits[-1].fold + 1 if splits and splits[-1].unit == unit else 0
            state = derive_seed(study_seed, name, seed, fold, unit)
            splits.append(Split(seed, fold, unit, state, train, test, path_steps=self.path_steps))
        # Unless the first training rows train in every split, they would carry test rows into some fit.
        if dataset.series and all(np.isin(splits[0].train, split.train).all() for split in splits):
            for split in splits[1:]:
                split.first_train = splits[0].train
        return splits

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in (
            sorted(map(str, given.keys() - cls.model_fields.keys())) if isinstance(given, dict) else ()
        ):
            if any(key in other.model_fields for other in PROTOCOLS.values()):
                raise ValueError(f"the protocol {cls.name!r} takes no key {key!r}")
            raise ValueError(unknown("key", key, cls.model_fields))
        return given


def _adopt(found: Any) -> type[Protocol] | None:
    return found if isinstance(found, type) and issubclass(found, Protocol) else None


PROTOCOLS: Registry[type[Protocol]] = Registry("protocol", "granubench.protocols", _adopt)


def protocol_of(given: Any) -> Protocol:
    """The protocol for a name, or for a dict of its `kind` and its keys."""
    if isinstance(given, Protocol):
        return given
    keys = given if isinstance(given, dict) else {"kind": given}
    if "kind" not in keys:
        raise UserError(f"the key kind is required; choose from: {', '.join(PROTOCOLS)}")
    return PROTOCOLS[str(keys["kind"])].model_validate(keys)


AnyProtocol = Annotated[SerializeAsAny[Protocol], BeforeValidator(protocol_of)]
