"""A saved model that predicts from a user's table. Each task's subclass says what its answers are."""

import warnings
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from granubench.core.dataset import Dataset, Recipe
from granubench.core.errors import UserError
from granubench.datasets.recipe import NewRows, TableRecipe, features_from
from granubench.deploy.conformal import DEFAULT_LEVEL, require_share
from granubench.deploy.contract import NO_OPTIONS, UNSAVED, Choice, Options, SavedModel, naming_failure
from granubench.deploy.folds import Fold, fit_on, held_out_folds

if TYPE_CHECKING:
    from granubench.drawing.views import Passage

BLOCK_ROWS = 20_000
NO_FOLDS = "No rows could be held out, as they are too few or all of one group, so it has no {}."
Rows: TypeAlias = pd.DataFrame | str | Path
Columns: TypeAlias = dict[str, np.ndarray]
# Some rows as they were given, and the columns that are added to them.
Block: TypeAlias = tuple[pd.DataFrame, pd.DataFrame]


class Answers(NamedTuple):
    """The prediction and then its bounds or probabilities, by column. Each of `notes` has a text a row."""

    columns: Columns
    notes: list[np.ndarray]


class Annotated(NamedTuple):
    """A table to write, and the separator and decimal mark of the file that it came from."""

    blocks: Iterable[Block]
    separator: str
    decimal: str


@dataclass(frozen=True)
class PageParts:
    """What a task puts on its model's page.

    Attributes
    ----------
    package : its `templates/page.html` extends `model.html`, and says how far the model errs.
    loss : a fold's loss on some rows and their targets, by which a column's importance is measured.
    loss_is_share : the loss lies between 0 and 1, and is shown in percentage points.
    columns : the features that are shuffled together, under each name. `shuffling` adds a phrase on that.
    output : the name of what the estimator itself predicts.
    remarks : what lies between the estimator that the page explains and the model's answers.
    if_blank : what a blank does in each feature that is not imputed.
    names : further fields of the `Names` that a family's page gets.
    private : what the file holds of the training rows, besides what the estimator does.
    sections : gives passages of the task's own, which follow the error. `shown_rows` names any part of them
        that shows rows of the data.
    ahead : ends the heading of the columns' importance, for a forecast.
    """

    package: str
    loss: Callable[[Fold, np.ndarray, np.ndarray], float]
    columns: Mapping[str, list[int]]
    output: str
    loss_is_share: bool = False
    shuffling: str = ""
    remarks: tuple[str, ...] = ()
    if_blank: Mapping[int, str] = field(default_factory=dict)
    names: Mapping[str, Any] = field(default_factory=dict)
    private: tuple[str, ...] = ()
    sections: Callable[[], Iterable["Passage"]] = tuple
    shown_rows: str = ""
    ahead: str = ""


@dataclass(frozen=True, kw_only=True)
class Model(SavedModel):
    """Rows are a DataFrame, or a file that is read as any dataset is.

    `low` and `high` are each feature's training range.
    """

    recipe: Recipe
    target: str
    features: list[str]
    classes: list[str]
    low: np.ndarray
    high: np.ndarray
    dataset: Dataset | None = field(default=None, repr=False, metadata=UNSAVED)
    folds: list[Fold] = field(default_factory=list, repr=False, metadata=UNSAVED)

    # What users call.

    def predict(self, rows: Rows) -> np.ndarray:
        """A prediction for each row, in their order. A series' row that lacks its history gets NaN."""
        return self._all_added(rows).iloc[:, 0].to_numpy().copy()

    def predict_proba(self, rows: Rows) -> np.ndarray:
        """Shape (rows, classes), in the order of `classes`."""
        if not self.has_probabilities:
            raise UserError(f"{self.about.method} gives no class probabilities")
        return self._all_added(rows).iloc[:, 1:-2].to_numpy().copy()

    def predict_interval(self, rows: Rows, level: float = DEFAULT_LEVEL) -> np.ndarray:
        """Shape (rows, 2): the bounds that hold the truth in a share `level` of new rows."""
        self.require_level(level)
        return self._all_added(rows, level).iloc[:, 1:3].to_numpy().copy()

    def annotate(self, rows: Rows, level: float | None = None) -> pd.DataFrame:
        """The rows with the columns that `granubench predict` adds. `level` is 0.9 by default."""
        self.require_level(level)
        return _joined(self.blocks(self.read(rows), level))

    def forecast(self, steps: int, rows: Rows | None = None, level: float | None = None) -> pd.DataFrame:
        """The next steps of a series, as `granubench predict --steps` writes them.

        They follow the model's own last rows, or else `rows`, which also give other inputs' future values.
        """
        self.require_level(level)
        return _joined(self.path(steps, rows, None, level).blocks)

    # What a task's subclass gives.

    @abstractmethod
    def learn_from_folds(self, choice: Choice, options: Options) -> Self:
        """The same model with what its `folds` teach, such as intervals or a calibration."""

    @abstractmethod
    def answers(self, X: np.ndarray, level: float) -> Answers:
        """For rows like those of `Dataset.X`."""

    @abstractmethod
    def why_no_interval(self, level: float = DEFAULT_LEVEL) -> str:
        """Empty if it has intervals of this level."""

    @abstractmethod
    def page_parts(self) -> PageParts:
        """For a model that was just fitted."""

    @property
    def has_probabilities(self) -> bool:
        return False

    @property
    def table_recipe(self) -> TableRecipe:
        return TableRecipe.of(self.recipe)

    @property
    def input_names(self) -> list[str]:
        """The names of the features as the encoder takes them, which `low` and `high` refer to."""
        return self.features

    def path(self, steps: int, rows: Rows | None, sheet: str | None, level: float | None) -> Annotated:
        raise UserError("This model was not fitted on a series, so it has no steps to forecast.")

    def tally(self, added: pd.DataFrame) -> Counter[str]:
        """How many of a block's rows `granubench predict` should mention, by the words after that number."""
        return Counter()

    # What they share.

    @classmethod
    def check(cls, options: Options) -> None:
        if options.far is not None:
            raise UserError("--far is for signatures, under the protocol svc2004.")

    @classmethod
    def fit(cls, choice: Choice, options: Options = NO_OPTIONS) -> Self:
        method, dataset, seed, about, _, path_steps, first_train = choice
        with threadpool_limits(1):
            with naming_failure(about):
                predictor = fit_on(method, dataset, np.arange(len(dataset.y)), seed, path_steps, first_train)
            folds = held_out_folds(method, dataset, seed, path_steps, first_train)
            held_rows = sum(len(fold.held) for fold in folds)
            levelled = predictor.encoder.levelled(dataset.X)
            model = cls(
                about=about.replace(held_rows=held_rows, params=method.params | predictor.chosen),
                predictor=predictor,
                recipe=dataset.recipe,
                target=dataset.target,
                features=dataset.features,
                classes=dataset.classes,
                low=np.fmin.reduce(levelled),
                high=np.fmax.reduce(levelled),
                dataset=dataset,
                folds=folds,
            )
            return model.learn_from_folds(choice, options)

    def with_summary(self, sentences: Iterable[str]) -> Self:
        return replace(self, about=self.about.replace(summary=list(sentences)))

    def summary(self) -> Iterator[str]:
        yield from self.about.summary

    def try_out(self) -> None:
        self.added(np.full((1, len(self.features)), np.nan))

    def require_level(self, level: float | None) -> None:
        if level is not None and (reason := self.why_no_interval(require_share("The level", level))):
            raise UserError(reason)

    def table_columns(self) -> dict[str, list[int]]:
        """The features that each column of the user's table gives."""
        return {name: list(places.values()) for name, places in self.recipe.lag_columns().items()}

    def read(self, rows: Rows, sheet: str | None = None) -> NewRows:
        new = features_from(self.table_recipe, source_of(rows), sheet)
        warn_of_skipped(new.skipped)
        return new

    def blocks(self, new: NewRows, level: float | None = None) -> Iterator[Block]:
        """A block at a time, so that memory stays bounded."""
        for start in range(0, len(new.X), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            yield block_of(new.frame.iloc[rows], self._added_to(new, rows, level))

    def added(self, X: np.ndarray, level: float | None = None) -> Columns:
        """The new columns, for rows like those of `Dataset.X`."""
        return self._flagged(X, self.answers(X, level or DEFAULT_LEVEL))

    def _added_to(self, new: NewRows, rows: slice, level: float | None) -> Columns:
        return self.added(new.X[rows], level)

    def _all_added(self, rows: Rows, level: float | None = None) -> pd.DataFrame:
        return pd.concat([added for _, added in self.blocks(self.read(rows), level)])

    def _flagged(self, X: np.ndarray, answers: Answers) -> Columns:
        """The answers, and the two last columns, which say where to doubt them."""
        encoder = self.predictor.encoder
        levelled = encoder.levelled(X)
        # A category that training never saw has the code -1, so it is below the range too.
        outside = (self.low > levelled) | (self.high < levelled)
        notes = _listed("outside the training range", outside, self.input_names)
        is_filled = np.isin(np.arange(X.shape[1]), encoder.imputed)
        imputed = _listed("imputed", np.isnan(X) & is_filled, self.features)
        for more in (imputed, *answers.notes):
            rows = np.flatnonzero(more != "")
            notes[rows] = np.where(notes[rows] != "", notes[rows] + "; " + more[rows], more[rows])
        is_outside = np.asarray(outside.any(axis=1))
        return answers.columns | {"outside_training_range": is_outside, "prediction_note": notes}


def source_of(rows: Rows) -> pd.DataFrame | Path:
    if not isinstance(rows, pd.DataFrame | str | Path):
        raise UserError("Columns are matched by name, so give the rows as a DataFrame or a file's path.")
    return rows if isinstance(rows, pd.DataFrame) else Path(rows)


def warn_of_skipped(skipped: dict[str, str]) -> None:
    if skipped:
        lines = "; ".join(f"{line} ({why})" for line, why in skipped.items())
        warnings.warn(f"These lines are not taken for rows, and get no prediction: {lines}.", stacklevel=4)


def block_of(given: pd.DataFrame, added: Columns) -> Block:
    named = {_unused(name, given.columns): values for name, values in added.items()}
    return given, pd.DataFrame(named, index=given.index)


def note_on(rows: np.ndarray, text: str) -> np.ndarray:
    """One of `Answers.notes`, with this text where `rows` is true."""
    return np.array(["", text], dtype=object)[np.where(rows, 1, 0)]


def _joined(blocks: Iterable[Block]) -> pd.DataFrame:
    return pd.concat([pd.concat(block, axis=1) for block in blocks])


def _listed(what: str, flags: np.ndarray, features: list[str]) -> np.ndarray:
    notes, names = np.full(len(flags), "", dtype=object), np.array(features, dtype=object)
    for row in np.flatnonzero(flags.any(axis=1)):
        notes[row] = f"{what}: {', '.join(names[flags[row]])}"
    return notes


def _unused(name: str, taken: pd.Index) -> str:
    while name in taken:
        name += "_new"
    return name
