"""Uniform random search: the control that every other optimiser should beat."""

import numpy as np


class RandomSearch:
    def __init__(self, n_variables: int, rng: np.random.Generator, population: int = 100) -> None:
        self.rng, self.shape = rng, (population, n_variables)

    def ask(self) -> np.ndarray:
        return self.rng.random(self.shape)

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        """It learns nothing."""
