"""The table of `table.py` for many granules, whose full size would not fit in memory or in any cache.

A unit's outputs at all the nodes of the grid lie close to a space of few dimensions. So the table holds
the covariances between each unit's first principal components, and a width is a weighted sum of those.
"""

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
    prefetch,
    store,
    zeros,
)
from granubench.models.granular.direct import DirectLayer
from granubench.models.granular.readout import VARIANCE_GUARD
from granubench.models.granular.table import STENCIL, node_widths, stencils

# Reading the table takes most of the time. So only the covariances between leading components are doubles:
# the rest are small, and single precision loses nothing that matters of them.
_LEADING = 5
# The candidates that share each reading of an entry.
_TOGETHER = 5


class Components:
    """The fewest principal components of each unit that leave, on average, `lost` of its variance out.

    `scoring` (units, rank, nodes) makes them from the centred outputs at the nodes, and
    `loadings` (units, nodes, rank) goes back.
    """

    def __init__(
        self,
        layer: DirectLayer,
        centers: np.ndarray,
        log_range: tuple[float, float],
        intervals: int,
        lost: float,
    ) -> None:
        self.layer, self.centers, self.intervals = layer, centers[None], intervals
        self.widths = node_widths(log_range, intervals, len(centers))
        self.mean, covariance = self._node_moments()
        # The components are fitted to the widths within the range, standardised as the loss has them.
        inner = STENCIL // 2 - 1 + np.arange(intervals + 1)
        with_inner = covariance[:, :, inner]
        spread = np.sqrt(np.maximum(covariance[:, inner, inner], 0) + VARIANCE_GUARD)[:, :, None]
        variances, axes = np.linalg.eigh(with_inner[:, inner] / (spread * spread.transpose(0, 2, 1)))
        left_out = np.cumsum(variances.mean(axis=0)) / len(inner)
        self.rank = max(int((left_out > lost).sum()), _LEADING)
        variances, axes = (
            variances[:, None, ::-1][..., : self.rank],
            axes[..., ::-1][..., : self.rank] / spread,
        )
        self.scoring = np.zeros((layer.n_units, self.rank, len(self.widths)))
        self.scoring[:, :, inner] = axes.transpose(0, 2, 1)
        self.loadings = with_inner @ axes / np.where(variances > 1e-13, variances, np.inf)

    @property
    def table_bytes(self) -> int:
        size = padded(self.layer.n_units)
        return size * (size + LANES) // 2 * (4 * self.rank**2 + 8 * _LEADING**2)

    def on_rows(self, block: int) -> np.ndarray:
        """Shape (units padded to whole bands, rank, rows of the block)."""
        outputs = self._outputs(block)
        outputs -= self.mean[:, :, None]
        components = np.zeros((padded(len(outputs)), self.rank, outputs.shape[2]))
        np.matmul(self.scoring, outputs, out=components[: len(outputs)])
        return components

    def _outputs(self, block: int) -> np.ndarray:
        return self.layer.outputs(block, self.centers, self.widths).transpose(1, 0, 2)

    def _node_moments(self) -> tuple[np.ndarray, np.ndarray]:
        """For each unit, the means and covariances of its own outputs at the nodes."""
        layer, shape = self.layer, (self.layer.n_units, len(self.widths))
        mean, products = np.zeros(shape), np.zeros((*shape, shape[1]))
        for block in range(len(layer.targets)):
            outputs = self._outputs(block)
            if block == 0:
                origin = outputs.mean(axis=2)
            outputs -= origin[:, :, None]
            mean += outputs.sum(axis=2) / layer.n_rows
            products += outputs @ outputs.transpose(0, 2, 1) / layer.n_rows
            del outputs
        return origin + mean, products - mean[:, :, None] * mean[:, None, :]


class CompactTable:
    """Covariances between the components of all units. Widths are given as positions from 0 to 1.

    Units are taken in bands of `LANES`, and the table holds the pairs of bands on and above the diagonal.
    """

    def __init__(self, components: Components) -> None:
        layer, rank = components.layer, components.rank
        self.intervals, self.loadings = components.intervals, components.loadings
        self.granule_of_unit = np.arange(layer.n_units) // layer.units_per_granule
        n_bands, size = padded(layer.n_units) // LANES, LANES * rank
        # By pair of bands, unit of the first, component of the second's units, its own component, and lane.
        n_pairs = n_bands * (n_bands + 1) // 2
        self.tiles = aligned_zeros(n_pairs, LANES, rank, rank, LANES, dtype=np.float32)
        self.leading = aligned_zeros(n_pairs, LANES, _LEADING, _LEADING, LANES)
        self.cross = np.zeros((layer.n_units, rank, layer.targets.shape[1]))
        for block, targets in enumerate(layer.targets):
            rows, first = components.on_rows(block).reshape(n_bands * size, -1), 0
            cross = rows[: layer.n_units * rank] @ targets[:, : rows.shape[1]].T / layer.n_rows
            self.cross += cross.reshape(self.cross.shape)
            for start in range(0, len(rows), size):
                products = rows[start:] @ (rows[start : start + size].T / layer.n_rows)
                tiles = products.reshape(-1, LANES, rank, LANES, rank).transpose(0, 3, 2, 4, 1)
                self.tiles[first : first + len(tiles)] += tiles
                self.leading[first : first + len(tiles)] += tiles[:, :, :_LEADING, :_LEADING]
                first += len(tiles)
            del rows

    def upper_moments(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `moments`, with nothing of use below the diagonals."""
        weights = self._weights(positions, differentiate=False)
        return self._upper_grams(weights, weights), self._crosses(weights)

    def moments(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate, the covariances of the units with each other and with the targets."""
        grams, crosses = self.upper_moments(positions)
        return np.where(np.tri(grams.shape[1], dtype=bool), grams.transpose(0, 2, 1), grams), crosses

    def slopes(self, position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same covariances for the units' derivatives by position, for one candidate."""
        values, slopes = (self._weights(position[None], differentiate) for differentiate in (False, True))
        upper, mirrored = self._upper_grams(np.vstack([slopes, values]), np.vstack([values, slopes]))
        return np.triu(upper) + np.triu(mirrored, 1).T, self._crosses(slopes)[0]

    def _weights(self, positions: np.ndarray, differentiate: bool) -> np.ndarray:
        """Of each unit's components: shape (candidates, units, rank)."""
        nodes, weights = stencils(positions[:, self.granule_of_unit], self.intervals, differentiate)
        return (weights[:, :, None] @ self.loadings[np.arange(len(self.loadings))[:, None], nodes])[:, :, 0]

    def _crosses(self, weights: np.ndarray) -> np.ndarray:
        crosses = np.empty((*weights.shape[:2], self.cross.shape[2]))
        np.matmul(weights.transpose(1, 0, 2), self.cross, out=crosses.transpose(1, 0, 2))
        return crosses

    def _upper_grams(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """The covariance of each unit by the weights `left` with itself and each later one by `right`."""
        n_candidates, n_units, _ = left.shape
        grams, banded = np.empty((n_candidates, n_units, n_units)), self._banded(left)
        other = banded if right is left else self._banded(right)
        _contract(self.tiles, self.leading, banded, other, np.empty(LANES), grams)
        return grams

    def _banded(self, weights: np.ndarray) -> np.ndarray:
        """Padded with zeros, in the shape (bands, candidates, rank, lanes)."""
        n_candidates, n_units, rank = weights.shape
        whole = np.zeros((-(-n_candidates // _TOGETHER) * _TOGETHER, padded(n_units), rank))
        whole[:n_candidates, :n_units] = weights
        banded = aligned_zeros(whole.shape[1] // LANES, len(whole), rank, LANES)
        banded[:] = whole.reshape(len(whole), -1, LANES, rank).transpose(1, 0, 3, 2)
        return banded


@inline
def _add_each(sums: tuple, entries: Any, weights: np.ndarray, band: int, p: int, a: int, u: int) -> tuple:
    """For `_TOGETHER` candidates from `p` on, add the entries times the weight of unit u's component a."""
    return (
        add_product(sums[0], entries, item(weights, (band, p, a, u))),
        add_product(sums[1], entries, item(weights, (band, p + 1, a, u))),
        add_product(sums[2], entries, item(weights, (band, p + 2, a, u))),
        add_product(sums[3], entries, item(weights, (band, p + 3, a, u))),
        add_product(sums[4], entries, item(weights, (band, p + 4, a, u))),
    )


@bare_kernel
def _contract(
    tiles: np.ndarray,
    leading: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    work: np.ndarray,
    grams: np.ndarray,
) -> None:
    n_bands, _, rank, _ = left.shape
    n_candidates, n_units, _ = grams.shape
    pair, nothing = -1, (zeros(), zeros(), zeros(), zeros(), zeros())
    for band in range(n_bands):
        for other in range(band, n_bands):
            pair, top, side = pair + 1, band * LANES, other * LANES
            for u in range(LANES if top + LANES < n_units else n_units - top):
                for p in range(0, n_candidates, _TOGETHER):
                    g0, g1, g2, g3, g4 = nothing
                    for b in range(rank):
                        sums, doubles = nothing, _LEADING if b < _LEADING else 0
                        for a in range(doubles):
                            prefetch(leading, (pair, u + 2, b, a, 0))
                            sums = _add_each(sums, load(leading, (pair, u, b, a, 0)), left, band, p, a, u)
                        for a in range(doubles, rank):
                            prefetch(tiles, (pair, u + 2, b, a, 0))
                            sums = _add_each(sums, load(tiles, (pair, u, b, a, 0)), left, band, p, a, u)
                        g0 = add_product(g0, sums[0], load(right, (other, p, b, 0)))
                        g1 = add_product(g1, sums[1], load(right, (other, p + 1, b, 0)))
                        g2 = add_product(g2, sums[2], load(right, (other, p + 2, b, 0)))
                        g3 = add_product(g3, sums[3], load(right, (other, p + 3, b, 0)))
                        g4 = add_product(g4, sums[4], load(right, (other, p + 4, b, 0)))
                    results = (g0, g1, g2, g3, g4)
                    for k in range(_TOGETHER if p + _TOGETHER < n_candidates else n_candidates - p):
                        if side + LANES <= n_units:
                            store(grams, (p + k, top + u, side), results[k])
                        else:
                            store(work, (0,), results[k])
                            for v in range(n_units - side):
                                grams[p + k, top + u, side + v] = work[v]
