"""Teaching-learning-based optimisation (Rao, Savsani and Vakharia 2011)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from granubench.optimizers.contract import Optimizer
from granubench.optimizers.driver import CENTRED_BOX


class TeachingAndLearning:
    """A generation is a teacher phase and a learner phase, so it costs two evaluations a member."""

    # A teaching factor of 2 steps towards the origin, which the usual test functions have in the middle.
    search_box = CENTRED_BOX

    def __init__(
        self, n_variables: int, rng: np.random.Generator, population: Annotated[int, Field(ge=2)] = 20
    ) -> None:
        self.rng, self.phases = rng, 0
        self.members = rng.uniform(*self.search_box, (population, n_variables))
        self.losses = np.full(population, np.inf)

    def ask(self) -> np.ndarray:
        if not self.phases:
            return self.members
        steps = self._from_the_teacher() if self.phases % 2 else self._from_each_other()
        return self.members + self.rng.random(steps.shape) * steps

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        self.phases += 1
        better = losses < self.losses
        self.members[better], self.losses[better] = candidates[better], losses[better]

    def _from_the_teacher(self) -> np.ndarray:
        factors = self.rng.integers(1, 3, size=(len(self.members), 1))
        return self.members[self.losses.argmin()] - factors * self.members.mean(axis=0)

    def _from_each_other(self) -> np.ndarray:
        """Away from a worse partner, or towards a better one."""
        size = len(self.members)
        partners = (np.arange(size) + self.rng.integers(1, size, size=size)) % size
        away = self.members - self.members[partners]
        return np.where((self.losses < self.losses[partners])[:, None], away, -away)


DECLARED = (
    Optimizer(
        "tlbo",
        TeachingAndLearning,
        "teaching-learning-based optimisation (Rao et al. 2011)",
        {
            "Rao et al. 2011": "Rao, Savsani and Vakharia (2011). Teaching–learning-based optimization: a "
            "novel method for constrained mechanical design optimization problems. Computer-Aided Design "
            "43(3), 303–315."
        },
    ),
)
