"""A hidden unit that joins a row's memberships in a granule in three ways, over warped features."""

from dataclasses import dataclass

import numpy as np


def interpolated(X: np.ndarray, knots: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Piecewise-linear functions of each feature, which are flat beyond the outer knots.

    `knots` are (features, knots) and `values` (..., features, knots). The result is (..., features, rows).
    """
    features, columns = np.arange(len(knots))[:, None], X.T
    left = np.zeros(columns.shape, dtype=np.intp)
    for knot in knots.T[1:-1]:
        left += columns >= knot[:, None]
    start, width = knots[features, left], np.diff(knots)[features, left]
    along = np.clip((columns - start) / np.where(width > 0, width, np.inf), 0, 1)
    return values[..., features, left] + along * np.diff(values)[..., features, left]


@dataclass(frozen=True)
class WarpedUnit:
    """The sum of three terms. Each sees every feature through a rising warp of its own.

    With Δ the warped difference from the granule's centre, the terms are:
    a smooth one, Matérn's 5/2 function of ‖Δ‖; the product of the memberships exp(−|Δ|), which can follow
    steps; and a weighted sum of the bell memberships 1/(1 + Δ²), as HEN sums over features (Eq. 24).

    Attributes
    ----------
    knots, warps : (features, knots) and (3, features, knots), between which the warps are linear.
    amplitudes : (2 + features,), of the smooth term, of the product, and of each feature in the sum.
    """

    knots: np.ndarray
    warps: np.ndarray
    amplitudes: np.ndarray

    @property
    def n_parameters(self) -> int:
        return self.knots.size + self.warps.size + self.amplitudes.size

    def placed(self, X: np.ndarray) -> np.ndarray:
        """Shape (3, features, rows)."""
        return np.ascontiguousarray(interpolated(X, self.knots, self.warps), dtype=np.float32)

    def between(self, places: np.ndarray, centers: np.ndarray, rows: slice = slice(None)) -> np.ndarray:
        """The outputs, of shape (rows, granules), for rows and centres that were `placed`."""
        return units_between(np.ascontiguousarray(places[..., rows]), centers, self.amplitudes)


def units_between(
    places: np.ndarray, centers: np.ndarray, amplitudes: np.ndarray, only_lower: bool = False
) -> np.ndarray:
    """With `only_lower`, the entries above the diagonal are arbitrary."""
    from granubench.models.granular.warped_kernels import fill_units  # Numba is slow to import.

    make = np.zeros if only_lower else np.empty
    out, work = (make((rows, centers.shape[2]), np.float32) for rows in (places.shape[2], 2))
    fill_units(places, centers, amplitudes.astype(np.float32), only_lower, work, out)
    return out


def units_gradient(
    places: np.ndarray, amplitudes: np.ndarray, by_unit: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Carry a gradient from the lower triangle of the units among rows to their places and the amplitudes."""
    from granubench.models.granular.warped_kernels import add_gradient

    by_place, by_amplitude = np.zeros_like(places), np.zeros(len(amplitudes))
    work = np.zeros((2, len(by_unit)), np.float32)
    add_gradient(places, amplitudes.astype(np.float32), by_unit, work, by_place, by_amplitude)
    return by_place, by_amplitude
