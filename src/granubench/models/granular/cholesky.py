"""The solved loss of `loss.py` for many units, by a Cholesky factor in blocks of 8 × 8.

At these sizes LAPACK's factor and triangular solve reach a quarter of the CPU's speed.
"""

import math

import numpy as np

from granubench.core.compiled import bare_kernel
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
    factor = aligned_zeros((height + padded(n_targets)) // LANES, height, LANES)
    _explained(grams, crosses, ridge, guard, factor, np.empty(height), traces)
    return traces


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
            for c in range(v // LANES, n_bands):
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
        squares = zeros()
        for group in range(0, n_bands, _GROUP):
            end = group + _GROUP if group + _GROUP < n_bands else n_bands
            for r in range(end if end < own_bands else own_bands):
                top = r * LANES
                for c in range(group if group > r else r, end):
                    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = zeros()
                    for k in range(top):
                        row = load(factor, (c, k, 0))
                        s0 = add_product(s0, row, item(factor, (r, k, 0)))
                        s1 = add_product(s1, row, item(factor, (r, k, 1)))
                        s2 = add_product(s2, row, item(factor, (r, k, 2)))
                        s3 = add_product(s3, row, item(factor, (r, k, 3)))
                        s4 = add_product(s4, row, item(factor, (r, k, 4)))
                        s5 = add_product(s5, row, item(factor, (r, k, 5)))
                        s6 = add_product(s6, row, item(factor, (r, k, 6)))
                        s7 = add_product(s7, row, item(factor, (r, k, 7)))
                    sums = (s0, s1, s2, s3, s4, s5, s6, s7)
                    for i in range(LANES if top + LANES < n_units else n_units - top):
                        row = add_product(load(factor, (c, top + i, 0)), -1.0, sums[i])
                        for k in range(top, top + i):
                            row = add_product(row, -item(factor, (r, k, i)), load(factor, (c, k, 0)))
                        if c == r:
                            store(factor, (c, top + i, 0), row)
                            inverses[top + i] = 1 / math.sqrt(factor[c, top + i, i])
                        row = times(row, inverses[top + i])
                        store(factor, (c, top + i, 0), row)
                        if c >= own_bands:
                            squares = add_product(squares, row, row)
        traces[p] = total(squares)
