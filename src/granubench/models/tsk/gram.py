"""The matrix of the normal equations, which takes most of a fit's time.

Its entry for rules r, s and terms i, j sums w_r w_s t_i t_j over the rows. Many entries are equal: r and s
can swap, and so can i and j. In a grid, r and s can also swap their sets on any one feature.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from granubench.core.compiled import TILE, TILE_ROWS
from granubench.core.lanes import aligned_zeros
from granubench.models.tsk.kernels import add_pair_sums, fill_matrix, fill_products
from granubench.models.tsk.premises import grid_cells

BLOCK_ROWS = 1024
# With more pairs than this for each coefficient, making their products costs more than it saves.
MOST_PAIRS = 6


def gram(strengths: np.ndarray, terms: np.ndarray, grid: tuple[int, ...] | None) -> np.ndarray:
    """`grid` is the sets and the features of a grid of rules, or None."""
    n_rules, n_terms = len(strengths), len(terms)
    (n_sets, n_features), size = grid or (n_rules, 1), n_rules * n_terms
    if (n_sets * (n_sets + 1) // 2) ** n_features + n_terms * (n_terms + 1) // 2 > MOST_PAIRS * size:
        factors = np.divmod(np.arange(size), n_terms)
        designs = (_products(w, t, *factors) for w, t in _blocks(strengths, terms))
        return sum((design @ design.T for design in designs), np.zeros((size, size)))
    (rule_numbers, rule_pairs), (term_numbers, term_pairs) = _pairs(n_sets, n_features), _pairs(n_terms, 1)
    sums = np.zeros([-(-pairs.shape[1] // TILE) * TILE for pairs in (term_pairs, rule_pairs)])
    room = aligned_zeros(TILE + sums.shape[1], TILE_ROWS)
    terms, strengths = np.ascontiguousarray(terms), np.ascontiguousarray(strengths)
    add_pair_sums(terms, term_pairs, strengths, rule_pairs, room[:TILE], room[TILE:], sums)
    matrix = np.empty((n_rules, n_terms, n_rules, n_terms))
    fill_matrix(sums, rule_numbers, term_numbers, matrix)
    return matrix.reshape(size, size)


def _blocks(*arrays: np.ndarray) -> Iterator[list[np.ndarray]]:
    for start in range(0, arrays[0].shape[1], BLOCK_ROWS):
        yield [np.ascontiguousarray(values[:, start : start + BLOCK_ROWS]) for values in arrays]


def _products(left: np.ndarray, right: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    fill_products(left, right, i, j, products := np.empty((len(i), left.shape[1])))
    return products


@cache
def _pairs(n_sets: int, n_features: int) -> tuple[np.ndarray, np.ndarray]:
    """A number for each two cells of a grid, equal if their products are, and two cells for each number."""
    cells = grid_cells(n_sets, n_features)
    codes = np.zeros((len(cells), len(cells)), dtype=np.int64)
    for sets in cells.T:
        codes = (codes * n_sets + np.minimum.outer(sets, sets)) * n_sets + np.maximum.outer(sets, sets)
    _, first, numbers = np.unique(codes, return_index=True, return_inverse=True)
    return numbers.reshape(codes.shape), np.array(np.divmod(first, len(cells)))
