"""A user's model with an optimiser, as one estimator.

The model has `n_variables(X, y)`, `loss(variables, X, y)` and `predict(variables, X)`. It may also have
`bounds`, `losses`, `gradient`, `finish` and `predict_proba`, as docs/model-paper.md describes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np

from granubench.core.errors import UserError
from granubench.models.contract import SIZES
from granubench.optimizers.contract import optimizer_of
from granubench.optimizers.driver import minimize


class _Problem:
    """A model's loss on some rows, over the unit box."""

    def __init__(self, model: Any, X: np.ndarray, y: np.ndarray) -> None:
        self.model, self.name = model, type(model).__name__
        # A loss that changed its rows would be another function at each call.
        self.rows = X.view(), y.view()
        for array in self.rows:
            array.flags.writeable = False
        self.size = model.n_variables(*self.rows)
        if not isinstance(self.size, Integral) or int(self.size) < 1:
            raise UserError(f"{self.name}.n_variables must return a whole number above 0, not {self.size!r}")
        self.low, self.width = self._box()

    def _box(self) -> tuple[np.ndarray, np.ndarray]:
        rule = f"{self.name}.bounds must be (low, high), each one finite number or {self.size} of them"
        try:
            bounds = getattr(self.model, "bounds", (0, 1))
            low, high = (np.broadcast_to(np.asarray(end, dtype=float), self.size) for end in bounds)
        except (TypeError, ValueError):
            raise UserError(rule) from None
        if not (np.isfinite([low, high]).all() and (low <= high).all()):
            raise UserError(f"{rule}, and no low above its high")
        return low, high - low

    def variables(self, points: np.ndarray) -> np.ndarray:
        return self.low + points * self.width

    def losses(self, points: np.ndarray) -> np.ndarray:
        population = self.variables(points)
        if hasattr(self.model, "losses"):
            return self._shaped("losses", self.model.losses(population, *self.rows), (len(points),))
        return np.array([self._loss(variables) for variables in population])

    def with_gradient(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = (
            self._loss(self.variables(point)),
            self.model.gradient(self.variables(point), *self.rows),
        )
        return loss, self._shaped("gradient", gradient, point.shape) * self.width

    def _loss(self, variables: np.ndarray) -> float:
        loss = self.model.loss(variables, *self.rows)
        return loss if isinstance(loss, float) else float(self._shaped("loss", loss, ()))

    def _shaped(self, method: str, returned: Any, shape: tuple[int, ...]) -> np.ndarray:
        if returned is None or np.shape(returned) != shape:
            found = "None" if returned is None else f"shape {np.shape(returned)}"
            wanted = f"shape {shape}" if shape else "one number"
            raise UserError(f"{self.name}.{method} must return {wanted}, not {found}")
        return np.asarray(returned, dtype=np.float64)


@dataclass
class Searched:
    """`y` is whole numbers from 0 for classes, and floats for a quantity. `variables_` are the best found."""

    model: Any
    optimizer: Any
    settings: dict[str, Any]
    budget: int
    random_state: int

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        problem = _Problem(self.model, X, y)
        # A stream apart from the one that the model draws with the same seed.
        rng = np.random.default_rng([self.random_state, 1])
        optimizer = optimizer_of(self.optimizer).build(problem.size, rng, self.settings, self.budget)
        gradient = problem.with_gradient if hasattr(self.model, "gradient") else None
        search = minimize(optimizer, problem.losses, problem.size, self.budget, gradient)
        self.variables_ = problem.variables(search.best)
        self.loss_, self.curve_ = search.loss, search.curve
        self.n_evaluations_, self.n_restarts_ = search.evaluations, search.restarts
        if hasattr(self.model, "finish"):
            self.model.finish(self.variables_.copy(), *problem.rows)
        vars(self).update({f"{name}_": getattr(self.model, f"{name}_", None) for name in SIZES})
        is_scored = y.dtype.kind == "i" and self._outputs(X).shape[1:] not in ((), (1,))
        self.n_scores_ = int(y.max()) + 1 if is_scored else 0
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._scores(X).argmax(axis=1) if self.n_scores_ else self._outputs(X)

    @property
    def decision_function(self) -> Callable[[np.ndarray], np.ndarray]:
        """There only if the model predicts a score for each class."""
        if not self.n_scores_:
            raise AttributeError("decision_function")
        return self._scores if self.n_scores_ > 2 else lambda X: np.diff(self._scores(X))[:, 0]

    @property
    def predict_proba(self) -> Callable[[np.ndarray], np.ndarray]:
        """There only if the model has it."""
        return partial(self._with_best, self.model.predict_proba)

    def _with_best(self, method: Callable[..., Any], X: np.ndarray) -> np.ndarray:
        return np.asarray(method(self.variables_.copy(), X), dtype=np.float64)

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        return self._with_best(self.model.predict, X)

    def _scores(self, X: np.ndarray) -> np.ndarray:
        scores = self._outputs(X)
        if scores.shape != (len(X), self.n_scores_):
            raise ValueError(
                f"predict returned shape {scores.shape} for {len(X)} rows of {self.n_scores_} classes"
            )
        if np.isnan(scores).any():
            raise FloatingPointError("predict returned NaN")
        return scores
