"""The whale optimisation algorithm (Mirjalili and Lewis 2016)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from granubench.optimizers.contract import Count, Optimizer
from granubench.optimizers.driver import CENTRED_BOX


class Whales:
    """Half the whales spiral around the best point. The others close in on it, or on a random whale."""

    # The steps scale with the distance from the origin, which the paper has in the middle of the box.
    search_box = CENTRED_BOX

    def __init__(
        self,
        n_variables: int,
        rng: np.random.Generator,
        budget: int,
        population: Count = 30,
        spiral: Annotated[float, Field(ge=0, le=100)] = 1.0,
    ) -> None:
        self.rng, self.budget, self.spiral, self.spent = rng, budget, spiral, 0
        self.whales = rng.uniform(*self.search_box, (population, n_variables))
        self.best, self.best_loss = self.whales[0], np.inf

    def ask(self) -> np.ndarray:
        whales = self.whales
        if not self.spent:
            return whales
        a = 2 * (1 - self.spent / self.budget)
        # One number for each whale, as the choice by |A| needs.
        r1, r2, r3, p = self.rng.random((4, len(whales), 1))
        A, C, turn = 2 * a * r1 - a, 2 * r2, 2 * r3 - 1
        prey = np.where(np.abs(A) < 1, self.best, whales[self.rng.integers(len(whales), size=len(whales))])
        encircling = prey - A * np.abs(C * prey - whales)
        spiralling = np.abs(self.best - whales) * np.exp(self.spiral * turn) * np.cos(2 * np.pi * turn)
        return np.where(p < 0.5, encircling, self.best + spiralling)

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        self.whales, self.spent = candidates, self.spent + len(losses)
        if losses[winner := losses.argmin()] < self.best_loss:
            self.best, self.best_loss = candidates[winner], losses[winner]


DECLARED = (
    Optimizer(
        "woa",
        Whales,
        "the whale optimisation algorithm (Mirjalili and Lewis 2016)",
        {
            "Mirjalili and Lewis 2016": "Mirjalili and Lewis (2016). The whale optimization algorithm. "
            "Advances in Engineering Software 95, 51–67."
        },
    ),
)
