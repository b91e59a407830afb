"""The linear output layer in plain NumPy (Eq. 5, 6, 26 and 27)."""

from dataclasses import dataclass

import numpy as np

from granubench.models.granular.layer import HiddenLayer

# Added to each hidden output's variance, so that a unit that is all but constant is not blown up.
VARIANCE_GUARD = 1e-10


@dataclass(frozen=True)
class Network:
    """A trained network: outputs are `layer(X) @ weights + bias`."""

    layer: HiddenLayer
    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self.layer.weighted(X, self.weights) + self.bias


def read_out(
    layer: HiddenLayer, X: np.ndarray, targets: np.ndarray, ridge: float, weights: np.ndarray | None = None
) -> tuple[Network, float]:
    """The network and its loss, for given weights of the standardised hidden outputs or else the best ones.

    The loss is the mean over rows of the squared error (Eq. 5, 27), plus `ridge` times the squared weights.
    """
    target_mean = targets.mean(axis=0)
    centred = targets - target_mean
    origin = layer(X[:64]).mean(axis=0)
    mean, gram, cross = np.zeros(len(origin)), np.zeros((len(origin),) * 2), np.zeros((len(origin), 1))
    for rows, hidden in layer.blocks(X):
        hidden -= origin
        mean += hidden.sum(axis=0) / len(X)
        gram += hidden.T @ hidden / len(X)
        cross = cross + hidden.T @ centred[rows] / len(X)
    gram -= np.outer(mean, mean)
    spread = np.sqrt(np.maximum(gram.diagonal(), 0) + VARIANCE_GUARD)
    gram, cross = gram / np.outer(spread, spread) + ridge * np.eye(len(gram)), cross / spread[:, None]
    if weights is None:
        weights = np.linalg.solve(gram, cross)  # Eq. 6
    loss = (centred**2).sum() / len(X) + (weights * (gram @ weights - 2 * cross)).sum()
    raw = weights / spread[:, None]
    return Network(layer, raw, target_mean - (origin + mean) @ raw), max(float(loss), 0.0)
