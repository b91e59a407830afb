"""Compiles the network's kernels, so that jobs that start together find them in the cache."""

import numpy as np

from granubench.models.sofpnn.estimators import SOFPNNRegressor


def warm() -> None:
    X = np.random.default_rng(0).random((24, 2))
    for learner in ("ga", "jaya"):
        SOFPNNRegressor(learner=learner, population=4, generations=2, random_state=0).fit(X, X.prod(axis=1))
