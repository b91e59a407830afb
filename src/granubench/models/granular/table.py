"""The fast path: the hidden layer's moments for any widths, at a cost that does not depend on the rows.

With its centre fixed, a unit's output is a smooth function of one number, its log width. So it is a
weighted sum of its outputs at the nearest nodes of a grid of log widths, and its covariance with
another unit is the same weighted sum of covariances between nodes. Those are computed once.
"""

import numpy as np
from scipy.linalg.blas import dsyr, dsyrk

from granubench.core.compiled import inline, kernel
from granubench.models.granular.direct import DirectLayer

# The nodes that each interpolation uses. A pair of units costs STENCIL² multiply-adds on any grid.
STENCIL = 8
# The Lagrange polynomial of each node of a stencil, in powers of the position within its middle interval.
_LAGRANGE = np.linalg.inv(np.vander(np.arange(STENCIL) - (STENCIL - 1) / 2, increasing=True))
_LAGRANGE_SLOPE = np.roll(_LAGRANGE * np.arange(STENCIL)[:, None], -1, axis=0)


def n_nodes(intervals: int) -> int:
    return intervals + STENCIL - 1


class WidthTable:
    """Covariances between all units at all nodes. Widths are given as positions from 0 to 1."""

    def __init__(
        self, layer: DirectLayer, centers: np.ndarray, log_range: tuple[float, float], intervals: int
    ) -> None:
        self.intervals = intervals
        nodes = (np.arange(n_nodes(intervals)) - (STENCIL // 2 - 1)) / intervals
        low, high = log_range
        widths = np.repeat(np.exp(low + (high - low) * nodes)[:, None], len(centers), axis=1)
        size = layer.n_units * len(nodes)
        gram, cross = np.zeros((size, size), order="F"), np.zeros((size, layer.targets.shape[1]))
        mean = np.zeros(size)
        for block, targets in enumerate(layer.targets):
            outputs = layer.outputs(block, centers, widths).transpose(1, 0, 2)
            if block == 0:
                origin = outputs.mean(axis=2, keepdims=True)
            columns = np.subtract(outputs, origin, order="C").reshape(size, -1)
            mean += columns.sum(axis=1) / layer.n_rows
            cross += columns @ targets[:, : columns.shape[1]].T / layer.n_rows
            dsyrk(1 / layer.n_rows, columns.T, beta=1.0, c=gram, trans=True, overwrite_c=True)
        dsyr(-1.0, mean, a=gram, overwrite_a=True)
        self.gram, self.cross = gram.T, cross
        _mirror_lower_triangle(self.gram)
        self.granule_of_unit = np.arange(layer.n_units) // layer.units_per_granule

    def moments(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate, the covariances of the units with each other and with the targets."""
        return _interpolate(self.gram, self.cross, self.granule_of_unit, self.intervals, positions, False)

    def slopes(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same covariances for the units' derivatives by position, for one candidate."""
        table = (self.gram, self.cross, self.granule_of_unit, self.intervals)
        grams, crosses = _interpolate(*table, position[None], True)
        return grams[0] * self.intervals, crosses[0] * self.intervals


@kernel
def _mirror_lower_triangle(matrix: np.ndarray) -> None:
    for row in range(len(matrix)):
        for column in range(row):
            matrix[column, row] = matrix[row, column]


@inline
def _polynomials(coefficients: np.ndarray, offset: float, out: np.ndarray, u: int) -> None:
    for a in range(STENCIL):
        value = 0.0
        for power in range(STENCIL - 1, -1, -1):
            value = value * offset + coefficients[power, a]
        out[u, a] = value


@kernel
def _interpolate(
    gram: np.ndarray,
    cross: np.ndarray,
    granule_of_unit: np.ndarray,
    intervals: int,
    positions: np.ndarray,
    differentiate: bool,
) -> tuple[np.ndarray, np.ndarray]:
    n_units, n_targets = len(granule_of_unit), cross.shape[1]
    grams = np.empty((len(positions), n_units, n_units))
    crosses = np.zeros((len(positions), n_units, n_targets))
    # Unsigned indices spare the inner loops a test for negative ones.
    first = np.empty(n_units, dtype=np.uint64)
    left, right = np.empty((n_units, STENCIL)), np.empty((n_units, STENCIL))
    for p in range(len(positions)):
        for u in range(n_units):
            place = positions[p, granule_of_unit[u]] * intervals
            interval = min(int(place), intervals - 1)
            first[u] = u * (intervals + STENCIL - 1) + interval
            _polynomials(_LAGRANGE, place - interval - 0.5, right, u)
            _polynomials(_LAGRANGE_SLOPE if differentiate else _LAGRANGE, place - interval - 0.5, left, u)
        for u in range(n_units):
            for a in range(STENCIL):
                for t in range(n_targets):
                    crosses[p, u, t] += left[u, a] * cross[first[u] + np.uint64(a), t]
            for v in range(n_units if differentiate else u + 1):
                total = 0.0
                for a in range(STENCIL):
                    along = 0.0
                    for b in range(STENCIL):
                        along += gram[first[u] + np.uint64(a), first[v] + np.uint64(b)] * right[v, b]
                    total += left[u, a] * along
                grams[p, u, v] = total
                if not differentiate:
                    grams[p, v, u] = total
    return grams, crosses
