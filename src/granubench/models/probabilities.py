"""Class probabilities from outputs that were fitted to one-hot targets."""

import numpy as np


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
