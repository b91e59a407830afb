"""Compile or load the kernels that a learner calls, so that no timed fit pays for them.

Each function tries a tiny search. Those kernels that only a network of many units needs are left to its fit.
"""

import numpy as np

from granubench.models.granular.layer import Form, HiddenLayer
from granubench.models.granular.objective import NetworkObjective
from granubench.optimizers.driver import minimize
from granubench.optimizers.jaya import Jaya
from granubench.optimizers.random_search import RandomSearch
from granubench.optimizers.warm import warm as warm_optimizers


def _search(optimizer: type, *searches: str) -> NetworkObjective:
    rng = np.random.default_rng(0)
    X = 1 + rng.random((200, 2))
    for form in (Form("radial"), Form("additive")):
        layer = HiddenLayer(form, X[:2].copy(), np.ones((2, 2)), np.ones(2), np.ones(2))
        objective = NetworkObjective(layer, X, rng.random((200, 1)), 1e-6, searches, budget=10**6)
        minimize(optimizer(objective.n_variables, rng), objective, objective.n_variables, budget=20)
    return objective


def ga() -> None:
    _search(RandomSearch, "weights")


def gd() -> None:
    _search(RandomSearch, "weights").with_gradient(np.zeros(2))


def jaya_pinv() -> None:
    _search(Jaya, "widths")


def jaya() -> None:
    _search(Jaya, "widths", "weights")


def jaya_full() -> None:
    _search(Jaya, "centers", "widths", "weights")
    # It falls back on the kernels of double precision for very narrow granules.
    _search(Jaya, "weights")


def rival_pinv() -> None:
    _search(RandomSearch, "widths")
    warm_optimizers()


def gradient_pinv() -> None:
    _search(RandomSearch, "widths").with_gradient(np.zeros(2))


def warm() -> None:
    """All of them, for a learner that is spelled out."""
    jaya_full()
    gradient_pinv()
    warm_optimizers()
