"""The directions among the features in which a pilot network's outputs change."""

import numpy as np

from granubench.models.granular.metric_layer import distances, units

# Rows times outputs at which the gradient is taken. It bounds the cost of many classes.
MOST_GRADIENTS = 20_000


def gradient_directions(X: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvectors and eigenvalues of the mean outer product of input gradients (Radhakrishnan et al. 2024).

    The network has the units exp(−‖x − c‖) at the rows of `X`. A metric made from these stretches the
    directions in which its outputs change, and shrinks the others.
    """
    # Every gradient lies in the span of the rows, so a wide table needs no matrix of features × features.
    basis = np.linalg.qr(X.T)[0] if X.shape[1] > len(X) else np.eye(X.shape[1])
    X = X @ basis
    at = X[:: -(-len(X) * weights.shape[1] // MOST_GRADIENTS)]
    distance = distances(at, X, "euclidean")
    # A unit has a cusp at its own centre, where it counts as flat.
    pull = np.divide(units(distance.copy()), distance, out=np.zeros_like(distance), where=distance > 1e-5)
    product = np.zeros((X.shape[1],) * 2)
    for column in weights.T:
        gradients = pull @ (column[:, None] * X) - (pull @ column)[:, None] * at
        product += gradients.T @ gradients
    values, vectors = np.linalg.eigh(product)
    if not values[-1] > 0:
        return basis, np.ones(len(values))
    return basis @ vectors, np.maximum(values / values[-1], 0)
