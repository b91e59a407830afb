"""How a target depends on a network's output: with normal noise, with outliers, or as a class.

Each is approximated by least squares with a weight and a stand-in target for each row, as in expectation
propagation (Rasmussen and Williams 2006, §3.6). They follow from the `mean` and the `variance` that the
other rows predict for the output. Weights have one column for all outputs, or one for each.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

DEGREES_OF_FREEDOM = 8
LEAST_WEIGHT = 1e-5


class Sites(NamedTuple):
    """Each stand-in target has the variance noise / weight."""

    weights: np.ndarray
    targets: np.ndarray

    def moved(self, towards: "Sites", share: float) -> "Sites":
        weights = (1 - share) * self.weights + share * towards.weights
        return Sites(
            weights, self.targets + share * towards.weights / weights * (towards.targets - self.targets)
        )

    def columns(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each column of weights, with the columns of targets that share it."""
        return list(zip(self.weights.T, np.hsplit(self.targets, self.weights.shape[1]), strict=True))


Likelihood = Callable[[np.ndarray, np.ndarray, np.ndarray, float], Sites]


def normal(targets: np.ndarray, mean: np.ndarray, variance: np.ndarray, noise: float) -> Sites:
    return Sites(np.ones((len(targets), 1)), targets)


def student(targets: np.ndarray, mean: np.ndarray, variance: np.ndarray, noise: float) -> Sites:
    """Student's t, by a few steps of expectation maximisation (Lange et al. 1989). Outliers weigh less."""
    weights = np.ones_like(targets)
    for _ in range(3):
        left = noise / (noise + weights * variance)
        squares = ((targets - mean) * left) ** 2 + variance * left
        weights = (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + squares / noise)
    return Sites(weights, targets)


def probit(targets: np.ndarray, mean: np.ndarray, variance: np.ndarray, noise: float) -> Sites:
    """Each class against the rest (Rasmussen and Williams 2006, Eq. 3.58). `targets` are its shares."""
    root, slope, curvature = np.sqrt(noise + variance), np.zeros_like(targets), np.zeros_like(targets)
    for sign, share in ((1, targets), (-1, 1 - targets)):
        z = sign * mean / root
        ratio = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        slope += share * sign * ratio / root
        curvature += share * np.clip(ratio * (z + ratio), LEAST_WEIGHT, 1) / root**2
    return Sites(noise * curvature / (1 - variance * curvature), mean + slope / curvature)
