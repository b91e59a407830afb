"""Baselines from scikit-learn, with their inputs and a numeric target standardised."""

import pkgutil
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from granubench.models.baseline_options import baseline


class Persistence(RegressorMixin, BaseEstimator):
    """Forecasts its one input, which is the target's last known value; where none is known, the mean."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.mean_ = float(y.mean())
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(X[:, 0]), self.mean_, X[:, 0])


def core_estimator(name: str, task: str) -> Any:
    """The baseline without its scaling. A study's `params` are this estimator's."""
    about = baseline(name, task)
    return pkgutil.resolve_name(about.estimator)(**about.settings)


def make_baseline(name: str, task: str, params: dict[str, Any]) -> Any:
    core = core_estimator(name, task).set_params(**params)
    if name == "persistence":
        return core
    scaled = make_pipeline(StandardScaler(), core)
    if task == "regression":
        return TransformedTargetRegressor(scaled, transformer=StandardScaler(), check_inverse=False)
    return scaled
