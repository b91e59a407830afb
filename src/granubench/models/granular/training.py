"""Training by a learner: an optimiser searches some parameters, and the rest are solved or kept."""

import numpy as np

from granubench.models.granular.layer import HiddenLayer
from granubench.models.granular.objective import Objective
from granubench.models.granular.readout import Network, read_out
from granubench.optimizers.driver import Search, minimize
from granubench.optimizers.learner import Learner
from granubench.optimizers.registry import optimizer_class


def search(
    learner: Learner,
    layer: HiddenLayer,
    X: np.ndarray,
    targets: np.ndarray,
    ridge: float,
    budget: int,
    rng: np.random.Generator,
) -> tuple[Network, float, Search]:
    """The best network found and its loss, both computed directly, and the record of the search."""
    objective = Objective(layer, X, targets, ridge, learner.searches, budget)
    optimizer = optimizer_class(learner.optimizer)(objective.n_variables, rng, **learner.settings)
    gradient = None if "centers" in learner.searches else objective.with_gradient
    outcome = minimize(optimizer, objective, objective.n_variables, budget, gradient)
    best_layer, weights = objective.decode(outcome.best)
    return *read_out(best_layer, X, targets, ridge, weights), outcome
