"""Exhaustive search of a finite set of points."""

import numpy as np

from granubench.optimizers.contract import Count, Optimizer


class Enumeration:
    """Proposes each of `points` once, in order. Give it a budget of `len(points)`."""

    def __init__(
        self, n_variables: int, rng: np.random.Generator, points: np.ndarray, population: Count = 1000
    ) -> None:
        self.remaining, self.population = points, population

    def ask(self) -> np.ndarray:
        return self.remaining[: self.population]

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        self.remaining = self.remaining[len(candidates) :]


DECLARED = (
    Optimizer(
        "enumeration",
        Enumeration,
        "exhaustive enumeration",
        exhaustive=True,
        general=False,
    ),
)
