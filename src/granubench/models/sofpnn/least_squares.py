"""Compiled ridge fits of many small models to the columns of one table, in blocks of rows (Step 6)."""

import math
from typing import NamedTuple

import numpy as np

from granubench.core.compiled import TILE, TILE_ROWS, add_tile, bare_kernel, inline
from granubench.core.lanes import (
    LANES,
    add_product,
    aligned_zeros,
    item,
    load,
    padded,
    store,
    times,
    zeros,
)


class Designs(NamedTuple):
    """How each model's design matrix is made from a table of shape (sources, rows), padded by `LANES` rows.

    Column 0 holds ones. The model's own columns follow, and then its targets. A step sets one column to
    an earlier one × (a source − a shift).
    """

    steps: np.ndarray  # (models, steps, 3): the column, the earlier column and the source
    shifts: np.ndarray  # (models, steps)
    sizes: np.ndarray  # (models, 2): how many steps and own columns each has
    priors: np.ndarray  # (models, targets, own columns): the coefficients to which the ridge draws

    def room(self) -> np.ndarray:
        return aligned_zeros(1 + padded(sum(self.priors.shape[1:])), TILE_ROWS)


def fit(designs: Designs, table: np.ndarray, n_rows: int, ridge: float, shrinkage: float) -> np.ndarray:
    """Coefficients from the first `n_rows`, shaped as the priors.

    A model's ridge grows by `shrinkage` times the variance that it leaves unexplained.
    """
    coefficients, design = designs.priors.copy(), designs.room()
    system, factor = aligned_zeros(2, len(design) - 1, len(design) - 1)
    _fit(*designs[:3], table, n_rows, ridge, shrinkage, design, system, factor, coefficients)
    return coefficients


def squared_errors(
    designs: Designs,
    coefficients: np.ndarray,
    table: np.ndarray,
    rows: range,
    bounds: np.ndarray,
    outputs: np.ndarray | None = None,
) -> np.ndarray:
    """Each model's squared errors, summed over `rows` and targets, with its outputs held within `bounds`.

    Those are also written to `outputs`, of shape (targets, models, all rows).
    """
    errors, outputs = np.zeros(len(coefficients)), np.empty((0, 0, 0)) if outputs is None else outputs
    _score(*designs[:3], table, rows.start, rows.stop, coefficients, bounds, designs.room(), outputs, errors)
    return np.where(np.isnan(errors), np.inf, errors)


@inline
def _fill(
    design: np.ndarray,
    steps: np.ndarray,
    shifts: np.ndarray,
    model: int,
    n_steps: int,
    table: np.ndarray,
    start: int,
    stop: int,
) -> int:
    """The design matrix of the block from `start`, and its rows. Zeros fill up its last lanes."""
    length = TILE_ROWS if start + TILE_ROWS < stop else stop - start
    for r in range(TILE_ROWS):
        design[0, r] = 1.0 if r < length else 0.0
    for s in range(n_steps):
        column, earlier = item(steps, (model, s, 0)), item(steps, (model, s, 1))
        source, shift = item(steps, (model, s, 2)), item(shifts, (model, s))
        for r in range(0, length, LANES):
            shifted = add_product(-shift, 1.0, load(table, (source, start + r)))
            store(design, (column, r), times(load(design, (earlier, r)), shifted))
    return length


@bare_kernel
def _fit(
    steps: np.ndarray,
    shifts: np.ndarray,
    sizes: np.ndarray,
    table: np.ndarray,
    n_rows: int,
    least_ridge: float,
    shrinkage: float,
    design: np.ndarray,
    system: np.ndarray,
    factor: np.ndarray,
    coefficients: np.ndarray,
) -> None:
    """`coefficients` start as the priors. `system` is the upper triangle of the columns' products."""
    n_targets = coefficients.shape[1]
    for model in range(len(sizes)):
        n = sizes[model, 1]
        width = n + n_targets
        for i in range(width):
            for j in range(0, width, LANES):
                store(system, (i, j), zeros())
        for start in range(0, n_rows, TILE_ROWS):
            length = _fill(design, steps, shifts, model, sizes[model, 0], table, start, n_rows)
            for i in range(0, width, TILE):
                for j in range(i, width, TILE):
                    add_tile(system, i, j, design, 1 + i, design, 1 + j, length)
        # With shrinkage, a first Cholesky factor serves only to find the unexplained variance.
        ridge = least_ridge
        for is_last in range(0 if shrinkage > 0 else 1, 2):
            residual = 0.0
            for t in range(n_targets):
                residual += item(system, (n + t, n + t))
            for v in range(n):
                pivot = item(system, (v, v))
                least = 1e-13 * pivot
                for u in range(v // LANES * LANES, width, LANES):
                    earlier = zeros()
                    for k in range(v):
                        earlier = add_product(earlier, item(factor, (k, v)), load(factor, (k, u)))
                    store(factor, (v, u), add_product(load(system, (v, u)), -1.0, earlier))
                # Rounding may take a pivot of collinear columns below the ridge, its true least value.
                pivot = item(factor, (v, v))
                inverse = 1 / math.sqrt((least if pivot < least else pivot) + ridge)
                for t in range(n_targets):
                    factor[v, n + t] += is_last * ridge * item(coefficients, (model, t, v))
                    residual -= (inverse * item(factor, (v, n + t))) ** 2
                for u in range(v // LANES * LANES, width, LANES):
                    store(factor, (v, u), times(inverse, load(factor, (v, u))))
                factor[v, v] = inverse
            if residual > 0:
                ridge += shrinkage * residual / (n_targets * (n_rows - n if n_rows > n else 1))
        for t in range(n_targets):
            for v in range(n - 1, -1, -1):
                rest = item(factor, (v, n + t))
                for k in range(v + 1, n):
                    rest -= item(factor, (v, k)) * item(coefficients, (model, t, k))
                coefficients[model, t, v] = rest * item(factor, (v, v))


@bare_kernel
def _score(
    steps: np.ndarray,
    shifts: np.ndarray,
    sizes: np.ndarray,
    table: np.ndarray,
    first: int,
    stop: int,
    coefficients: np.ndarray,
    bounds: np.ndarray,
    design: np.ndarray,
    outputs: np.ndarray,
    errors: np.ndarray,
) -> None:
    for model in range(len(sizes)):
        n = sizes[model, 1]
        for start in range(first, stop, TILE_ROWS):
            length = _fill(design, steps, shifts, model, sizes[model, 0], table, start, stop)
            for t in range(len(bounds)):
                # The column of ones has served, and now holds the output.
                for r in range(0, length, LANES):
                    output = zeros()
                    for c in range(n):
                        output = add_product(
                            output, item(coefficients, (model, t, c)), load(design, (1 + c, r))
                        )
                    store(design, (0, r), output)
                low, high, error = item(bounds, (t, 0)), item(bounds, (t, 1)), 0.0
                for r in range(length):
                    held = item(design, (0, r))
                    held = low if held < low else high if held > high else held
                    miss = held - item(design, (1 + n + t, r))
                    error += miss * miss
                    if len(outputs):
                        outputs[t, model, start + r] = held
                errors[model] += error
