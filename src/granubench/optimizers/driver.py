"""The one driver: it spends the budget exactly, keeps NaN from winning and records the curve.

An optimiser minimises over the unit box. It is built as `Optimizer(n_variables, rng, **settings)`
and has `ask() -> (candidates, n_variables)` and `tell(candidates, losses)`. One that has a `search_box`
works in that box, which the driver maps onto the objective's.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from granubench.core.errors import UserError
from granubench.core.lazy_kernel import lazy_kernel

# A loss with its gradient is charged as two evaluations.
GRADIENT_COST = 2
CURVE_POINTS = 120
UNIT_BOX, CENTRED_BOX = (0.0, 1.0), (-1.0, 1.0)

Box = tuple[float, float]
BatchLoss = Callable[[np.ndarray], np.ndarray]
Gradient = Callable[[np.ndarray], tuple[float, np.ndarray]]


@dataclass(frozen=True)
class Search:
    """The outcome of a search. `curve` has two rows: evaluations spent, and the best loss by then.

    `best` is in the objective's box. `restarts` is how often an `OwnLoop` was run again, if it is one.
    """

    best: np.ndarray
    loss: float
    evaluations: int
    curve: np.ndarray
    restarts: int | None = None


class BudgetSpent(BaseException):
    """Ends a search. Not an Exception, so that an optimiser's own error handling lets it through."""


class Evaluator:
    """The objective as an optimiser may use it. It raises `BudgetSpent` once no evaluation is left."""

    def __init__(
        self,
        objective: BatchLoss,
        gradient: Gradient | None,
        n_variables: int,
        budget: int,
        owner: str,
        box: Box = UNIT_BOX,
        domain: Box = UNIT_BOX,
    ) -> None:
        """`box` is the optimiser's, and `domain` the objective's."""
        self._objective, self._gradient, self._owner = objective, gradient, owner
        self._low, self._high = box
        self._scale = (domain[1] - domain[0]) / (box[1] - box[0])
        self._mapping = self._scale, domain[0] - self._scale * box[0], *map(float, domain)
        self._is_mapped, self._row_shape = box != domain, (n_variables,)
        self.n_variables, self.budget, self.spent = n_variables, budget, 0
        self.best, self.best_loss = np.full(n_variables, sum(box) / 2), np.inf
        self.improvements: list[tuple[int, float]] = []

    def __call__(self, point: Any) -> float:
        """The loss at one point."""
        return float(self.batch([point])[1][0])

    def batch(self, proposals: Any) -> tuple[np.ndarray, np.ndarray]:
        """The proposals, clipped to the box, and their losses."""
        scored = candidates = self._admit(proposals)
        if (left := self.budget - self.spent) < len(candidates):
            if left == 0:
                raise BudgetSpent
            scored = candidates[:left]
        losses = np.array(self._objective(self.in_domain(scored)), float)
        if _rule_out_nan(losses) < self.best_loss:
            self._note_gains(scored, losses)
        self.spent += len(losses)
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
        loss, gradient = self._gradient(self.in_domain(candidates)[0])
        losses = np.array([loss])
        self.spent += GRADIENT_COST - 1
        if _rule_out_nan(losses) < self.best_loss:
            self._note_gains(candidates, losses)
        self.spent += 1
        return float(losses[0]), gradient * self._scale if self._is_mapped else gradient

    def in_domain(self, points: np.ndarray) -> np.ndarray:
        if not self._is_mapped:
            return points
        mapped = np.empty(points.shape)
        _map(points, *self._mapping, mapped)
        return mapped

    def _admit(self, proposals: Any) -> np.ndarray:
        try:
            candidates = np.array(proposals, float, order="C")
        except (TypeError, ValueError):
            raise UserError(f"{self._owner} proposed something that is not an array of numbers") from None
        if candidates.shape[1:] != self._row_shape or not _clip_to_box(candidates, self._low, self._high):
            self._refuse(candidates)
        return candidates

    def _refuse(self, candidates: np.ndarray) -> NoReturn:
        if candidates.size == 0:
            raise UserError(f"{self._owner} proposed no candidates")
        if candidates.shape[1:] != self._row_shape:
            raise UserError(
                f"{self._owner} proposed an array of shape {candidates.shape}; "
                f"it must be (candidates, {self.n_variables})"
            )
        raise UserError(f"{self._owner} proposed a candidate with NaN in it")

    def _note_gains(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        least, first = self.best_loss, self.spent + 1
        for evaluation, loss in enumerate(losses.tolist(), first):
            if loss < least:
                least = loss
                self.improvements.append((evaluation, loss))
        self.best, self.best_loss = candidates[self.improvements[-1][0] - first].copy(), least


class OwnLoop:
    """Base for an optimiser that runs its own loop over a function, as SciPy's and mealpy's do.

    Define `run(function)`. It is stopped when the budget is spent, and started again if it ends sooner.
    """

    def __init__(self, n_variables: int, rng: np.random.Generator) -> None:
        self.n_variables, self.rng = n_variables, rng

    def run(self, function: Evaluator) -> None:
        """Minimise `function(point)` over the unit box, or its `search_box`."""
        raise NotImplementedError


def box_of(optimizer: Any) -> Box:
    """The interval in which an optimiser, or its class, wants each variable."""
    box = getattr(optimizer, "search_box", UNIT_BOX)
    with suppress(TypeError, ValueError):
        low, high = map(float, box)
        if 0 < high - low < math.inf:
            return low, high
    name = getattr(optimizer, "__name__", type(optimizer).__name__)
    raise UserError(f"{name}.search_box must be a lower and an upper bound, such as (-1, 1), not {box!r}")


def minimize(
    optimizer: Any,
    objective: BatchLoss,
    n_variables: int,
    budget: int,
    gradient: Gradient | None = None,
    domain: Box = UNIT_BOX,
) -> Search:
    """Let `optimizer` spend exactly `budget` evaluations of `objective`, which scores a batch of rows."""
    name = type(optimizer).__name__
    evaluator = Evaluator(objective, gradient, n_variables, budget, name, box_of(optimizer), domain)
    restarts = None
    with suppress(BudgetSpent):
        if isinstance(optimizer, OwnLoop):
            restarts = -1
            while (before := evaluator.spent) < budget:
                restarts += 1
                optimizer.run(evaluator)
                if evaluator.spent == before:
                    raise UserError(f"{name}.run returned without calling the function")
        else:
            while evaluator.spent < budget:
                candidates, losses = evaluator.batch(optimizer.ask())
                optimizer.tell(candidates, losses)
    if not evaluator.improvements:
        raise FloatingPointError(f"the objective was NaN or infinite at all {budget} candidates")
    best = evaluator.in_domain(evaluator.best[None])[0]
    return Search(best, evaluator.best_loss, evaluator.spent, _curve(evaluator), restarts)


def curve_grid(first: float, last: float) -> np.ndarray:
    """The whole numbers, evenly spaced in their logarithm, at which a learning curve is recorded."""
    return np.unique(np.geomspace(first, last, CURVE_POINTS).round())


def _curve(evaluator: Evaluator) -> np.ndarray:
    """The evaluations spent, and the best loss by then."""
    when, loss = np.array(evaluator.improvements).T
    grid = curve_grid(1, evaluator.spent)
    grid = grid[grid >= when[0]]
    return np.array([grid, loss[np.searchsorted(when, grid, side="right") - 1]])


@lazy_kernel
def _clip_to_box(candidates: np.ndarray, low: float, high: float) -> bool:
    """Clip in place, and say whether there were any values and all were numbers."""
    values, has_nan = candidates.flat, False
    for i in range(candidates.size):
        value = values[i]
        has_nan |= math.isnan(value)
        values[i] = low if value < low else high if value > high else value
    return candidates.size > 0 and not has_nan


@lazy_kernel
def _map(points: np.ndarray, scale: float, shift: float, low: float, high: float, mapped: np.ndarray) -> None:
    """Rounding could put a point of a wall just outside the new box, so they are clipped again."""
    before, after = points.flat, mapped.flat
    for i in range(points.size):
        after[i] = min(max(before[i] * scale + shift, low), high)


@lazy_kernel
def _rule_out_nan(losses: np.ndarray) -> float:
    """Make every loss that is not finite +inf, in place, and return the least."""
    least = np.inf
    for i in range(losses.size):
        if not np.isfinite(losses[i]):
            losses[i] = np.inf
        least = min(least, losses[i])
    return least
