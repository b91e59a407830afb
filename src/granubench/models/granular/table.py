"""The fast path: the hidden layer's moments for any widths, at a cost that does not depend on the rows.

With its centre fixed, a unit's output is a smooth function of one number, its log width. So it is a
weighted sum of its outputs at the nearest nodes of a grid of log widths, and its covariance with
another unit is the same weighted sum of covariances between nodes. Those are computed once.
"""

import numpy as np
from scipy.linalg.blas import dsyr, dsyrk

from granubench.core.compiled import bare_kernel
from granubench.core.lanes import (
    LANES,
    add_product,
    aligned_zeros,
    item,
    load,
    store,
    times,
    total,
    unpacked,
    zeros,
)
from granubench.models.granular.direct import DirectLayer

# The nodes that each interpolation uses. A pair of units costs STENCIL² multiply-adds on any grid.
STENCIL = LANES
# The Lagrange polynomial of each node of a stencil, in powers of the position within its middle interval.
_LAGRANGE = np.linalg.inv(np.vander(np.arange(STENCIL) - (STENCIL - 1) / 2, increasing=True))
_LAGRANGE_SLOPE = np.roll(_LAGRANGE * np.arange(STENCIL)[:, None], -1, axis=0)
# The rows that are mirrored at a time.
_STRIP = 64


def n_nodes(intervals: int) -> int:
    return intervals + STENCIL - 1


def node_widths(log_range: tuple[float, float], intervals: int, n_granules: int) -> np.ndarray:
    """The width at each node, for every granule. The grid reaches half a stencil beyond the range."""
    nodes, (low, high) = (np.arange(n_nodes(intervals)) - (STENCIL // 2 - 1)) / intervals, log_range
    return np.repeat(np.exp(low + (high - low) * nodes)[:, None], n_granules, axis=1)


def stencils(positions: np.ndarray, intervals: int, differentiate: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each position, its nearest nodes and their weights in the interpolant or in its derivative."""
    first = np.minimum((positions * intervals).astype(int), intervals - 1)
    offsets = positions * intervals - first - 0.5
    powers = np.vander(offsets.ravel(), STENCIL, increasing=True).reshape(*offsets.shape, STENCIL)
    return first[..., None] + np.arange(STENCIL), powers @ (
        _LAGRANGE_SLOPE * intervals if differentiate else _LAGRANGE
    )


class WidthTable:
    """Covariances between all units at all nodes. Widths are given as positions from 0 to 1."""

    def __init__(
        self, layer: DirectLayer, centers: np.ndarray, log_range: tuple[float, float], intervals: int
    ) -> None:
        self.intervals = intervals
        widths = node_widths(log_range, intervals, len(centers))
        size = layer.n_units * len(widths)
        gram, cross = np.zeros((size, size), order="F"), np.zeros((size, layer.targets.shape[1]))
        mean = np.zeros(size)
        for block, targets in enumerate(layer.targets):
            outputs = layer.outputs(block, centers[None], widths).transpose(1, 0, 2)
            if block == 0:
                origin = outputs.mean(axis=2, keepdims=True)
            columns = np.subtract(outputs, origin, order="C").reshape(size, -1)
            mean += columns.sum(axis=1) / layer.n_rows
            cross += columns @ targets[:, : columns.shape[1]].T / layer.n_rows
            dsyrk(1 / layer.n_rows, columns.T, beta=1.0, c=gram, trans=True, overwrite_c=True)
        dsyr(-1.0, mean, a=gram, overwrite_a=True)
        self.gram, self.cross = gram.T, np.ascontiguousarray(cross.T)
        for start in range(0, size, _STRIP):
            stop = start + _STRIP
            self.gram[start:stop, start:stop] += np.triu(gram[start:stop, start:stop], 1)
            self.gram[start:stop, stop:] = gram[start:stop, stop:]
        self.granule_of_unit = np.arange(layer.n_units) // layer.units_per_granule
        self._make_room(1)

    def _make_room(self, n_candidates: int) -> None:
        n_units = len(self.granule_of_unit)
        self._first = np.empty((n_candidates, n_units), np.intp)
        self._weights = aligned_zeros(n_candidates, 2, n_units, STENCIL)
        self._moments = (
            np.empty((n_candidates, n_units, n_units)),
            np.empty((n_candidates, n_units, len(self.cross))),
        )

    def moments(self, positions: np.ndarray, differentiate: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate, the covariances of the units with each other and with the targets.

        The next call overwrites them.
        """
        if len(positions) != len(self._first):
            self._make_room(len(positions))
        grams, crosses = self._moments
        _interpolate(
            self.gram,
            self.cross,
            self.granule_of_unit,
            self.intervals,
            positions,
            differentiate,
            self._first,
            self._weights,
            grams,
            crosses,
        )
        return grams, crosses

    upper_moments = moments

    def slopes(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same covariances for the units' derivatives by position, for one candidate."""
        grams, crosses = self.moments(position[None], differentiate=True)
        return grams[0] * self.intervals, crosses[0] * self.intervals


@bare_kernel
def _interpolate(
    gram: np.ndarray,
    cross: np.ndarray,
    granule_of_unit: np.ndarray,
    intervals: int,
    positions: np.ndarray,
    differentiate: bool,
    first: np.ndarray,
    weights: np.ndarray,
    grams: np.ndarray,
    crosses: np.ndarray,
) -> None:
    """`first` and `weights` are room for each unit's first node, and its stencil's weights and slopes."""
    n_candidates, n_units, n_targets = crosses.shape
    left = 1 if differentiate else 0
    for p in range(n_candidates):
        for u in range(n_units):
            place = positions[p, granule_of_unit[u]] * intervals
            interval = int(place) if place < intervals else intervals - 1
            first[p, u] = u * (intervals + STENCIL - 1) + interval
            offset, value, slope = place - interval - 0.5, zeros(), zeros()
            for power in range(STENCIL - 1, -1, -1):
                slope = add_product(value, offset, slope)
                value = add_product(load(_LAGRANGE, (power, 0)), offset, value)
            store(weights, (p, 0, u, 0), value)
            store(weights, (p, 1, u, 0), slope)
    # Candidates that are alike read the same entries, and so find them in the CPU's nearest cache.
    for u in range(n_units):
        for p in range(n_candidates):
            row, own = first[p, u], load(weights, (p, left, u, 0))
            for t in range(n_targets):
                crosses[p, u, t] = total(times(own, load(cross, (t, row))))
            # Held in registers for the whole row.
            w0, w1, w2, w3, w4, w5, w6, w7 = unpacked(own)
            for v in range(0 if differentiate else u, n_units):
                column = item(first, (p, v))
                even, odd = times(w0, load(gram, (row, column))), times(w1, load(gram, (row + 1, column)))
                even = add_product(even, w2, load(gram, (row + 2, column)))
                odd = add_product(odd, w3, load(gram, (row + 3, column)))
                even = add_product(even, w4, load(gram, (row + 4, column)))
                odd = add_product(odd, w5, load(gram, (row + 5, column)))
                even = add_product(even, w6, load(gram, (row + 6, column)))
                odd = add_product(odd, w7, load(gram, (row + 7, column)))
                covariance = total(times(add_product(even, 1.0, odd), load(weights, (p, 0, v, 0))))
                grams[p, u, np.uintp(v)] = covariance
                if not differentiate:
                    grams[p, np.uintp(v), u] = covariance
