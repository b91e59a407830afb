"""Estimates of a mean, such as that of the differences between two methods on one dataset."""

import math
from typing import NamedTuple

import numpy as np
from scipy.fft import dct
from scipy.special import stdtr, stdtrit

# Scores that agree to this many digits differ only by the order of floating-point sums.
DIGITS = 11
# Fewer identical differences than this are no evidence that the true difference is near them.
_FEWEST_WITHOUT_SPREAD = 6


class Estimate(NamedTuple):
    """A mean, with the scale and degrees of freedom of Student's t around it.

    `unseen` is how far one more row could move it. Rows that agree say nothing of a rare kind that does not.
    """

    mean: float
    error: float
    freedom: float
    unseen: float = 0.0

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
        if self.error == 0 and not self.unseen:
            if self.freedom + 1 < _FEWEST_WITHOUT_SPREAD:
                return np.nan, np.nan, np.nan
            return float(self.mean < -rope), float(abs(self.mean) <= rope), float(self.mean > rope)
        scale = math.hypot(self.error, self.unseen)
        below, above = stdtr(self.freedom, np.array([-rope - self.mean, self.mean - rope]) / scale)
        return float(below), float(np.maximum(1 - (below + above), 0)), float(above)


def differences(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """a − b without floating-point noise, so that equal scores tie and equal gaps share a rank."""
    size = np.fmax.reduce(np.abs(np.r_[a, b]), initial=0.0)
    if size == 0:
        return a - b
    return np.round(a - b, min(300, DIGITS - int(np.ceil(np.log10(size))))) + 0.0


def corrected_mean(values: np.ndarray, test_to_train: float = 0.0) -> Estimate:
    """Nadeau and Bengio's (2003) estimate for overlapping training sets. At ratio 0, the ordinary one."""
    count = len(values)
    if count < 2:
        return Estimate(float(values.mean()), np.nan, 0)
    if np.ptp(values) == 0:
        return Estimate(float(values[0]), 0.0, count - 1)
    error = spread(values) * np.sqrt(1 / count + test_to_train)
    return Estimate(float(values.mean()), float(error), count - 1)


def spread(values: np.ndarray) -> float:
    """The sample standard deviation, safe from overflow when a model has blown up."""
    size = np.abs(values).max() or 1.0
    return float((values / size).std(ddof=1) * size)


def series_mean(values: np.ndarray, horizon: int = 1) -> Estimate:
    """The mean of correlated values in time order, by the cosine estimate of Lazarus et al. (2018).

    Its variance is read from the slowest waves. Forecasts `horizon` steps ahead share errors over that
    many rows, so faster waves would understate it.
    """
    count = len(values)
    waves = min(math.floor(0.4 * count ** (2 / 3) + 1e-9), count // (2 * horizon))
    if waves < 2:
        return Estimate(float(values.mean()), np.nan, 0)
    if np.ptp(values) == 0:
        return Estimate(float(values[0]), 0.0, waves)
    amplitudes = dct(values, norm="ortho")[1 : waves + 1]
    return Estimate(float(values.mean()), math.hypot(*amplitudes) / math.sqrt(waves * count), waves)


def with_seeds(estimate: Estimate, by_seed: np.ndarray) -> Estimate:
    """Add the variation between seeds, with the degrees of freedom of Satterthwaite (1946)."""
    seeds = corrected_mean(by_seed)
    if not seeds.error > 0 or np.isnan(estimate.error):
        return estimate
    error = math.hypot(estimate.error, seeds.error)
    # Two or three seeds often agree by chance, and the plain formula then grants too many degrees of
    # freedom: up to 12% false positives in simulation. Weighing the seeds' part more keeps them near 6%.
    own, added = (estimate.error / error) ** 2, (seeds.error / error) ** 2 * (1 + 8 / seeds.freedom**3)
    freedom = (own + added) ** 2 / (own**2 / estimate.freedom + added**2 / seeds.freedom)
    return Estimate(estimate.mean, error, freedom)


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. NaN is a test that could not be made, and is no part of the family."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)))
    return adjusted
