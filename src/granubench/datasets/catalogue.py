"""The datasets that a study can name. The Snakefile imports this, so it stays light."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field

from granubench.core.errors import UserError, unknown
from granubench.core.strict import Section
from granubench.datasets.spec import TableSpec


class Entry(Section):
    """One dataset of catalogue.yaml."""

    title: str
    task: Literal["classification", "regression"]
    rows: int
    features: int
    """For signatures, the channels recorded at each point."""
    classes: int | None = None
    """For signatures, the writers."""
    licence: str
    citation: str
    same_source_as: str | None = None
    """An entry with which this one shares rows or a source. That entry names no other in turn."""
    is_signatures: bool = False
    files: dict[str, str] = Field(default={})
    """Each published file, in the order of its rows, and the SHA-256 of its content."""
    folders: list[str] = Field(default=[])
    """Addresses under which the files are published."""
    archive: str | None = None
    """The address of a zip that holds the same files."""
    scikit_learn: str | None = None
    """The loader of a set that scikit-learn ships."""
    generator: str | None = None
    """The formula in generators.py that defines the set."""
    columns: list[str] = Field(default=[])
    """Names for the file's columns."""
    table: dict[str, Any] = Field(default={})
    """How to read it, in the keys of a user's own table."""
    train_rows: int | None = None
    """The customary split of a series."""
    partitions: int = 0
    """How many splits it was published with."""

    @property
    def spec(self) -> TableSpec:
        return TableSpec(path=self.title, task=self.task, **self.table)

    @property
    def is_series(self) -> bool:
        return not self.is_signatures and self.spec.is_series


@cache
def catalogue() -> dict[str, Entry]:
    listed = yaml.load(
        Path(__file__).with_suffix(".yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )
    return {name: Entry(**fields) for name, fields in listed.items()}


def entry_named(name: str) -> Entry:
    if name not in catalogue():
        raise UserError(unknown("dataset", name, catalogue()))
    return catalogue()[name]
