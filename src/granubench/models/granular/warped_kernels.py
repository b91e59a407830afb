"""The warped unit between two sets of rows, and its gradient. `warped.py` defines the unit.

Rows come as `places`, of shape (3, features, rows): one warp for each term. All is in single precision.
`amplitudes` are those of the smooth term, of the product, and of each feature in the sum.
"""

import numpy as np

from granubench.core.compiled import bare_kernel, inline, vector_exp

ZERO, ONE, THIRD, FIVE = (np.float32(value) for value in (0, 1, 1 / 3, 5))
# Loops over a triangle end at a multiple of this, so that they are all vector instructions.
STRIDE = 64
SMOOTH, PRODUCT = 0, 1


@inline
def _distances(places: np.ndarray, term: int, i: int, others: np.ndarray, stop: int, out: np.ndarray) -> None:
    """From row `i` to the others: squared for the smooth term, and city-block for the product."""
    for k in range(stop):
        out[k] = ZERO
    # Two features at a time halve the traffic with memory. An odd one is paired with itself, at no weight.
    for j in range(0, places.shape[1], 2):
        second = min(j + 1, places.shape[1] - 1)
        a, b, to_a, to_b = places[term, j, i], places[term, second, i], others[term, j], others[term, second]
        weight = ONE if second > j else ZERO
        if term == SMOOTH:
            for k in range(stop):
                out[k] += (a - to_a[k]) * (a - to_a[k]) + weight * (b - to_b[k]) * (b - to_b[k])
        else:
            for k in range(stop):
                out[k] += abs(a - to_a[k]) + weight * abs(b - to_b[k])


@bare_kernel
def fill_units(
    places: np.ndarray,
    others: np.ndarray,
    amplitudes: np.ndarray,
    only_lower: bool,
    work: np.ndarray,
    out: np.ndarray,
) -> None:
    """`out` has shape (rows, others), and `work` (2, others)."""
    squares, blocks, smooth, product = work[0], work[1], amplitudes[0], amplitudes[1]
    for i in range(out.shape[0]):
        row, stop = out[i], out.shape[1]
        if only_lower:
            stop = min(stop, (i // STRIDE + 1) * STRIDE)
        _distances(places, PRODUCT, i, others, stop, blocks)
        for k in range(stop):
            row[k] = product * vector_exp(-blocks[k])
        if smooth == 0:  # The product stands alone.
            continue
        _distances(places, SMOOTH, i, others, stop, squares)
        for k in range(stop):
            r = np.sqrt(FIVE * squares[k])
            row[k] += smooth * (ONE + r + THIRD * r * r) * vector_exp(-r)
        for j in range(places.shape[1]):
            place, to, amplitude = places[2, j, i], others[2, j], amplitudes[2 + j]
            for k in range(stop):
                row[k] += amplitude / (ONE + (place - to[k]) * (place - to[k]))


@bare_kernel
def add_gradient(
    places: np.ndarray,
    amplitudes: np.ndarray,
    by_unit: np.ndarray,
    work: np.ndarray,
    by_place: np.ndarray,
    by_amplitude: np.ndarray,
) -> None:
    """Add the gradient of the sum of `by_unit` times the units among the rows. It is 0 above its diagonal."""
    by_square, by_block = work[0], work[1]
    for i in range(len(by_unit)):
        row, stop = by_unit[i], min(len(by_unit), (i // STRIDE + 1) * STRIDE)
        _distances(places, SMOOTH, i, places, stop, by_square)
        _distances(places, PRODUCT, i, places, stop, by_block)
        smooth = product = ZERO
        for k in range(stop):
            r = np.sqrt(FIVE * by_square[k])
            decay, by_block[k] = row[k] * vector_exp(-r), row[k] * vector_exp(-by_block[k])
            smooth += (ONE + r + THIRD * r * r) * decay
            product += by_block[k]
            by_square[k] = (ONE + r) * decay
        by_amplitude[0] += smooth
        by_amplitude[1] += product
        for j in range(places.shape[1]):
            to, by, factor, total = places[0, j], by_place[0, j], FIVE * THIRD * amplitudes[0], ZERO
            place = to[i]
            for k in range(stop):
                pull = factor * by_square[k] * (place - to[k])
                by[k] += pull
                total += pull
            by[i] -= total

            to, by, factor, total = places[1, j], by_place[1, j], amplitudes[1], ZERO
            place = to[i]
            for k in range(stop):
                pull = by_block[k] * (factor if place > to[k] else -factor if place < to[k] else ZERO)
                by[k] += pull
                total += pull
            by[i] -= total

            to, by, factor, total = places[2, j], by_place[2, j], (ONE + ONE) * amplitudes[2 + j], ZERO
            place, summed = to[i], ZERO
            for k in range(stop):
                bell = ONE / (ONE + (place - to[k]) * (place - to[k]))
                pull = factor * row[k] * bell * bell * (place - to[k])
                by[k] += pull
                total += pull
                summed += row[k] * bell
            by[i] -= total
            by_amplitude[2 + j] += summed
