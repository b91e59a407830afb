"""What all stand-ins have in common."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import is_regressor
from sklearn.preprocessing import StandardScaler


class StandIn:
    """It answers as `standardised(estimator)` would. Its classes are 0, 1, 2…

    Every candidate on an inner fold gets that fold's rows and its `shared`, so the rows are scaled once.
    `follows` are the estimator's parameters that may differ from their defaults.
    """

    follows: ClassVar[frozenset[str]]
    most_rows: ClassVar[float] = np.inf

    def __init__(self, estimator: Any, shared: dict[str, Any]) -> None:
        self.estimator, self.shared = estimator, shared
        self._asked, self._answer = np.empty(0), np.empty(0)

    @classmethod
    def suits(cls, estimator: Any, n_rows: int) -> bool:
        usual = _defaults(type(estimator))  # type: ignore[arg-type]
        others = (np.array_equal(getattr(estimator, key), usual[key]) for key in usual.keys() - cls.follows)
        return n_rows <= cls.most_rows and all(others)

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        shared = self.shared
        if not shared:
            inputs, target = StandardScaler().fit(X), None
            if is_regressor(self.estimator):
                target = StandardScaler().fit(y[:, None])
                y = target.transform(y[:, None])[:, 0]
            X = inputs.transform(X)
            shared.update(self._prepared(X, y, sample_weight), inputs=inputs, target=target, X=X, y=y)
        self._fit(shared["y"], sample_weight)
        return self

    def _prepared(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> dict[str, Any]:
        """What else all candidates share, from the scaled rows."""
        raise NotImplementedError

    def _fit(self, y: np.ndarray, weights: np.ndarray | None) -> None:
        raise NotImplementedError

    def _once(self, compute: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
        """`compute` of the scaled rows. It is kept, as tuning asks for their classes and their scores."""
        if not np.array_equal(self._asked, X):
            scaler = self.shared["inputs"]
            self._asked, self._answer = X.copy(), compute((X - scaler.mean_) / scaler.scale_)
        return self._answer

    def _in_units(self, outputs: np.ndarray) -> np.ndarray:
        return outputs * self.shared["target"].scale_ + self.shared["target"].mean_


@cache
def _defaults(estimator_class: Any) -> dict[str, Any]:
    return estimator_class().get_params()
