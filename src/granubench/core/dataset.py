"""A dataset as every later stage sees it."""

from dataclasses import dataclass, field, fields
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_serializer

from granubench.core.errors import UserError
from granubench.core.files import read_archive, write_archive
from granubench.core.split import Rows
from granubench.core.strict import Record


class Shape(NamedTuple):
    """What sizes and checks a dataset's jobs. `features` counts the columns after encoding.

    Each of the `units`, such as a writer, has a share of the rows and models of its own.
    """

    task: str
    rows: int
    features: int
    classes: int | None
    is_series: bool
    partitions: int = 0
    season: int = 1
    units: int = 1


class Series(Record):
    """What is known of rows that are in time order.

    Attributes
    ----------
    horizon : how many steps the target lies after the latest known row.
    train_rows : the size of the customary training part, if there is one.
    season : its steps, or 1 if none is known.
    dated : whether the times are dates, and not plain numbers.
    time : the name of their column, if there is one.
    """

    horizon: int = 1
    train_rows: int | None = None
    season: int = 1
    dated: bool = False
    time: str | None = None


class Card(Record):
    """What was read, for people. It is stored and shown in the order in which its facts were given.

    The fields are the facts that shared code reads. A reader may add any others, as plain JSON values.
    `caveat` qualifies every verdict on the dataset, and `level` says how methods saw a series' level.
    """

    model_config = ConfigDict(extra="allow")

    source: str | None = None
    sha256: str | None = None
    rows: int | None = None
    features: int | None = None
    repeated_rows: int | None = None
    repeats: str | None = None
    groups: int | None = None
    positive_class: str | None = None
    caveat: str | None = None
    level: str | None = None
    warnings: list[str] = Field(default=[])
    _order: tuple[str, ...] = ()

    def __init__(self, /, **facts: Any) -> None:
        super().__init__(**facts)
        self._order = tuple(facts)

    @model_serializer
    def facts(self) -> dict[str, Any]:
        """Those that were given, by name."""
        values = dict(self)
        return {name: values[name] for name in self._order}

    def replace(self, **changes: Any) -> Self:
        """New facts come last."""
        return type(self)(**self.facts() | changes)

    def without(self, *names: str) -> Self:
        return type(self)(**{name: value for name, value in self.facts().items() if name not in names})


class Input(Record):
    """A column, and the steps before the target's row at which it is read.

    A naive forecast has a `season`. It reads the latest value so old that has the row's place in it.
    """

    column: str
    levels: list[str] | None = None
    steps: list[int] = Field(default=[0])
    season: int | None = None

    @property
    def features(self) -> list[str]:
        if self.season and self.season > 1:
            return [f"{self.column}(last season)"]
        return [f"{self.column}(t-{step})" if step else self.column for step in self.steps]


class Recipe(BaseModel):
    """How `Dataset.X` was made. Tables, series, signatures and test functions each have a subclass.

    A recipe that was loaded from a file is of this class, and holds its subclass's fields unchecked until
    `Subclass.of(recipe)` reads them. `target` and `inputs` are for rows that came from a table.
    """

    model_config = ConfigDict(extra="allow", defer_build=True)

    target: str = ""
    inputs: list[Input] = []

    @classmethod
    def of(cls, recipe: "Recipe | dict[str, Any]") -> Self:
        try:
            return cls.model_validate(recipe.model_dump() if isinstance(recipe, Recipe) else recipe)
        except ValidationError:
            raise UserError("The model does not say how to make its features from a table.") from None

    def lag_columns(self) -> dict[str, dict[int, int]]:
        """For each column of the table, its steps back, each with its place in `Dataset.X`."""
        places = count()
        return {entry.column: {step: next(places) for step in entry.steps} for entry in self.inputs}


@dataclass(frozen=True)
class Dataset:
    """Rows that are ready to split. Nothing in here was learned from the rows: folds do that.

    Attributes
    ----------
    task : `classification` or `regression`; or `optimization` for a test function, which has no rows.
    X : floats of shape (rows, features). NaN is missing; a category is its index in `categories`.
    y : indices into `classes`, or floats for regression.
    categories : the levels of each feature that is not a number.
    annotations : one value a row, never a feature.
        `group`: whole numbers; rows of one group stay on one side of a shuffled split.
        `named_group`: the same by the user's column alone, without the copies of a row. `inner_group`: what
        inner validation keeps whole, where the outer split divides a `group`.
        `last_known`: for a series, the target's latest value when the forecast is made. `last_season`: its
        latest at the same place in the season. `last_known_age`, `last_season_age`: their ages in steps.
        `step`: rises by one from a row of a series to the next, unless there is a gap between them.
        `time`: the series' own numbers, or if it is `dated`, seconds since 1970 by its local clock.
    series : None unless the rows are in time order.
    partitions : the training rows and the test rows of each split that it was published with, if any.
        Test rows may recur in several, and a row may be in none.
    positive : the index of the class that the user calls positive, if they named one.
    """

    task: str
    X: np.ndarray
    y: np.ndarray
    features: list[str]
    target: str
    classes: list[str] = field(default_factory=list)
    categories: dict[str, list[str]] = field(default_factory=dict)
    annotations: dict[str, np.ndarray] = field(default_factory=dict)
    series: Series | None = None
    card: Card = field(default_factory=Card)
    recipe: Recipe = field(default_factory=Recipe)
    partitions: list[Rows] = field(default_factory=list)
    positive: int | None = None

    @property
    def shape(self) -> Shape:
        levels = sum(len(levels) - 1 for levels in self.categories.values())
        features = self.X.shape[1] + levels + int(np.isnan(self.X).any(axis=0).sum())
        season = self.series.season if self.series else 1
        sizes = len(self.X), features, len(self.classes)
        return Shape(self.task, *sizes, self.series is not None, len(self.partitions), season)

    @property
    def labels(self) -> np.ndarray | None:
        """Each row's class, if there are classes."""
        return self.y if self.classes else None

    @property
    def positive_class(self) -> int | None:
        """The one named. Else the rarer of two, and the later in a tie. More classes have none."""
        if self.positive is not None or len(self.classes) != 2:
            return self.positive
        return int(2 * np.count_nonzero(self.y) <= len(self.y))

    @property
    def groups(self) -> np.ndarray:
        """Each row's group. A row that has none is a group of its own."""
        return self.annotations.get("group", np.arange(len(self.y)))

    def save(self, path: Path) -> None:
        header = {entry.name: getattr(self, entry.name) for entry in fields(self)}
        arrays = {"X": header.pop("X"), "y": header.pop("y"), **header.pop("annotations")}
        for name in ("series", "card", "recipe"):
            header[name] = header[name] and header[name].model_dump(mode="json")
        header["partitions"] = len(self.partitions)
        for number, (train, test) in enumerate(self.partitions):
            arrays |= {f"{number}/train": train, f"{number}/test": test}
        write_archive(path, header, arrays)

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        header, arrays = read_archive(path)
        header["partitions"] = [
            (arrays.pop(f"{number}/train"), arrays.pop(f"{number}/test"))
            for number in range(header.get("partitions", 0))
        ]
        header["series"] = header["series"] and Series(**header["series"])
        header["card"], header["recipe"] = Card(**header["card"]), Recipe(**header["recipe"])
        return cls(X=arrays.pop("X"), y=arrays.pop("y"), annotations=arrays, **header)
