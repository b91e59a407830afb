"""A refitted method, with all that it needs to predict from a user's table."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from granubench.core.errors import UserError
from granubench.datasets.recipe import NewRows, features_from
from granubench.training.predictor import Predictor

BLOCK_ROWS = 20_000
Rows: TypeAlias = pd.DataFrame | str | Path


@dataclass(frozen=True)
class Model:
    """What `granubench.load` returns. Rows are a DataFrame, or a file that is read as any dataset is.

    `about` says which study, dataset and method made it. `low` and `high` are each feature's training range.
    """

    predictor: Predictor
    recipe: dict[str, Any]
    target: str
    features: list[str]
    classes: list[str]
    low: np.ndarray
    high: np.ndarray
    about: dict[str, Any]

    def predict(self, rows: Rows) -> np.ndarray:
        """A prediction for each row, in their order. A series' row that lacks its history gets NaN."""
        return np.concatenate([part.iloc[:, 0].to_numpy() for _, part in self.blocks(self.read(rows))])

    def predict_proba(self, rows: Rows) -> np.ndarray:
        """Shape (rows, classes), in the order of `classes`."""
        if not self._has_probabilities:
            raise UserError(f"{self.about['method']} gives no class probabilities")
        return np.vstack([part.iloc[:, 1:-2].to_numpy() for _, part in self.blocks(self.read(rows))])

    def annotate(self, rows: Rows) -> pd.DataFrame:
        """The rows with the columns that `granubench predict` adds."""
        return pd.concat([pd.concat(pair, axis=1) for pair in self.blocks(self.read(rows))])

    def read(self, rows: Rows, sheet: str | None = None) -> NewRows:
        if not isinstance(rows, pd.DataFrame | str | Path):
            raise UserError("Columns are matched by name, so give the rows as a DataFrame or a file's path.")
        new = features_from(self.recipe, rows if isinstance(rows, pd.DataFrame) else Path(rows), sheet)
        if new.skipped:
            lines = "; ".join(f"{line} ({why})" for line, why in new.skipped.items())
            warnings.warn(
                f"These lines are not taken for rows, and get no prediction: {lines}.", stacklevel=3
            )
        return new

    def blocks(self, new: NewRows) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
        """The user's rows and the added columns, a block at a time, so that memory stays bounded."""
        for start in range(0, len(new.X), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            given, added = new.frame.iloc[rows], self._added(new.X[rows], new.usable[rows])
            named = {_unused(name, given.columns): values for name, values in added.items()}
            yield given, pd.DataFrame(named, index=given.index)

    @property
    def _has_probabilities(self) -> bool:
        return bool(self.classes) and hasattr(self.predictor.estimator, "predict_proba")

    def _added(self, X: np.ndarray, usable: np.ndarray) -> dict[str, np.ndarray]:
        inputs = self.predictor.encoder.transform(X)
        predicted = self.predictor.predict(inputs)
        if self.classes:
            are_numbers = all(re.fullmatch(r"0|-?[1-9]\d{0,14}", label) for label in self.classes)
            labels = (
                np.array(self.classes).astype(int) if are_numbers else np.array(self.classes, dtype=object)
            )
            predicted = labels[predicted]
        added = {f"predicted_{self.target}": predicted}
        if self._has_probabilities:
            probabilities = np.zeros((len(X), len(self.classes)))
            probabilities[:, self.predictor.seen] = self.predictor.estimator.predict_proba(inputs)
            added |= {f"probability_{label}": probabilities[:, i] for i, label in enumerate(self.classes)}
        if not usable.all():
            added = {name: np.where(usable, values, np.nan) for name, values in added.items()}
        # A category that training never saw has the code -1, so it is below the range too.
        outside = ((self.low > X) | (self.high < X)) & usable[:, None]
        notes = self._listed("outside the training range", outside)
        is_filled = np.isin(np.arange(X.shape[1]), self.predictor.encoder.imputed)
        imputed = self._listed("imputed", np.isnan(X) & is_filled)
        notes = np.where((notes != "") & (imputed != ""), notes + "; " + imputed, notes + imputed)
        notes[~usable] = (
            "no prediction: the rows before it are missing, or not at the training data's time step"
        )
        return added | {"outside_training_range": outside.any(axis=1), "prediction_note": notes}

    def _listed(self, what: str, flags: np.ndarray) -> np.ndarray:
        notes, names = np.full(len(flags), "", dtype=object), np.array(self.features, dtype=object)
        for row in np.flatnonzero(flags.any(axis=1)):
            notes[row] = f"{what}: {', '.join(names[flags[row]])}"
        return notes


def _unused(name: str, taken: pd.Index) -> str:
    while name in taken:
        name += "_new"
    return name
