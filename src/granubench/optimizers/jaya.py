"""JAYA (Rao 2016, Int. J. Industrial Engineering Computations 7; Eq. 7 of Hanmandlu et al. 2019)."""

import numpy as np

from granubench.core.lazy import lazy_kernel
from granubench.optimizers.contract import Count, Optimizer


class Jaya:
    """Moves each candidate towards the best and away from the worst, and keeps a move only if it improves."""

    def __init__(self, n_variables: int, rng: np.random.Generator, population: Count = 10) -> None:
        self.rng = rng
        self.members = rng.random((population, n_variables))
        self.losses = np.full(population, np.inf)
        self.draws, self.started = (2, n_variables), False

    def ask(self) -> np.ndarray:
        if not self.started:
            return self.members
        # r1 and r2 are drawn once for each variable, and all candidates share them.
        moved = np.empty(self.members.shape)
        _move(self.members, self.losses, self.rng.random(self.draws), moved)
        return moved

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        self.started = True
        _keep_better(self.members, self.losses, candidates, losses)


@lazy_kernel
def _move(members: np.ndarray, losses: np.ndarray, r: np.ndarray, moved: np.ndarray) -> None:
    best = worst = len(losses) - 1
    for k in range(len(losses) - 1, -1, -1):
        best = k if losses[k] <= losses[best] else best
        worst = k if losses[k] >= losses[worst] else worst
    for k in range(members.shape[0]):
        for j in range(members.shape[1]):
            x = members[k, j]
            moved[k, j] = x + r[0, j] * (members[best, j] - abs(x)) - r[1, j] * (members[worst, j] - abs(x))


@lazy_kernel
def _keep_better(members: np.ndarray, kept: np.ndarray, candidates: np.ndarray, losses: np.ndarray) -> None:
    for k in range(members.shape[0]):
        if losses[k] < kept[k]:
            kept[k] = losses[k]
            for j in range(members.shape[1]):
                members[k, j] = candidates[k, j]


DECLARED = (
    Optimizer(
        "jaya",
        Jaya,
        "JAYA (Rao 2016)",
        {
            "Rao 2016": "Rao (2016). Jaya: a simple and new optimization algorithm for solving "
            "constrained and unconstrained optimization problems. International Journal of Industrial "
            "Engineering Computations 7(1), 19–34."
        },
    ),
)
