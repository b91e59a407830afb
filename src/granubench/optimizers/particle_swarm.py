"""Global-best particle swarm with the constriction of Clerc and Kennedy (2002, IEEE Trans. Evol. Comp. 6)."""

import numpy as np
from pydantic import FiniteFloat

from granubench.optimizers.contract import Amount, Count, Optimizer


class ParticleSwarm:
    def __init__(
        self,
        n_variables: int,
        rng: np.random.Generator,
        population: Count = 40,
        inertia: FiniteFloat = 0.7298,
        attraction: Amount = 1.49618,
    ) -> None:
        self.rng, self.inertia, self.attraction = rng, inertia, attraction
        self.positions = rng.random((population, n_variables))
        self.velocities = np.zeros_like(self.positions)
        self.bests, self.best_losses = self.positions.copy(), np.full(population, np.inf)

    def ask(self) -> np.ndarray:
        return self.positions + self.velocities

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        better = losses < self.best_losses
        self.bests[better], self.best_losses[better] = candidates[better], losses[better]
        leader = self.bests[self.best_losses.argmin()]
        own, social = self.attraction * self.rng.random((2, *candidates.shape))
        # The step that was really taken: a wall of the box absorbs the rest.
        step, self.positions = candidates - self.positions, candidates
        self.velocities = (
            self.inertia * step + own * (self.bests - candidates) + social * (leader - candidates)
        )


DECLARED = (
    Optimizer(
        "pso",
        ParticleSwarm,
        "particle swarm optimisation (Clerc and Kennedy 2002)",
        {
            "Clerc and Kennedy 2002": "Clerc and Kennedy (2002). The particle swarm: explosion, "
            "stability, and convergence in a multidimensional complex space. IEEE Transactions on "
            "Evolutionary Computation 6(1), 58–73."
        },
    ),
)
