"""Compile or load every kernel of RBFN and HEN, so that no timed fit pays for it."""

import numpy as np

from granubench.models.granular.layer import Form, HiddenLayer
from granubench.models.granular.objective import Objective
from granubench.optimizers.driver import minimize
from granubench.optimizers.jaya import Jaya


def warm() -> None:
    rng = np.random.default_rng(0)
    X = 1 + rng.random((200, 2))
    layer = HiddenLayer(Form("additive"), X[:2].copy(), np.ones((2, 2)), np.ones(2), np.ones(2))
    targets = rng.random((200, 1))
    Objective(layer, X, targets, 1e-6, ["centers", "weights"], budget=1)(np.zeros((1, 6)))
    objective = Objective(layer, X, targets, 1e-6, ["widths"], budget=10**6)
    minimize(Jaya(2, rng), objective, 2, budget=20)
    objective.with_gradient(np.zeros(2))
