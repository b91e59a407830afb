"""An example estimator. Any class with scikit-learn's `fit` and `predict` will do."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin


class NearestMean(ClassifierMixin, BaseEstimator):
    """The class with the nearest mean, with each mean shrunk towards the overall one."""

    def __init__(self, shrinkage: float = 0.0) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        self.spread_ = X.std(axis=0) + 1e-12
        means = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        self.means_ = (1 - self.shrinkage) * means + self.shrinkage * X.mean(axis=0)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        distances = (((X[:, None, :] - self.means_) / self.spread_) ** 2).sum(axis=2)
        return self.classes_[distances.argmin(axis=1)]
