"""Uniform random search: the control that every other optimiser should beat."""

import numpy as np

from granubench.optimizers.contract import Count, Optimizer


class RandomSearch:
    def __init__(self, n_variables: int, rng: np.random.Generator, population: Count = 100) -> None:
        self.rng, self.shape = rng, (population, n_variables)

    def ask(self) -> np.ndarray:
        return self.rng.random(self.shape)

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        """It learns nothing."""


DECLARED = (
    Optimizer(
        "random",
        RandomSearch,
        "uniform random search",
    ),
)
