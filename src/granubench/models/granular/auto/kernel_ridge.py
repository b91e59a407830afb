"""The output layer over `auto`'s units, penalised as in kernel ridge regression, and its held-out outputs.

Targets are centred. A constant 1 beside the units is the bias. Where every row is a centre, one Cholesky
factor gives what refitting without each row, without each group, or on each row's past would give.
"""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import blas, cho_solve, get_blas_funcs, get_lapack_funcs, lapack, solve_triangular

from granubench.models.granular.auto.rows import Examples

# What is added to a Gram matrix's diagonal to outweigh its rounding errors, as a share of its trace.
ROUNDING = {"float64": 1e-13, "float32": 1e-9}


def factorised(units: np.ndarray, ridges: np.ndarray) -> np.ndarray:
    """The upper Cholesky factor of the units with the bias and the ridges. It reads their lower triangle."""
    system = units + 1
    system[np.diag_indices_from(system)] += ridges
    factor, failed = get_lapack_funcs("potrf", (system,))(system.T, overwrite_a=True)
    # With rows that are all but copies, rounding can outweigh a tiny ridge.
    if failed and (least := ridges.min()) < units[0, 0]:
        return factorised(units, np.maximum(ridges, max(10 * least, 1e-9)))
    return factor


def weights_at_rows(units: np.ndarray, rows: Examples, ridge: float) -> np.ndarray:
    """The weights, given each row's unit at each row. The bias is their sum."""
    return cho_solve((factorised(units, ridge / rows.counts), False), rows.targets, check_finite=False)


def held_out_errors(units: np.ndarray, rows: Examples, folds: list[np.ndarray], ridge: float) -> np.ndarray:
    """Each row's target less the output of a fit that has not seen it."""
    factor = factorised(units, ridge / rows.counts).T
    if rows.horizon:
        # A target is the sum of its own and earlier rows' innovations. The last few were not yet known.
        innovations = solve_triangular(factor, rows.targets, lower=True, check_finite=False)
        return np.triu(factor, 1 - rows.horizon) @ innovations
    inverse = lapack.dtrtri(factor.T, overwrite_c=True)[0].T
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
    """The weights and the bias with fewer centres than rows, in one pass over the blocks of units.

    A block's products are taken in its own precision, and are summed in double.
    """
    # Without their large common part the units' products keep more digits.
    origin, total = among_centers.mean(axis=0), rows.counts.sum()
    gram, mean = np.zeros(among_centers.shape, order="F"), np.zeros(len(origin))
    cross = np.zeros((len(origin), rows.targets.shape[1]))
    for block, units in blocks:
        root = np.sqrt(rows.counts[block]).astype(units.dtype)
        units -= origin.astype(units.dtype)
        units *= root[:, None]
        gram += get_blas_funcs("syrk", (units,))(1.0, units.T)
        mean += root @ units / total
        cross += units.T @ (root[:, None] * rows.targets[block]).astype(units.dtype)
    rounding = ROUNDING[units.dtype.name] * np.trace(gram) + 1e-10 * ridge
    gram += ridge * among_centers.T
    gram = blas.dsyr(-total, mean, a=gram, overwrite_a=True)
    for growth in 10.0 ** np.arange(8):
        system = gram.copy(order="F")
        system[np.diag_indices_from(system)] += growth * rounding
        factor, failed = lapack.dpotrf(system, overwrite_a=True, clean=False)
        if not failed:
            break
    weights = cho_solve((factor, False), cross, check_finite=False)
    return weights, -(origin + mean) @ weights
