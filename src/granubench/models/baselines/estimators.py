"""The baselines' scaling, and those that scikit-learn lacks."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_regressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


class Persistence(RegressorMixin, BaseEstimator):
    """Forecasts its one input, which is the target's last known value; where none is known, the mean."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.mean_ = float(y.mean())
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(X[:, 0]), self.mean_, X[:, 0])


class Majority(ClassifierMixin, BaseEstimator):
    """Always the commonest class, the first in a tie. The classes' shares are its probabilities."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, counts = np.unique(y, return_counts=True)
        self.shares_ = counts / len(y)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.tile(self.shares_, (len(X), 1))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.classes_[self.shares_.argmax()])


class Mean(RegressorMixin, BaseEstimator):
    """Always the training rows' mean."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.mean_ = float(y.mean())
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.full(len(X), self.mean_)


def standardised(estimator: Any) -> Any:
    scaled = make_pipeline(StandardScaler(), estimator)
    if is_regressor(estimator):
        return TransformedTargetRegressor(scaled, transformer=StandardScaler(), check_inverse=False)
    return scaled
