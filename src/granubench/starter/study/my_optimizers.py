"""Example optimisers. Both minimise over the unit box, and granubench counts their evaluations."""

from collections.abc import Callable

import numpy as np

from granubench import OwnLoop


class HillClimber:
    """Ask/tell: try steps around the best point so far, longer after a gain and shorter after none."""

    def __init__(self, n_variables: int, rng: np.random.Generator, population: int = 10) -> None:
        self.rng, self.population = rng, population
        self.best, self.best_loss, self.step = rng.random(n_variables), np.inf, 0.3

    def ask(self) -> np.ndarray:
        """Candidates, of shape (any number, n_variables). Those outside [0, 1] are clipped."""
        return self.best + self.step * self.rng.normal(size=(self.population, len(self.best)))

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        """The clipped candidates and their losses. A loss that was NaN arrives as infinity."""
        winner = losses.argmin()
        if losses[winner] < self.best_loss:
            self.best, self.best_loss, self.step = candidates[winner], losses[winner], self.step * 1.2
        else:
            self.step *= 0.9


class Annealing(OwnLoop):
    """A library's optimiser that wants a function. It is stopped when the budget is spent."""

    def run(self, function: Callable[[np.ndarray], float]) -> None:
        from scipy.optimize import dual_annealing

        dual_annealing(function, [(0, 1)] * self.n_variables, rng=self.rng)
