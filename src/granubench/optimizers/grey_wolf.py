"""The grey wolf optimiser (Mirjalili, Mirjalili and Lewis 2014)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from granubench.optimizers.contract import Optimizer
from granubench.optimizers.driver import CENTRED_BOX


class GreyWolves:
    """Each wolf moves to the mean of three points, one around each of the three best found so far."""

    # The steps scale with the distance from the origin, which the paper has in the middle of the box.
    search_box = CENTRED_BOX

    def __init__(
        self,
        n_variables: int,
        rng: np.random.Generator,
        budget: int,
        population: Annotated[int, Field(ge=3)] = 30,
    ) -> None:
        self.rng, self.budget, self.spent = rng, budget, 0
        self.wolves = rng.uniform(*self.search_box, (population, n_variables))
        self.leaders, self.leader_losses = self.wolves[:0], np.empty(0)

    def ask(self) -> np.ndarray:
        if not self.spent:
            return self.wolves
        a = 2 * (1 - self.spent / self.budget)
        r1, r2 = self.rng.random((2, 3, *self.wolves.shape))
        A, C, leaders = 2 * a * r1 - a, 2 * r2, self.leaders[:, None]
        return (leaders - A * np.abs(C * leaders - self.wolves)).mean(axis=0)

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        self.wolves, self.spent = candidates, self.spent + len(losses)
        points, losses = np.concatenate([self.leaders, candidates]), np.append(self.leader_losses, losses)
        best = losses.argsort(kind="stable")[:3]
        self.leaders, self.leader_losses = points[best], losses[best]


DECLARED = (
    Optimizer(
        "gwo",
        GreyWolves,
        "the grey wolf optimiser (Mirjalili et al. 2014)",
        {
            "Mirjalili et al. 2014": "Mirjalili, Mirjalili and Lewis (2014). Grey wolf optimizer. "
            "Advances in Engineering Software 69, 46–61."
        },
    ),
)
