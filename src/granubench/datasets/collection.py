"""Sets of datasets that were published together, with their splits and many methods' scores.

The Snakefile imports this, so it stays light.
"""

from collections import Counter
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import Field, StrictInt, field_validator, model_validator

from granubench.core.errors import unknown
from granubench.core.strict import Record, Section, as_list

Count = Annotated[StrictInt, Field(ge=0)]
_COUNTED = ("rows", "features", "classes")


class Member(Record):
    """One dataset of a collection. Its counts let a study choose members before any download."""

    rows: int
    features: int
    classes: int | None = None
    table_sha256: str
    partitions_sha256: str = ""
    same_source_as: str | None = None
    """As in the catalogue. It names the catalogue's copy of the source, if there is one."""


class Check(Record):
    """A published `classifier` with nothing to tune, and the `estimator` that should score as it did."""

    classifier: str
    estimator: str
    text: str


class Columns(Record):
    """The columns of a CSV file with a row for each method and dataset, or for each of their splits."""

    dataset: str
    method: str
    score: str
    size: str
    mark: str = ""
    """A footnote's sign before a method's name, which is no part of that name."""


class Later(Record):
    """Scores that others published later, on the same splits. `files` have the first file's `columns`."""

    authors: str
    folder: str
    files: dict[str, str]


class Sizes(Record):
    """What a published size counts. One of our parameters is about `per_parameter` of that `unit`."""

    unit: str
    per_parameter: float
    text: str


class Scores(Record):
    """The published scores, each the `statistic` of `metric` over the given partitions.

    The metric is 1 at best, and a rate is in percent. Scores are compared with so many `decimals`.
    With no `columns`, the file has a row a dataset, a column for each of the `classifiers`, and then any
    summaries.
    """

    folder: str
    file: str
    sha256: str
    classifiers: int | None = None
    columns: Columns | None = None
    later: Later | None = None
    noun: str = "classifier"
    metric: str
    statistic: Literal["mean", "median"] = "mean"
    decimals: int
    check: Check | None = None
    sizes: Sizes | None = None
    caveats: list[str]


class Drawn(Record):
    """Partitions by scikit-learn's `train_test_split` of the rows in file order, one for each seed."""

    train_size: float
    test_size: float
    seeds: list[int]


class Part(Record):
    """The members that match `pattern`. They get places of their own, apart from the others."""

    pattern: str
    title: str


class Collection(Record):
    """One entry of collections.yaml. Each member's files are in a folder of its name under `folder`.

    A table has a header, and the target last. Its partitions are in `partitions_file`, or else are `drawn`.
    """

    title: str
    authors: str
    """With the year, which the report gives beside each place."""
    citation: str
    licence: str
    task: Literal["classification", "regression"] = "classification"
    folder: str
    table_file: str
    partitions_file: str = ""
    drawn: Drawn | None = None
    partitions: int
    scores: Scores
    apart: dict[str, Part] = Field(default={})
    members: dict[str, Member]

    def files_of(self, member: str) -> dict[str, str]:
        """Each file's name and SHA-256, the table first."""
        about = self.members[member]
        table = {self.table_file.format(member=member): about.table_sha256}
        return table | ({self.partitions_file: about.partitions_sha256} if self.partitions_file else {})

    def part_of(self, member: str) -> str:
        """Its key in `apart`, or nothing."""
        return next((name for name, part in self.apart.items() if fnmatchcase(member, part.pattern)), "")

    @cached_property
    def recorded(self) -> dict[str, Any]:
        """What a results folder keeps of it, so that a report does not depend on this version's entry."""
        parts, later = Counter(map(self.part_of, self.members)), self.scores.later
        return {
            **self.model_dump(include={"authors", "citation"}),
            **self.scores.model_dump(exclude={"folder", "classifiers", "columns"}, exclude_none=True),
            "later_authors": later.authors if later else "",
            "members": len(self.members),
            "apart": {name: {"title": one.title, "members": parts[name]} for name, one in self.apart.items()},
        }


@cache
def collections() -> dict[str, Collection]:
    text = Path(__file__).with_name("collections.yaml").read_bytes()
    listed = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {name: Collection(**fields) for name, fields in listed.items()}


def dataset_name(collection: str, member: str) -> str:
    return f"{collection}_{member}"


class Selection(Section):
    """Part of a [collection](data.md#collections): the members that meet every key. Bounds are inclusive."""

    collection: str
    """The collection's name: `uci90` or `srbench`."""
    min_rows: Count | None = None
    """The fewest rows."""
    max_rows: Count | None = None
    """The most rows."""
    min_features: Count | None = None
    """The fewest features."""
    max_features: Count | None = None
    """The most features."""
    min_classes: Count | None = None
    """The fewest classes."""
    max_classes: Count | None = None
    """The most classes."""
    only: list[str] = Field(default=[])
    """Take only the members with these names, or that match patterns such as `heart-*` or `"[a-l]*"`."""
    without: list[str] = Field(default=[])
    """Leave out the members with these names or patterns."""

    @field_validator("only", "without", mode="before")
    @classmethod
    def _one_is_a_list(cls, given: Any) -> Any:
        return as_list(given)

    @field_validator("collection")
    @classmethod
    def _is_a_collection(cls, name: str) -> str:
        if name not in collections():
            raise ValueError(unknown("collection", name, collections()))
        return name

    @model_validator(mode="after")
    def _selects_something(self) -> Self:
        members = collections()[self.collection].members
        for pattern in (*self.only, *self.without):
            if not any(self._matches(name, [pattern]) for name in members):
                raise ValueError(unknown(f"member of {self.collection}:", pattern, members))
        counts = {what: [getattr(member, what) for member in members.values()] for what in _COUNTED}
        if None in counts["classes"]:
            if (self.min_classes, self.max_classes) != (None, None):
                raise ValueError(f"the members of {self.collection} have no classes to choose them by")
            del counts["classes"]
        if not self.names:
            spans = ", ".join(f"{min(found):,} to {max(found):,} {what}" for what, found in counts.items())
            raise ValueError(f"no member of {self.collection} meets all these keys; its members have {spans}")
        return self

    @property
    def names(self) -> list[str]:
        """The chosen members, as a study names them.

        >>> Selection(collection="uci90", max_rows=20).names
        ['uci90_balloons', 'uci90_trains']
        """
        return [
            dataset_name(self.collection, name)
            for name, member in collections()[self.collection].members.items()
            if all(self._is_within(what, getattr(member, what)) for what in _COUNTED)
            and self._matches(name, self.only or ["*"])
            and not self._matches(name, self.without)
        ]

    def _is_within(self, what: str, count: int) -> bool:
        least, most = getattr(self, f"min_{what}"), getattr(self, f"max_{what}")
        return (least is None or least <= count) and (most is None or count <= most)

    def _matches(self, member: str, patterns: list[str]) -> bool:
        prefix = dataset_name(self.collection, "")
        return any(fnmatchcase(member, pattern.removeprefix(prefix)) for pattern in patterns)
