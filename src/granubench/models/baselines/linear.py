"""Logistic and ridge regression. scikit-learn fits them, and only arrays are kept, so no pickle is needed."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from granubench.models.probabilities import softmax


class _Linear(BaseEstimator):
    """`settings` are the parameters of scikit-learn's class.

    `coef_` is (outputs, inputs) and `intercept_` is (outputs,), both for standardised inputs.
    """

    def __init__(self, settings: dict[str, Any] | None = None, random_state: int | None = None) -> None:
        self.settings = settings
        self.random_state = random_state

    def in_input_units(self) -> tuple[np.ndarray, np.ndarray]:
        """The slopes, of shape (outputs, inputs), and the intercepts, for the inputs as they were given."""
        slopes = self.coef_ / self.input_scale_
        return slopes, self.intercept_ - slopes @ self.input_mean_

    def _solve(self, solver: Any, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None) -> None:
        scaler = StandardScaler().fit(X)
        self.input_mean_, self.input_scale_ = scaler.mean_, scaler.scale_
        solved = solver(**self.settings or {}).set_params(random_state=self.random_state)
        solved.fit(scaler.transform(X), y, sample_weight=sample_weight)
        self.coef_, self.intercept_ = np.atleast_2d(solved.coef_), np.atleast_1d(solved.intercept_)

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        return (X - self.input_mean_) / self.input_scale_ @ self.coef_.T + self.intercept_


class LinearClassifier(ClassifierMixin, _Linear):
    """Two classes have one output, the log odds of the second. More have a logit each."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.classes_ = np.unique(y)
        self._solve(LogisticRegression, X, y, sample_weight)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        outputs = self._outputs(X)
        return outputs[:, 0] if len(self.classes_) == 2 else outputs

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        logits = self.decision_function(X)
        return (
            softmax(logits, 1.0) if logits.ndim == 2 else np.column_stack([1 - expit(logits), expit(logits)])
        )

    def predict(self, X: np.ndarray) -> np.ndarray:
        logits = self.decision_function(X)
        return self.classes_[logits.argmax(axis=1) if logits.ndim == 2 else (logits > 0).astype(int)]


class LinearRegressor(RegressorMixin, _Linear):
    """It is fitted to the standardised target, and `in_input_units` undoes that too."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        scaler = StandardScaler().fit(y[:, None])
        self.target_mean_, self.target_scale_ = float(scaler.mean_[0]), float(scaler.scale_[0])
        self._solve(Ridge, X, scaler.transform(y[:, None])[:, 0], None)
        return self

    def in_input_units(self) -> tuple[np.ndarray, np.ndarray]:
        slopes, intercepts = super().in_input_units()
        return slopes * self.target_scale_, intercepts * self.target_scale_ + self.target_mean_

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._outputs(X)[:, 0] * self.target_scale_ + self.target_mean_
