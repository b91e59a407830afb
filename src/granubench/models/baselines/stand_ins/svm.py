"""Support vector machines with a Gaussian kernel. One matrix of distances serves every candidate."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from granubench.core.compiled import bare_kernel, inline
from granubench.models.baselines.stand_ins.base import StandIn

# The last bits of a key, which hold its row.
_ROW = 0xFFFF


class _Machine(StandIn):
    follows = frozenset({"C", "gamma", "epsilon", "tol", "max_iter", "random_state"})
    # Each fold keeps a matrix of rows by rows.
    most_rows = 2000

    @classmethod
    def suits(cls, estimator: Any, n_rows: int) -> bool:
        return isinstance(estimator.gamma, Real) and super().suits(estimator, n_rows)

    def _prepared(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> dict[str, Any]:
        return {"distances": euclidean_distances(X, squared=True)}

    def _kernel(self, X: np.ndarray) -> np.ndarray:
        """Between these scaled rows and the training rows."""
        if not np.array_equal(self.shared.get("held", ()), X):
            self.shared.update(held=X, held_distances=euclidean_distances(X, self.shared["X"], squared=True))
        return self._gaussian(self.shared["held_distances"])

    def _gaussian(self, distances: np.ndarray) -> np.ndarray:
        exponents = distances * -self.estimator.gamma
        # Lower values add nothing, and would be slow subnormal numbers in single precision.
        return np.exp(np.maximum(exponents, -80, out=exponents), out=exponents)


class Classifier(_Machine):
    """LIBSVM itself, given the kernel matrix."""

    def _fit(self, y: np.ndarray, weights: np.ndarray | None) -> None:
        given = self.estimator
        self.machine_ = SVC(kernel="precomputed", C=given.C, tol=given.tol, max_iter=given.max_iter)
        self.machine_.fit(self._gaussian(self.shared["distances"]), y, weights)

    def predict(self, X: np.ndarray) -> np.ndarray:
        if len(self.machine_.classes_) == 2:
            return (self.decision_function(X) >= 0).astype(int)
        return self.machine_.predict(self._once(self._kernel, X))

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        machine, kernel = self.machine_, self._once(self._kernel, X)
        if len(machine.classes_) == 2:  # Unlike a product of matrices, this gives equal rows equal margins.
            return (kernel[:, machine.support_] * machine.dual_coef_).sum(axis=1) + machine.intercept_
        return machine.decision_function(kernel)


class Regressor(_Machine):
    """At a large C the time goes to the solver's steps, so these are LIBSVM's in loops that vectorise."""

    def _fit(self, y: np.ndarray, weights: np.ndarray | None) -> None:
        given, kernel = self.estimator, self._gaussian(self.shared["distances"])
        self.dual_coef_, self.intercept_ = _solved(
            kernel, y, given.C, given.epsilon, given.tol, given.max_iter
        )

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._in_units(self._once(self._kernel, X) @ self.dual_coef_ + self.intercept_)


def _solved(
    kernel: np.ndarray, y: np.ndarray, C: float, epsilon: float, tol: float, max_iter: int
) -> tuple[np.ndarray, float]:
    """The rows' coefficients and the intercept. LIBSVM too keeps the kernel in single precision."""
    coefficients, residuals = np.zeros(len(y)), y.astype(np.float64)
    rising, falling = np.full(len(y), -float(epsilon)), np.full(len(y), float(epsilon))
    settings = float(C), float(epsilon), float(tol), int(max_iter)
    _minimise(kernel.astype(np.float32), coefficients, residuals, rising, falling, *settings)
    if (is_free := rising == falling).any():
        return coefficients, float(np.mean((residuals + rising)[is_free]))
    return coefficients, float(np.max(residuals + rising) + np.min(residuals + falling)) / 2


@bare_kernel
def _minimise(
    kernel: np.ndarray,
    coefficients: np.ndarray,
    residuals: np.ndarray,
    rising: np.ndarray,
    falling: np.ndarray,
    C: float,
    epsilon: float,
    tol: float,
    max_iter: int,
) -> None:
    """Sequential minimal optimisation with LIBSVM's second-order choice of pairs (Fan, Chen and Lin 2005).

    Each step raises the coefficient of row i and lowers that of row j. The dual objective gains
    `residuals + rising` for a unit that a coefficient rises, and loses `residuals + falling` for one that
    it falls. Both are infinite where the coefficient is at its bound.
    """
    n_rows, n_steps = len(residuals), 0
    i, j, step = 0, 0, 0.0
    while True:
        raised, lowered, steepest = kernel[i], kernel[j], _key(-np.inf, 0)
        for row in range(n_rows):
            residuals[row] -= step * (np.float64(raised[row]) - np.float64(lowered[row]))
            steepest = max(steepest, _key(residuals[row] + rising[row], row))
        i = steepest & _ROW
        raised, slope = kernel[i], residuals[i] + rising[i]
        best, n_violations = _key(-np.inf, 0), 0
        for row in range(n_rows):
            gap = slope - residuals[row] - falling[row]
            n_violations += gap >= tol
            gain = np.float32(gap * abs(gap)) / max(np.float32(1) - raised[row], np.float32(1e-12))
            best = max(best, _key(gain, row))
        if n_violations == 0 or n_steps == max_iter:
            return
        j, n_steps = best & _ROW, n_steps + 1
        # The slope changes where a coefficient passes 0, so a step ends there too.
        ceiling, floor = (0.0 if coefficients[i] < 0 else C), (0.0 if coefficients[j] > 0 else -C)
        room_i, room_j = ceiling - coefficients[i], coefficients[j] - floor
        step = min((slope - residuals[j] - falling[j]) / max(2.0 - 2.0 * raised[j], 1e-12), room_i, room_j)
        coefficients[i] = ceiling if step == room_i else coefficients[i] + step
        coefficients[j] = floor if step == room_j else coefficients[j] - step
        for row in (i, j):
            value = coefficients[row]
            rising[row] = -np.inf if value >= C else (epsilon if value < 0 else -epsilon)
            falling[row] = np.inf if value <= -C else (-epsilon if value > 0 else epsilon)


@inline
def _key(value: float, row: int) -> Any:
    """A whole number that sorts as `value` does, and ends in `row`. The greatest is found by vector code."""
    bits = np.float64(value).view(np.int64)
    return (bits ^ ((bits >> 63) & 0x7FFF_FFFF_FFFF_FFFF)) & ~_ROW | row


def warm() -> None:
    _solved(np.eye(2), np.arange(2.0), 1.0, 0.1, 1e-3, 10)
