"""The loops of an epoch that NumPy would take in many passes. Every array is C-ordered, with rows last.

Logarithms, exponentials and large matrix products stay with NumPy, which vectorises them better.
"""

import numpy as np

from granubench.core.compiled import TILE, TILE_ROWS, add_tile, bare_kernel, inline, kernel
from granubench.core.lanes import LANES

# Strengths stop at e^-100 of the strongest, so that their products are never slow subnormal numbers.
LEAST_LOG = -100.0


@kernel
def relate_logs(logs: np.ndarray, largest: np.ndarray, power: float) -> None:
    """In place, the logarithm of (strength / the row's largest)^power."""
    for r in range(len(logs)):
        for n in range(len(largest)):
            value = (logs[r, n] - largest[n]) * power
            logs[r, n] = value if value > LEAST_LOG else LEAST_LOG


@kernel
def fill_products(left: np.ndarray, right: np.ndarray, i: np.ndarray, j: np.ndarray, out: np.ndarray) -> None:
    """out = left[i] * right[j]."""
    for k in range(len(out)):
        first, second, product = left[i[k]], right[j[k]], out[k]
        for n in range(len(product)):
            product[n] = first[n] * second[n]


@kernel
def add_pulls(
    conclusions: np.ndarray, strengths: np.ndarray, wanted: np.ndarray, errors: np.ndarray, by_log: np.ndarray
) -> None:
    """For one output, add its errors, and their half squares' gradient by each unnormalised log strength."""
    for r in range(len(strengths)):
        for n in range(len(errors)):
            errors[n] += strengths[r, n] * (conclusions[r, n] - wanted[n])
    for r in range(len(strengths)):
        for n in range(len(errors)):
            by_log[r, n] += errors[n] * strengths[r, n] * (conclusions[r, n] - wanted[n] - errors[n])


@kernel
def fill_bell_sums(
    by_log: np.ndarray, offsets: np.ndarray, log_squares: np.ndarray, powers: np.ndarray, sums: np.ndarray
) -> None:
    """The sums over rows in a bell's derivatives by its centre, its width and its slope."""
    for s in range(powers.shape[0]):
        for f in range(powers.shape[1]):
            by_center = by_width = by_slope = 0.0
            for n in range(powers.shape[2]):
                offset, power = offsets[s, f, n], powers[s, f, n]
                pull = by_log[s, f, n] * power / (1 + power)
                by_center += pull * offset / (offset * offset + 1e-100)
                by_width += pull
                by_slope -= pull * log_squares[s, f, n]
            sums[0, s, f], sums[1, s, f], sums[2, s, f] = by_center, by_width, by_slope


@kernel
def fill_matrix(sums: np.ndarray, rule_pairs: np.ndarray, term_pairs: np.ndarray, out: np.ndarray) -> None:
    """out[r, i, s, j] = sums[term_pairs[i, j], rule_pairs[r, s]]."""
    for r in range(len(rule_pairs)):
        for i in range(len(term_pairs)):
            for s in range(len(rule_pairs)):
                for j in range(len(term_pairs)):
                    out[r, i, s, j] = sums[term_pairs[i, j], rule_pairs[r, s]]


@kernel
def fill_offsets(sets: np.ndarray, inputs: np.ndarray, offsets: np.ndarray, squares: np.ndarray) -> None:
    """(x - c) / w for each set, feature and row, and its square, which is never quite 0."""
    for s in range(offsets.shape[0]):
        for f in range(offsets.shape[1]):
            center, inverse = sets[0, s, f], 1 / sets[1, s, f]
            for n in range(offsets.shape[2]):
                offset = (inputs[f, n] - center) * inverse
                offsets[s, f, n], squares[s, f, n] = offset, offset * offset + 1e-100


@kernel
def fill_grid(powers: np.ndarray, totals: np.ndarray, shares: np.ndarray, strengths: np.ndarray) -> None:
    """Normalised products of the bells 1 / (1 + power). A grid can be normalised one feature at a time."""
    n_sets, n_features, n_rows = powers.shape
    made = 1
    for n in range(n_rows):
        strengths[0, n] = 1.0
    for f in range(n_features - 1, -1, -1):
        for n in range(n_rows):
            totals[n] = 0.0
        for s in range(n_sets):
            for n in range(n_rows):
                totals[n] += 1 / (1 + powers[s, f, n])
        # The first set comes last, since it overwrites the products so far.
        for s in range(n_sets - 1, -1, -1):
            for n in range(n_rows):
                shares[n] = 1 / ((1 + powers[s, f, n]) * totals[n])
            for r in range(made):
                source, product = strengths[r], strengths[s * made + r]
                if s:
                    for n in range(n_rows):
                        product[n] = source[n] * shares[n]
                else:
                    for n in range(n_rows):
                        source[n] *= shares[n]
        made *= n_sets


@inline
def _fill_pairs(
    out: np.ndarray, values: np.ndarray, pairs: np.ndarray, first: int, start: int, length: int
) -> None:
    """One block of the products of the pairs from `first` on. Zeros fill up its last lanes."""
    for k in range(min(len(out), pairs.shape[1] - first)):
        one, other = values[pairs[0, first + k], start:], values[pairs[1, first + k], start:]
        for n in range(length):
            out[k, n] = one[n] * other[n]
        for n in range(length, length + -length % LANES):
            out[k, n] = 0.0


@bare_kernel
def add_pair_sums(
    terms: np.ndarray,
    term_pairs: np.ndarray,
    strengths: np.ndarray,
    rule_pairs: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Sum the product of each pair of terms and each pair of rules over the rows.

    `left` is room for one block of a tile of the first, and `right` for one block of all the second.
    """
    for start in range(0, terms.shape[1], TILE_ROWS):
        length = min(TILE_ROWS, terms.shape[1] - start)
        _fill_pairs(right, strengths, rule_pairs, 0, start, length)
        for i in range(0, len(sums), TILE):
            _fill_pairs(left, terms, term_pairs, i, start, length)
            for j in range(0, len(right), TILE):
                add_tile(sums, i, j, left, 0, right, j, length)
