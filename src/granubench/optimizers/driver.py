"""The one driver: it spends the budget exactly, keeps NaN from winning and records the curve.

An optimiser minimises over the unit box. It is built as `Optimizer(n_variables, rng, **settings)`
and has `ask() -> (candidates, n_variables)` and `tell(candidates, losses)`.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from granubench.core.errors import UserError
from granubench.core.lazy import lazy_kernel

# A loss with its gradient is charged as two evaluations.
GRADIENT_COST = 2
CURVE_POINTS = 120

Objective = Callable[[np.ndarray], np.ndarray]
Gradient = Callable[[np.ndarray], tuple[float, np.ndarray]]


@dataclass(frozen=True)
class Search:
    """The outcome of a search. `curve` has two rows: evaluations spent, and the best loss by then."""

    best: np.ndarray
    loss: float
    evaluations: int
    curve: np.ndarray


class BudgetSpent(BaseException):
    """Ends a search. Not an Exception, so that an optimiser's own error handling lets it through."""


class Evaluator:
    """The objective as an optimiser may use it. It raises `BudgetSpent` when the budget is."""

    def __init__(
        self, objective: Objective, gradient: Gradient | None, n_variables: int, budget: int, owner: str
    ) -> None:
        self._objective, self._gradient, self._owner = objective, gradient, owner
        self.n_variables, self.budget, self.spent = n_variables, budget, 0
        self.best, self.best_loss = np.full(n_variables, 0.5), np.inf
        self.improvements: list[tuple[int, float]] = []

    def __call__(self, point: Any) -> float:
        """The loss at one point."""
        return float(self.batch([point])[1][0])

    def batch(self, proposals: Any) -> tuple[np.ndarray, np.ndarray]:
        """The proposals, clipped to the box, and their losses."""
        candidates = self._admit(proposals)
        left = self.budget - self.spent
        if left == 0:
            raise BudgetSpent
        scored = candidates if len(candidates) <= left else candidates[:left]
        losses = np.array(self._objective(scored), dtype=np.float64)
        self._record(scored, losses)
        if scored is not candidates:
            raise BudgetSpent
        return candidates, losses

    def with_gradient(self, point: Any) -> tuple[float, np.ndarray]:
        """The loss at one point, and its gradient."""
        if self._gradient is None:
            raise UserError(f"{self._owner} needs a gradient, and what it searches has none")
        if self.budget - self.spent < GRADIENT_COST:
            self(point)
            raise BudgetSpent
        candidates = self._admit([point])
        loss, gradient = self._gradient(candidates[0])
        losses = np.array([loss])
        self.spent += GRADIENT_COST - 1
        self._record(candidates, losses)
        return float(losses[0]), gradient

    def _admit(self, proposals: Any) -> np.ndarray:
        try:
            candidates = np.array(proposals, dtype=np.float64, order="C")
        except (TypeError, ValueError):
            raise UserError(f"{self._owner} proposed something that is not an array of numbers") from None
        if candidates.size == 0:
            raise UserError(f"{self._owner} proposed no candidates")
        if candidates.ndim != 2 or candidates.shape[1] != self.n_variables:
            raise UserError(
                f"{self._owner} proposed an array of shape {candidates.shape}; "
                f"it must be (candidates, {self.n_variables})"
            )
        if not _clip_to_box(candidates):
            raise UserError(f"{self._owner} proposed a candidate with NaN in it")
        return candidates

    def _record(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        if _rule_out_nan(losses) < self.best_loss:
            for index in np.flatnonzero(losses < self.best_loss).tolist():
                if losses[index] < self.best_loss:
                    self.best, self.best_loss = candidates[index].copy(), float(losses[index])
                    self.improvements.append((self.spent + index + 1, self.best_loss))
        self.spent += len(losses)


class OwnLoop:
    """Base for an optimiser that runs its own loop over a function, as SciPy's and mealpy's do.

    Define `run(function)`. It is stopped when the budget is spent, and started again if it ends sooner.
    """

    def __init__(self, n_variables: int, rng: np.random.Generator) -> None:
        self.n_variables, self.rng = n_variables, rng

    def run(self, function: Evaluator) -> None:
        """Minimise `function(point)` over the unit box."""
        raise NotImplementedError


def minimize(
    optimizer: Any, objective: Objective, n_variables: int, budget: int, gradient: Gradient | None = None
) -> Search:
    """Let `optimizer` spend exactly `budget` evaluations of `objective`, which scores a batch of rows."""
    name = type(optimizer).__name__
    evaluator = Evaluator(objective, gradient, n_variables, budget, name)
    own_loop = isinstance(optimizer, OwnLoop)
    with suppress(BudgetSpent):
        while (before := evaluator.spent) < budget:
            if own_loop:
                optimizer.run(evaluator)
                if evaluator.spent == before:
                    raise UserError(f"{name}.run returned without calling the function")
            else:
                optimizer.tell(*evaluator.batch(optimizer.ask()))
    if not evaluator.improvements:
        raise FloatingPointError(f"the objective was NaN or infinite at all {budget} candidates")
    return Search(evaluator.best, evaluator.best_loss, evaluator.spent, _curve(evaluator))


def _curve(evaluator: Evaluator) -> np.ndarray:
    """The best loss so far, on a logarithmic grid of evaluations."""
    when, loss = np.array(evaluator.improvements).T
    grid = np.unique(np.geomspace(1, evaluator.spent, CURVE_POINTS).round())
    grid = grid[grid >= when[0]]
    return np.array([grid, loss[np.searchsorted(when, grid, side="right") - 1]])


@lazy_kernel
def _clip_to_box(candidates: np.ndarray) -> bool:
    """Clip in place, and say whether all were numbers."""
    values = candidates.ravel()
    has_nan = False
    for i in range(values.size):
        has_nan |= np.isnan(values[i])
        values[i] = min(max(values[i], 0.0), 1.0)
    return not has_nan


@lazy_kernel
def _rule_out_nan(losses: np.ndarray) -> float:
    """Make every loss that is not finite +inf, in place, and return the least."""
    least = np.inf
    for i in range(losses.size):
        if not np.isfinite(losses[i]):
            losses[i] = np.inf
        least = min(least, losses[i])
    return least
