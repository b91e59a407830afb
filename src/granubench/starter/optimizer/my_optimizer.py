"""Your optimiser. Put your own rule in `ask` and `tell`; granubench counts the evaluations."""

import numpy as np


class Mine:
    """Each member moves towards the best one, and along the difference of two others."""

    # An optimiser minimises over [0, 1] in each variable. If your equations assume a box around zero,
    # as the grey wolves' do, add: search_box = (-1, 1)

    def __init__(
        self, n_variables: int, rng: np.random.Generator, budget: int, population: int = 30, pull: float = 0.5
    ) -> None:
        """`budget` is the search's evaluations. Arguments with a default are settings, for `sweep`."""
        self.rng, self.budget, self.pull, self.spent = rng, budget, pull, 0
        self.members = rng.random((population, n_variables))
        self.losses = np.full(population, np.inf)

    def ask(self) -> np.ndarray:
        """Candidates, of shape (any number, n_variables). Those outside the box are clipped."""
        if self.spent == 0:
            return self.members
        best = self.members[self.losses.argmin()]
        one, other = self.rng.permutation(self.members), self.rng.permutation(self.members)
        step = 0.9 - 0.4 * self.spent / self.budget
        return self.members + self.pull * (best - self.members) + step * (one - other)

    def tell(self, candidates: np.ndarray, losses: np.ndarray) -> None:
        """The clipped candidates and their losses. A loss that was NaN arrives as infinity."""
        self.spent += len(losses)
        better = losses < self.losses
        self.members[better], self.losses[better] = candidates[better], losses[better]
