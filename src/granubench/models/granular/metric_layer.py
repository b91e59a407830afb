"""A hidden layer in which each granule has several units, each measuring distance in its own way."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from granubench.models.granular.layer import HiddenLayer
from granubench.models.granular.warped import WarpedUnit


def mapped(X: np.ndarray, metric: np.ndarray) -> np.ndarray:
    """A metric is a factor for each feature, or a matrix of shape (features, directions)."""
    return X * metric if metric.ndim == 1 else X @ metric


def distances(X: np.ndarray, centers: np.ndarray, kind: str) -> np.ndarray:
    """`kind` is "cityblock", "euclidean" or "sqeuclidean". Rows must lie near the origin.

    One matrix product gives the last two many times faster than `cdist`, but cancels digits far from it.
    """
    if kind == "cityblock":
        return cdist(X, centers, kind)
    # Rounding leaves about 1e-16 of a row's square where 0 is right, and a root would magnify that.
    own = np.einsum("ij,ij->i", centers, centers) * (1 - 1e-14 if kind == "euclidean" else 1.0)
    left = np.column_stack([-2 * X, np.einsum("ij,ij->i", X, X), np.ones(len(X))])
    squares = left @ np.column_stack([centers, np.ones(len(centers)), own]).T
    np.maximum(squares, 0, out=squares)
    return np.sqrt(squares, out=squares) if kind == "euclidean" else squares


def units(distance: np.ndarray) -> np.ndarray:
    """exp(−distance), in place. The cap spares the processor's slow path for numbers near 0."""
    np.minimum(distance, 100, out=distance)
    return np.exp(np.negative(distance, out=distance), out=distance)


@dataclass(frozen=True)
class RadialUnit:
    """exp(−distance(metric·x, metric·c)), the generalised Gaussian of Eq. 12. `origin` lies among the rows.

    With the city-block distance it is the product of the features' memberships at ρ = 1. With the Euclidean
    distance, or its square, it is radial at ρ = 1 or 2.
    """

    metric: np.ndarray
    kind: str
    origin: np.ndarray

    @property
    def n_parameters(self) -> int:
        return self.metric.size

    def placed(self, X: np.ndarray) -> np.ndarray:
        return mapped(X - self.origin, self.metric)

    def between(self, places: np.ndarray, centers: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """The outputs, of shape (rows, granules), for rows and centres that were `placed`."""
        return units(distances(places[rows], centers, self.kind))


Unit = RadialUnit | WarpedUnit


def among(unit: Unit, X: np.ndarray) -> np.ndarray:
    """Each row's unit at each row."""
    places = unit.placed(X)
    return unit.between(places, places).astype(np.float64, copy=False)


@dataclass(frozen=True)
class MetricLayer(HiddenLayer):
    """One of each of `units` for each granule. `relevance` is the factor that `memberships` shows."""

    units: list[Unit]

    @cached_property
    def _placed_centers(self) -> list[np.ndarray]:
        return [unit.placed(self.centers) for unit in self.units]

    def parts(self, X: np.ndarray) -> Iterator[tuple[slice, int, np.ndarray]]:
        """Some rows, the index of one of `units`, and its outputs there. A part fits the CPU's cache."""
        size = max(16, (1 << 17) // max(self.centers.shape))
        for start in range(0, len(X), 16 * size):
            some = X[start : start + 16 * size]
            for index, (unit, centers) in enumerate(zip(self.units, self._placed_centers, strict=True)):
                places = unit.placed(some)
                for first in range(0, len(some), size):
                    part = unit.between(places, centers, slice(first, first + size))
                    yield slice(start + first, start + first + len(part)), index, part

    def __call__(self, X: np.ndarray) -> np.ndarray:
        hidden = np.empty((len(X), len(self.units), len(self.centers)))
        for rows, index, part in self.parts(X):
            hidden[rows, index] = part
        return hidden.reshape(len(X), -1)

    def weighted(self, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
        outputs, own = np.zeros((len(X), weights.shape[1])), np.vsplit(weights, len(self.units))
        for rows, index, part in self.parts(X):
            outputs[rows] += part @ own[index]
        return outputs

    def memberships(self, X: np.ndarray) -> np.ndarray:
        return np.exp(-np.abs(X[:, None, :] - self.centers) * self.relevance)

    def spreads(self) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.broadcast_to(np.log(2) / self.relevance, self.centers.shape)
