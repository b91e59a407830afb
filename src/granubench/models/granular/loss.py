"""The loss of `readout.py` from the hidden layer's moments alone, compiled."""

import numpy as np

from granubench.core.compiled import inline, kernel
from granubench.models.granular.readout import VARIANCE_GUARD


@inline
def _dot(left: np.ndarray, a: int, right: np.ndarray, b: int, length: int) -> float:
    """Row `a` of one matrix times row `b` of another, up to `length`."""
    total = 0.0
    for i in range(length):
        total += left[a, i] * right[b, i]
    return total


@kernel
def solved_losses(grams: np.ndarray, crosses: np.ndarray, variance: float, ridge: float) -> np.ndarray:
    """Each candidate's loss at its best weights (Eq. 6), which a Cholesky factor gives without them."""
    n_candidates, n_units, n_targets = crosses.shape
    losses = np.full(n_candidates, variance)
    factor, projected = np.empty((n_units, n_units)), np.empty((n_targets, n_units))
    for p in range(n_candidates):
        # Column by column, since the entries of one column do not wait for each other.
        for v in range(n_units):
            diagonal = grams[p, v, v] + ridge * (grams[p, v, v] + VARIANCE_GUARD)
            inverse = 1 / np.sqrt(diagonal - _dot(factor, v, factor, v, v))
            for u in range(v + 1, n_units):
                factor[u, v] = (grams[p, v, u] - _dot(factor, u, factor, v, v)) * inverse
            for t in range(n_targets):
                projected[t, v] = (crosses[p, v, t] - _dot(projected, t, factor, v, v)) * inverse
                losses[p] -= projected[t, v] ** 2
    return losses


@kernel
def searched_losses(
    grams: np.ndarray, crosses: np.ndarray, variance: float, ridge: float, weights: np.ndarray
) -> np.ndarray:
    """Each candidate's loss at its own standardised weights. One set of moments may serve them all."""
    n_candidates, n_units, n_targets = weights.shape
    losses = np.full(n_candidates, variance)
    raw = np.empty((n_targets, n_units))
    for p in range(n_candidates):
        own = p if len(grams) > 1 else 0
        gram, total = grams[own], 0.0
        for u in range(n_units):
            inverse_spread = 1 / np.sqrt(max(gram[u, u], 0.0) + VARIANCE_GUARD)
            for t in range(n_targets):
                raw[t, u] = weights[p, u, t] * inverse_spread
                fitted = gram[u, u] * raw[t, u] + 2 * _dot(gram, u, raw, t, u)
                total += raw[t, u] * (fitted - 2 * crosses[own, u, t]) + ridge * weights[p, u, t] ** 2
        losses[p] += total
    return losses


@kernel
def best_weights(gram: np.ndarray, cross: np.ndarray, ridge: float) -> np.ndarray:
    """The standardised weights of Eq. 6."""
    spread = np.sqrt(np.maximum(np.diag(gram), 0.0) + VARIANCE_GUARD).reshape(-1, 1)
    system = gram / (spread * spread.T) + ridge * np.eye(len(gram))
    return np.ascontiguousarray(np.linalg.solve(system, cross / spread))


@kernel
def gradients(
    gram: np.ndarray,
    cross: np.ndarray,
    gram_slope: np.ndarray,
    cross_slope: np.ndarray,
    ridge: float,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The loss's derivatives by each unit's width and by the standardised weights.

    They hold for solved weights too, whose own change adds nothing at a minimum.
    """
    n_units, n_targets = weights.shape
    by_width, by_weight = np.zeros(n_units), np.empty_like(weights)
    spread, raw = np.empty(n_units), np.empty((n_targets, n_units))
    for u in range(n_units):
        spread[u] = np.sqrt(max(gram[u, u], 0.0) + VARIANCE_GUARD)
        for t in range(n_targets):
            raw[t, u] = weights[u, t] / spread[u]
    for u in range(n_units):
        for t in range(n_targets):
            # The covariances of the error with this unit, and with its derivative.
            error = _dot(gram, u, raw, t, n_units) - cross[u, t]
            slope_error = _dot(gram_slope, u, raw, t, n_units) - cross_slope[u, t]
            by_weight[u, t] = 2 * (error / spread[u] + ridge * weights[u, t])
            by_width[u] += 2 * raw[t, u] * (slope_error - gram_slope[u, u] / spread[u] ** 2 * error)
    return by_width, by_weight
