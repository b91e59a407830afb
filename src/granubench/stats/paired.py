"""Tests of one paired difference on one dataset."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

# Scores that agree to this many digits differ only by the order of floating-point sums.
_DIGITS = 11
# Fewer identical differences than this are no evidence that the true difference is near them.
_FEWEST_WITHOUT_SPREAD = 6


class Estimate(NamedTuple):
    """A mean, with the scale and degrees of freedom of Student's t around it."""

    mean: float
    error: float
    freedom: int

    def half_width(self, alpha: float) -> float:
        return float(stdtrit(self.freedom, 1 - alpha / 2) * self.error)

    @property
    def statistic(self) -> float:
        return self.mean / self.error if self.error > 0 else np.nan

    @property
    def p(self) -> float:
        """Two-sided. With no spread t is undefined, and the sign test stands in."""
        if self.error == 0:
            return 1.0 if self.mean == 0 else 2.0**-self.freedom
        return float(2 * stdtr(self.freedom, -abs(self.statistic)))

    def masses(self, rope: float) -> tuple[float, float, float]:
        """The Bayesian correlated t's probability below, inside and above ± `rope`."""
        if self.error == 0:
            if self.freedom + 1 < _FEWEST_WITHOUT_SPREAD:
                return np.nan, np.nan, np.nan
            return float(self.mean < -rope), float(abs(self.mean) <= rope), float(self.mean > rope)
        below, above = stdtr(self.freedom, np.array([-rope - self.mean, self.mean - rope]) / self.error)
        return float(below), float(np.maximum(1 - (below + above), 0)), float(above)


def differences(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a − b without floating-point noise, so that equal scores tie and equal gaps share a rank."""
    size = np.fmax.reduce(np.abs(np.r_[a, b]), initial=0.0)
    if size == 0:
        return a - b
    return np.round(a - b, min(300, _DIGITS - int(np.ceil(np.log10(size))))) + 0.0


def corrected_mean(values: np.ndarray, test_to_train: float = 0.0) -> Estimate:
    """Nadeau and Bengio's (2003) estimate for overlapping training sets. At ratio 0, the ordinary one."""
    count = len(values)
    if count < 2:
        return Estimate(float(values.mean()), np.nan, 0)
    if np.ptp(values) == 0:
        return Estimate(float(values[0]), 0.0, count - 1)
    error = _spread(values) * np.sqrt(1 / count + test_to_train)
    return Estimate(float(values.mean()), float(error), count - 1)


def _spread(values: np.ndarray) -> float:
    """The sample standard deviation, safe from overflow when a model has blown up."""
    size = np.abs(values).max()
    return float((values / size).std(ddof=1) * size)


def diebold_mariano(values: np.ndarray, horizon: int) -> Estimate:
    """The mean of a series of loss differences, with Harvey, Leybourne and Newbold's (1997) correction."""
    count = len(values)
    if count <= horizon:
        return Estimate(float(values.mean()), np.nan, 0)
    if np.ptp(values) == 0:
        return Estimate(float(values[0]), 0.0, count - 1)
    size = np.abs(values).max()
    centred = (values - values.mean()) / size
    lags = np.arange(horizon)
    covariances = np.array([centred[lag:] @ centred[: count - lag] for lag in lags]) / count
    variance = 2 * covariances.sum() - covariances[0]
    if variance <= 0:  # Bartlett's weights keep it positive.
        variance = 2 * covariances @ (1 - lags / horizon) - covariances[0]
    small_sample = (count + 1 - 2 * horizon + horizon * (horizon - 1) / count) / count
    return Estimate(float(values.mean()), float(size * np.sqrt(variance / count / small_sample)), count - 1)


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. NaN is a test that could not be made, and is no part of the family."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)))
    return adjusted
