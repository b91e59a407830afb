"""Compile or load the kernels, so that no timed fit pays for it."""

import numpy as np

from granubench.models.tsk.estimators import TSKRegressor


def warm() -> None:
    X = np.random.default_rng(0).random((30, 2))
    for strength in ("product", "geometric_mean"):
        TSKRegressor(preset="anfis", strength=strength, epochs=1).fit(X, X[:, 0])


def warm_search() -> None:
    """Also those of the driver and of JAYA."""
    warm()
    X = np.random.default_rng(0).random((30, 2))
    TSKRegressor(preset="anfis", learner="jaya", budget=100).fit(X, X[:, 0])
