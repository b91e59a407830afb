"""Class probabilities: from outputs that were fitted to one-hot targets, and kept apart near 0 and 1."""

import numpy as np

NEAR_CERTAIN = 1e-9


def unsaturated(probabilities: np.ndarray, logs: np.ndarray) -> np.ndarray:
    """Probabilities that keep their order where they would round to 0 or 1.

    Only those within `NEAR_CERTAIN` of either end move. Their distance from it becomes proportional to one
    over its logarithm, and so never vanishes.
    """
    edge = np.log(NEAR_CERTAIN)
    likeliest = np.arange(logs.shape[1]) == logs.argmax(axis=1)[:, None]
    rest = np.logaddexp.reduce(np.where(likeliest, -np.inf, logs), axis=1, keepdims=True)
    kept = np.where(logs < edge, NEAR_CERTAIN * edge / np.minimum(logs, edge), probabilities)
    is_certain = likeliest & (rest < edge) & (np.abs(probabilities - 1) <= NEAR_CERTAIN)
    return np.where(is_certain, 1 - NEAR_CERTAIN * edge / np.minimum(rest, edge), kept)


def softmax(outputs: np.ndarray, sharpness: float) -> np.ndarray:
    odds = np.exp(sharpness * (outputs - outputs.max(axis=1, keepdims=True)))
    return odds / odds.sum(axis=1, keepdims=True)


def fit_sharpness(outputs: np.ndarray, one_hot: np.ndarray) -> float:
    """The inverse temperature of least log loss, by Newton's method.

    Targets are smoothed as in Platt (1999), so that it stays finite when classes are separated.
    """
    n_rows, n_classes = one_hot.shape
    targets = (one_hot * n_rows + 1) / (n_rows + n_classes)
    sharpness = 1.0
    for _ in range(8):
        probabilities = softmax(outputs, sharpness)
        expected = np.einsum("ij,ij->i", probabilities, outputs)
        slope = expected.sum() - (targets * outputs).sum()
        curvature = (probabilities * outputs**2).sum() - (expected**2).sum()
        sharpness = float(np.clip(sharpness - slope / (curvature + 1e-12), sharpness / 2, sharpness * 4))
    return sharpness
