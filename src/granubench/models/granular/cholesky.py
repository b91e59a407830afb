"""The solved loss of `loss.py` for many units, by a Cholesky factor in blocks of 8 × 16.

At these sizes LAPACK's factor and triangular solve take about twice as long.
"""

import math
from typing import Any

import numpy as np

from granubench.core.compiled import bare_kernel, inline
from granubench.core.lanes import (
    LANES,
    add_product,
    aligned_zeros,
    item,
    load,
    padded,
    store,
    times,
    total,
    zeros,
)

# The bands of columns that are finished together, and so stay in the CPU's cache.
_GROUP = 8


def explained(grams: np.ndarray, crosses: np.ndarray, ridge: float, guard: float) -> np.ndarray:
    """For each candidate, the trace of Cᵀ(G + ridge·(diag G + guard))⁻¹C. It reads upper triangles alone."""
    n_candidates, n_units, n_targets = crosses.shape
    height, traces = padded(n_units), np.empty(n_candidates)
    n_bands = (height + padded(n_targets)) // LANES
    factor = aligned_zeros(n_bands + n_bands % 2, height, LANES)
    _explained(grams, crosses, ridge, guard, factor, np.empty(height), traces)
    return traces


@inline
def _add_each(sums: tuple, row: Any, factor: np.ndarray, r: int, k: int) -> tuple:
    """Add to each of eight sums `row` times one entry in row k of band r."""
    return (
        add_product(sums[0], row, item(factor, (r, k, 0))),
        add_product(sums[1], row, item(factor, (r, k, 1))),
        add_product(sums[2], row, item(factor, (r, k, 2))),
        add_product(sums[3], row, item(factor, (r, k, 3))),
        add_product(sums[4], row, item(factor, (r, k, 4))),
        add_product(sums[5], row, item(factor, (r, k, 5))),
        add_product(sums[6], row, item(factor, (r, k, 6))),
        add_product(sums[7], row, item(factor, (r, k, 7))),
    )


@bare_kernel
def _explained(
    grams: np.ndarray,
    crosses: np.ndarray,
    ridge: float,
    guard: float,
    factor: np.ndarray,
    inverses: np.ndarray,
    traces: np.ndarray,
) -> None:
    """`factor` holds [G C] in bands of columns, and becomes [U U⁻ᵀC], where G = UᵀU."""
    n_candidates, n_units, _ = crosses.shape
    n_bands, own_bands = len(factor), factor.shape[1] // LANES
    for p in range(n_candidates):
        for v in range(n_units):
            for c in range(v // (2 * LANES) * 2, n_bands):
                source, first = (
                    (grams[p], c * LANES) if c < own_bands else (crosses[p], (c - own_bands) * LANES)
                )
                if first + LANES <= source.shape[1]:
                    store(factor, (c, v, 0), load(source, (v, first)))
                else:
                    store(factor, (c, v, 0), zeros())
                    for i in range(source.shape[1] - first):
                        factor[c, v, i] = source[v, first + i]
            factor[v // LANES, v, v % LANES] += ridge * (grams[p, v, v] + guard)
        for group in range(0, n_bands, _GROUP):
            end = group + _GROUP if group + _GROUP < n_bands else n_bands
            for r in range(end if end < own_bands else own_bands):
                top = r * LANES
                # Two bands at a time, so that each entry of band r is read once for both.
                for pair in range(group if group > r else r - r % 2, end, 2):
                    left = right = (zeros(), zeros(), zeros(), zeros(), zeros(), zeros(), zeros(), zeros())
                    for k in range(top):
                        one, other = load(factor, (pair, k, 0)), load(factor, (pair + 1, k, 0))
                        left, right = (
                            _add_each(left, one, factor, r, k),
                            _add_each(right, other, factor, r, k),
                        )
                    for i in range(LANES if top + LANES < n_units else n_units - top):
                        one = add_product(load(factor, (pair, top + i, 0)), -1.0, left[i])
                        other = add_product(load(factor, (pair + 1, top + i, 0)), -1.0, right[i])
                        for k in range(top, top + i):
                            entry = -item(factor, (r, k, i))
                            one = add_product(one, entry, load(factor, (pair, k, 0)))
                            other = add_product(other, entry, load(factor, (pair + 1, k, 0)))
                        if pair <= r:
                            store(factor, (r, top + i, 0), one if pair == r else other)
                            inverses[top + i] = 1 / math.sqrt(factor[r, top + i, i])
                        one, other = times(one, inverses[top + i]), times(other, inverses[top + i])
                        store(factor, (pair, top + i, 0), one)
                        store(factor, (pair + 1, top + i, 0), other)
        squares = zeros()
        for c in range(own_bands, n_bands):
            for v in range(n_units):
                row = load(factor, (c, v, 0))
                squares = add_product(squares, row, row)
        traces[p] = total(squares)
