"""The loops of an epoch that NumPy would take in many passes. Every array is C-ordered, with rows last.

Logarithms, exponentials and matrix products stay with NumPy, which vectorises them better.
"""

import numpy as np

from granubench.core.compiled import kernel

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
