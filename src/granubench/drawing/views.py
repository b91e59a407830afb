"""What a family's own figures and page are given, and what they return.

`Family.figures` names a function from `Runs` to `Drawn` figures. `Family.page` names one from a fitted
estimator and its `Names` to `Passage`s.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from granubench.core.fits import Fit


@dataclass(frozen=True)
class Runs:
    """One family's finished fits on one dataset. `fits` and `colours` are by each method's label.

    `about` has the dataset's `features`, `classes`, `target` and `series`.
    """

    dataset: str
    about: dict[str, Any]
    fits: dict[str, list[Fit]]
    colours: dict[str, str]
    selected_on_test: bool


@dataclass(frozen=True)
class Names:
    """What a saved model's inputs, target and classes are called."""

    inputs: list[str]
    target: str
    classes: list[str]


@dataclass(frozen=True)
class Passage:
    """A part of a model's page: a figure, a table, or a `listing` that starts closed if `folded_as`."""

    title: str
    note: str = ""
    figure: Figure | None = None
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    labels: int = 1
    listing: str = ""
    folded_as: str = ""
