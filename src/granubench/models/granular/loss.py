"""The loss of `readout.py` from the hidden layer's moments alone, compiled."""

import math

import numpy as np
from scipy.linalg.lapack import dgesv

from granubench.core.compiled import bare_kernel, inline
from granubench.core.lanes import LANES, add_product, item, load, padded, store, times, zeros
from granubench.models.granular.cholesky import explained
from granubench.models.granular.readout import VARIANCE_GUARD

# Past this many units, work in blocks repays the cost of setting it up.
MOST_PLAIN_UNITS = 64


@inline
def _dot(left: np.ndarray, a: int, right: np.ndarray, b: int, length: int) -> float:
    """Row `a` of one matrix times row `b` of another, up to `length`."""
    total = 0.0
    for i in range(length):
        total += left[a, i] * right[b, i]
    return total


def solved_losses(grams: np.ndarray, crosses: np.ndarray, variance: float, ridge: float) -> np.ndarray:
    """Each candidate's loss at its best weights (Eq. 6), which a Cholesky factor gives without them.

    Only the upper triangles of `grams` matter.
    """
    n_candidates, n_units, n_targets = crosses.shape
    if n_units > MOST_PLAIN_UNITS:
        return variance - explained(grams, crosses, ridge, VARIANCE_GUARD)
    losses = np.empty(n_candidates)
    _solved_losses(grams, crosses, variance, ridge, np.zeros((n_units, padded(n_units + n_targets))), losses)
    return losses


@bare_kernel
def _solved_losses(
    grams: np.ndarray,
    crosses: np.ndarray,
    variance: float,
    ridge: float,
    factor: np.ndarray,
    losses: np.ndarray,
) -> None:
    """Row v of `factor` is column v of the Cholesky factor, and then the targets' projections on it."""
    n_candidates, n_units, n_targets = crosses.shape
    for p in range(n_candidates):
        for v in range(n_units):
            for u in range(n_units):
                factor[v, u] = grams[p, v, u]
            for t in range(n_targets):
                factor[v, n_units + t] = crosses[p, v, t]
        total = 0.0
        for v in range(n_units):
            diagonal = grams[p, v, v] + ridge * (grams[p, v, v] + VARIANCE_GUARD)
            for k in range(v):
                diagonal -= item(factor, (k, v)) * item(factor, (k, v))
            inverse = 1 / math.sqrt(diagonal)
            for u in range((v + 1) // LANES * LANES, factor.shape[1], LANES):
                earlier = zeros()
                for k in range(v):
                    earlier = add_product(earlier, item(factor, (k, v)), load(factor, (k, u)))
                store(factor, (v, u), times(inverse, add_product(load(factor, (v, u)), -1.0, earlier)))
        for v in range(n_units):
            for t in range(n_units, n_units + n_targets):
                total += factor[v, t] * factor[v, t]
        losses[p] = variance - total


def searched_losses(
    grams: np.ndarray, crosses: np.ndarray, variance: float, ridge: float, weights: np.ndarray
) -> np.ndarray:
    """Each candidate's loss at its own standardised weights. One set of moments may serve them all."""
    n_candidates, n_units, n_targets = weights.shape
    if n_units > MOST_PLAIN_UNITS and n_targets > LANES:
        raw = weights / _spreads(grams)[..., None]
        return variance + (raw * (grams @ raw - 2 * crosses) + ridge * weights**2).sum(axis=(1, 2))
    losses = np.empty(n_candidates)
    _searched_losses(grams, crosses, variance, ridge, weights, np.empty((n_targets, n_units)), losses)
    return losses


@bare_kernel
def _searched_losses(
    grams: np.ndarray,
    crosses: np.ndarray,
    variance: float,
    ridge: float,
    weights: np.ndarray,
    raw: np.ndarray,
    losses: np.ndarray,
) -> None:
    n_candidates, n_units, n_targets = weights.shape
    for p in range(n_candidates):
        own = p if len(grams) > 1 else 0
        gram, total = grams[own], 0.0
        for u in range(n_units):
            inverse_spread = 1 / _spread(gram[u, u])
            for t in range(n_targets):
                weight = weights[p, u, t]
                raw[t, u] = weight * inverse_spread
                fitted = gram[u, u] * raw[t, u] + 2 * _dot(gram, u, raw, t, u)
                total += raw[t, u] * (fitted - 2 * crosses[own, u, t]) + ridge * weight * weight
        losses[p] = variance + total


@inline
def _spread(variance: float) -> float:
    return math.sqrt((0.0 if variance < 0 else variance) + VARIANCE_GUARD)


def _spreads(grams: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(grams.diagonal(0, -2, -1), 0.0) + VARIANCE_GUARD)


def best_weights(gram: np.ndarray, cross: np.ndarray, ridge: float) -> np.ndarray:
    """The standardised weights of Eq. 6."""
    system, right = np.empty(gram.shape), np.empty(cross.shape[::-1])
    _standardise(gram, cross, ridge, system, right)
    return np.ascontiguousarray(dgesv(system.T, right.T, True, True)[2])


@bare_kernel
def _standardise(
    gram: np.ndarray, cross: np.ndarray, ridge: float, system: np.ndarray, right: np.ndarray
) -> None:
    """Both sides of Eq. 6, transposed as LAPACK takes them."""
    for u in range(len(gram)):
        spread = _spread(gram[u, u])
        for v in range(u + 1):
            system[u, v] = system[v, u] = gram[u, v] / (spread * _spread(gram[v, v]))
        system[u, u] += ridge
        for t in range(len(right)):
            right[t, u] = cross[u, t] / spread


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
    by_width, by_weight, raw = np.zeros(len(weights)), np.empty(weights.shape), np.empty(weights.shape[::-1])
    _gradients(gram, cross, gram_slope, cross_slope, ridge, weights, raw, by_width, by_weight)
    return by_width, by_weight


@bare_kernel
def _gradients(
    gram: np.ndarray,
    cross: np.ndarray,
    gram_slope: np.ndarray,
    cross_slope: np.ndarray,
    ridge: float,
    weights: np.ndarray,
    raw: np.ndarray,
    by_width: np.ndarray,
    by_weight: np.ndarray,
) -> None:
    n_units, n_targets = weights.shape
    for u in range(n_units):
        for t in range(n_targets):
            raw[t, u] = weights[u, t] / _spread(gram[u, u])
    for u in range(n_units):
        spread = _spread(gram[u, u])
        for t in range(n_targets):
            # The covariances of the error with this unit, and with its derivative.
            error = _dot(gram, u, raw, t, n_units) - cross[u, t]
            slope_error = _dot(gram_slope, u, raw, t, n_units) - cross_slope[u, t]
            by_weight[u, t] = 2 * (error / spread + ridge * weights[u, t])
            by_width[u] += 2 * raw[t, u] * (slope_error - gram_slope[u, u] / (spread * spread) * error)
