"""What all stand-ins have in common."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator


class StandIn(BaseEstimator):
    """It answers as `estimator` would. Every candidate on an inner fold gets that fold's `shared`.

    `follows` are the estimator's parameters that may differ from their defaults.
    """

    follows: ClassVar[frozenset[str]]

    def __init__(self, estimator: Any, shared: dict[str, Any]) -> None:
        self.estimator = estimator
        self.shared = shared

    @classmethod
    def suits(cls, estimator: Any, n_rows: int) -> bool:
        given, usual = estimator.get_params(), type(estimator)().get_params()
        return all(np.array_equal(given[key], usual[key]) for key in given.keys() - cls.follows)

    def __sklearn_clone__(self) -> Self:
        """A clone would get a copy of `shared`."""
        return type(self)(self.estimator, self.shared)

    def __sklearn_tags__(self) -> Any:
        return self.estimator.__sklearn_tags__()


def remembered(memory: dict[str, Any], X: np.ndarray, compute: Callable[[np.ndarray], np.ndarray]) -> Any:
    """`compute(X)`, which is kept for as long as the same rows are asked about."""
    if not np.array_equal(memory.get("asked", ()), X):
        memory.update(asked=X.copy(), answer=compute(X))
    return memory["answer"]
