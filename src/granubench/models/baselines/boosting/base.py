"""Boosted trees whose number of rounds is chosen by early stopping within the training rows."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.preprocessing import StandardScaler

from granubench.models.inner_folds import group_numbers, inner_folds

_FOLDS, _ENOUGH_HELD = 5, 1000
# Where the rows are too few to hold any out.
_USUAL_ROUNDS = 100


class Sample(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray


class Booster(BaseEstimator):
    """Each inner fold is boosted until its held rows' loss stops falling. All rows get their mean of rounds.

    `settings` are the parameters of the library's class, whose rounds are an upper limit, and
    `stopping_folds`, the most folds to use. With `early_stopping_rounds=None` it runs all its rounds.
    In the inner folds, `coarse` adds to the settings.
    """

    rounds_key: ClassVar[str] = "n_estimators"
    library_class: ClassVar[Any]
    library_error: ClassVar[type[Exception]]

    # An estimator that was saved before there was this parameter has none.
    coarse: dict[str, Any] | None = None

    def __init__(
        self,
        settings: dict[str, Any] | None = None,
        random_state: int | None = None,
        coarse: dict[str, Any] | None = None,
    ) -> None:
        self.settings = settings
        self.random_state = random_state
        self.coarse = coarse

    def _boost(
        self, rows: Sample, groups: np.ndarray | None, horizon: int | None, categorical: Sequence[int]
    ) -> None:
        settings = {**(self.settings or {}), "random_state": self.random_state}
        patience, n_folds = (
            settings.pop("early_stopping_rounds", None),
            settings.pop("stopping_folds", _FOLDS),
        )
        self.categorical_ = list(categorical)
        rows = rows._replace(X=self._known(rows.X))
        try:
            if patience:
                stopping = (self.coarse or {}) | settings | {"early_stopping_rounds": patience}
                folds = self._folds(rows, groups, horizon)[-int(n_folds) :]
                rounds = [self._best_round(self._fitted(stopping, *fold)) for fold in folds]
                usual = min(_USUAL_ROUNDS, settings[self.rounds_key])
                settings[self.rounds_key] = round(float(np.mean(rounds))) if rounds else usual
            self.model_ = self._fitted(settings, rows)
        except self.library_error as error:  # Tuning passes over values that raise a ValueError.
            raise ValueError(str(error).strip()) from error

    def _folds(self, rows: Sample, groups: np.ndarray | None, horizon: int | None) -> list[list[Sample]]:
        """The fitted and the held rows of each fold that has something to learn and to test."""
        has_classes, folds = hasattr(self, "classes_"), []
        for fit, held in inner_folds(
            len(rows.y),
            _FOLDS,
            np.random.default_rng(self.random_state),
            groups=group_numbers(groups, horizon, rows.X, rows.y),
            horizon=horizon,
            labels=rows.y if has_classes else None,
            enough_held=_ENOUGH_HELD,
        ):
            y = rows.y
            if has_classes:  # The libraries need classes with no gaps, and know only those that were fitted.
                seen = np.unique(y[fit])
                held, y = held[np.isin(y[held], seen)], np.searchsorted(seen, y)
            if len(held) and np.ptp(y[fit]) > 0 and _varies(rows.X[fit]):
                folds.append([Sample(rows.X[side], y[side], rows.weights[side]) for side in (fit, held)])
        return folds

    def _known(self, X: np.ndarray) -> np.ndarray:
        """A category that the table never had has the code -1, and counts as a blank."""
        X = np.array(X, dtype=np.float64)
        X[:, self.categorical_] = np.where(X[:, self.categorical_] < 0, np.nan, X[:, self.categorical_])
        return X

    def _outputs(self, method: str, X: np.ndarray) -> np.ndarray:
        """What this method of the library's model gives."""
        return getattr(self.model_, method)(X)

    def _fitted(self, settings: dict[str, Any], rows: Sample, held: Sample | None = None) -> Any:
        raise NotImplementedError

    def _best_round(self, model: Any) -> int:
        """From 1."""
        raise NotImplementedError


def _varies(X: np.ndarray) -> bool:
    return not np.array_equal(X[1:], X[:-1], equal_nan=True)


class BoostedClassifier(ClassifierMixin, Booster):
    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        sample_weight: np.ndarray | None = None,
        groups: np.ndarray | None = None,
        horizon: int | None = None,
        categorical: Sequence[int] = (),
    ) -> Self:
        """The columns in `categorical` hold codes from 0. A blank is NaN."""
        self.classes_, y = np.unique(y, return_inverse=True)
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self._boost(Sample(X, y, weights), groups, horizon, categorical)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        probabilities = self._outputs("predict_proba", self._known(X)).astype(np.float64)
        return probabilities / probabilities.sum(axis=1, keepdims=True)  # XGBoost's have single precision.

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class BoostedRegressor(RegressorMixin, Booster):
    """It is fitted to the standardised target, as the libraries keep targets in single precision."""

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        groups: np.ndarray | None = None,
        horizon: int | None = None,
        categorical: Sequence[int] = (),
    ) -> Self:
        self.scaler_ = StandardScaler().fit(y[:, None])
        rows = Sample(X, self.scaler_.transform(y[:, None])[:, 0], np.ones(len(y)))
        self._boost(rows, groups, horizon, categorical)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        outputs = self._outputs("predict", self._known(X)).astype(np.float64)
        return outputs * self.scaler_.scale_[0] + self.scaler_.mean_[0]
