"""The output layer over radial units, penalised as in kernel ridge regression, and its held-out outputs.

Targets are centred. A constant 1 beside the units is the bias. Where every row is a centre, one Cholesky
factor gives what refitting without each row, without each group, or on each row's past would give.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack, solve_triangular

from granubench.models.granular.auto.rows import Examples


def _factor(units: np.ndarray, ridges: np.ndarray) -> np.ndarray:
    system = units + 1
    system[np.diag_indices_from(system)] += ridges
    factor, failed = lapack.dpotrf(system.T, lower=True, overwrite_a=True)
    # With rows that are all but copies, rounding can outweigh a tiny ridge.
    return _factor(units, np.maximum(10 * ridges, 1e-9)) if failed and ridges.min() < 1 else factor


def weights_at_rows(units: np.ndarray, rows: Examples, ridge: float) -> np.ndarray:
    """The weights, given each row's unit at each row. The bias is their sum."""
    return cho_solve((_factor(units, ridge / rows.counts), True), rows.targets, check_finite=False)


def held_out_errors(units: np.ndarray, rows: Examples, folds: list[np.ndarray], ridge: float) -> np.ndarray:
    """Each row's target less the output of a fit that has not seen it."""
    factor = _factor(units, ridge / rows.counts)
    if rows.horizon:
        # A target is the sum of its own and earlier rows' innovations. The last few were not yet known.
        innovations = solve_triangular(factor, rows.targets, lower=True, check_finite=False)
        return np.triu(factor, 1 - rows.horizon) @ innovations
    inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    weights = inverse.T @ (inverse @ rows.targets)
    if not folds:
        return weights / np.einsum("ij,ij->j", inverse, inverse)[:, None]  # Allen (1974)
    errors = np.empty_like(weights)
    for held in folds:
        block = inverse[:, held]
        errors[held] = np.linalg.solve(block.T @ block, weights[held])
    return errors


def weights_at_centers(
    blocks: Iterable[tuple[slice, np.ndarray]], among_centers: np.ndarray, rows: Examples, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the bias with fewer centres than rows, in one pass over the blocks of units."""
    # Without their large common part the units' products keep more digits.
    origin, total = among_centers.mean(axis=0), rows.counts.sum()
    gram, mean = np.zeros(among_centers.shape, order="F"), np.zeros(len(origin))
    cross = np.zeros((len(origin), rows.targets.shape[1]))
    for block, units in blocks:
        root = np.sqrt(rows.counts[block])
        units -= origin
        units *= root[:, None]
        gram = blas.dsyrk(1.0, units.T, 1.0, gram, overwrite_c=True)
        mean += root @ units / total
        cross += units.T @ (root[:, None] * rows.targets[block])
    gram[np.diag_indices_from(gram)] += 1e-13 * np.trace(gram) + 1e-10 * ridge
    gram += ridge * among_centers - total * np.outer(mean, mean)
    weights = cho_solve((cholesky(gram, overwrite_a=True, check_finite=False), False), cross)
    return weights, -(origin + mean) @ weights
