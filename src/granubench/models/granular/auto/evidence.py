"""Learn a warped unit by the marginal likelihood of a Gaussian process that has it as its covariance.

See Rasmussen and Williams (2006), Eq. 5.9 and 5.27. Each step also updates the likelihood's sites, and so
moves the objective. The steps are Rprop's, which read only the gradient's signs (Blum and Riedmiller 2013).
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack, solve_triangular

from granubench.models.granular.auto.kernel_ridge import factorised
from granubench.models.granular.auto.likelihoods import Likelihood, Sites, normal
from granubench.models.granular.auto.warping import Parameters, Warping
from granubench.models.granular.warped import WarpedUnit, units_between, units_gradient

FIRST_STEP, LARGEST_STEP, DAMPING = 0.4, 0.7, 0.7
# Single precision needs so much noise, as a share of the prior variance.
JITTER = 1e-5
FEWEST_FIRST_ROWS, BLOCK_ROWS = 350, 2048


class Learned(NamedTuple):
    """The `sites` are of all rows. `relevance` is how much each standardised feature is stretched."""

    unit: WarpedUnit
    noise: float
    sites: Sites
    relevance: np.ndarray


@dataclass
class Evidence:
    """The last `n_sample` rows decide the unit. A group's rows share an offset, which is not the unit's.

    `noise` is the prior's centre for its variance, or None for a likelihood that has none to learn.
    """

    warping: Warping
    likelihood: Likelihood
    X: np.ndarray
    targets: np.ndarray
    groups: np.ndarray | None
    n_sample: int
    noise: float | None
    sites: Sites = field(init=False)

    def learn(self, n_steps: int) -> Learned:
        """The first steps go far and need no precision, so they take half of a large sample."""
        scales = self.warping.scales
        p, last = ({name: np.zeros_like(scale) for name, scale in scales.items()} for _ in range(2))
        steps = {name: np.minimum(FIRST_STEP, scale / 2) for name, scale in scales.items()}
        first_rows = max(self.n_sample // 2, min(self.n_sample, FEWEST_FIRST_ROWS))
        start = np.zeros_like(self.targets[-first_rows:])
        self.take(self.likelihood(self.targets[-first_rows:], start, start + 0.3, 1.0))
        for step in range(n_steps):
            if step == n_steps // 2 and first_rows < self.n_sample:
                self.take(self._sites_of_last(self.n_sample, p))
                steps = {
                    name: np.maximum(steps[name], np.minimum(FIRST_STEP, scales[name] / 2) / 2) for name in p
                }
            (gradient, sites), prior = self.gradient(p), self.warping.prior_gradient(p)
            self.sites = self.sites.moved(sites, DAMPING)
            for name in p:
                sign = np.sign(gradient[name] + prior[name])
                agreement = sign * last[name]
                growth = np.where(agreement > 0, 1.2, np.where(agreement < 0, 0.5, 1.0))
                steps[name] = np.minimum(steps[name] * growth, LARGEST_STEP)
                last[name] = np.where(agreement < 0, 0.0, sign)
                p[name] -= last[name] * steps[name]
        return self._learned(p)

    def take(self, sites: Sites) -> None:
        """Go on with as many of the last rows as there are `sites`."""
        sample, self.sites = slice(-len(sites.targets), None), sites
        self._targets, self._ramps = self.targets[sample], self.warping.ramps.at(self.X[sample])
        groups = np.arange(0) if self.groups is None else self.groups[sample]
        self._pairs = np.nonzero(np.tril(groups[:, None] == groups))

    def gradient(self, p: Parameters) -> tuple[Parameters, Sites]:
        """Of the negative log marginal likelihood at the present sites, and what the sites should become."""
        (weights, amplitudes), (noise, shared) = self.warping.mixture(p), self._variances(p)
        places = np.ascontiguousarray(
            (weights.astype(np.float32).swapaxes(0, 1) @ self._ramps).swapaxes(0, 1)
        )
        covariance, jitter = units_between(places, places, amplitudes, only_lower=True), _jitter(amplitudes)
        covariance[self._pairs] += shared
        by_unit, by_noise, means, variances = np.zeros_like(covariance), 0.0, [], []
        for site_weights, targets in self.sites.columns():
            own = noise / site_weights
            inverse = lapack.spotri(factorised(covariance, own + jitter), overwrite_c=True)[0]
            solved, diagonal = blas.ssymm(1.0, inverse, targets), inverse.diagonal().astype(np.float64)
            means.append(targets - solved / diagonal[:, None])
            variances.append(np.maximum(1 / diagonal - own, jitter))
            by_own = blas.ssyrk(-1.0, solved, targets.shape[1], inverse, overwrite_c=True)
            by_noise += by_own.diagonal() @ own / 2
            by_unit += by_own.T
        # The lower triangle stands for the upper one too, and the diagonal only for itself.
        by_unit[np.diag_indices_from(by_unit)] /= 2
        by_place, by_amplitude = units_gradient(places, amplitudes, by_unit)
        by_weight = (by_place.swapaxes(0, 1) @ self._ramps.swapaxes(1, 2)).swapaxes(0, 1)
        by_amplitude += JITTER * by_unit.trace()
        gradient = self.warping.gradient(p, by_weight * weights, by_amplitude * amplitudes) | {
            "noise": np.array([by_noise if self.noise else 0.0]),
            "group": np.array([shared * by_unit[self._pairs].sum()]),
        }
        # The columns of classes repeat each other, so together they count as no more than two.
        columns = self._targets.shape[1]
        sites = self.likelihood(self._targets, np.hstack(means), np.transpose(variances), noise)
        return {name: value * min(2 / columns, 1) for name, value in gradient.items()}, sites

    def _variances(self, p: Parameters) -> tuple[float, float]:
        """Of the noise, and of a group's offset."""
        noise = self.noise * float(np.exp(p["noise"][0])) if self.noise else 1.0
        return noise, 0.0 if self.groups is None else 0.3 * float(np.exp(p["group"][0]))

    def _learned(self, p: Parameters) -> Learned:
        unit, (noise, shared) = self.warping.unit(p), self._variances(p)
        weights, targets = self._sites_of_last(len(self.X), p)
        # In the final fit, a group's offset is noise that averaging over its rows does not lessen.
        sizes = 0 if self.groups is None else np.bincount(self.groups)[self.groups, None]
        weights = noise / (noise / weights + _jitter(unit.amplitudes) + shared * sizes)
        return Learned(unit, noise, Sites(weights, targets), np.exp(0.7 * p["relevance"]))

    def _sites_of_last(self, n_rows: int, p: Parameters) -> Sites:
        """Rows that have none yet get theirs from what the others predict for them."""
        known, unit, (noise, _) = len(self._targets), self.warping.unit(p), self._variances(p)
        X, targets, sample = self.X[-n_rows:-known], self.targets[-n_rows:-known], self.X[-known:]
        if self.likelihood is normal:  # Its sites are the targets, whatever is predicted.
            return normal(self.targets[-n_rows:], targets, targets, noise)
        if not len(X):
            return self.sites
        centers, prior = unit.placed(sample), unit.amplitudes.sum() + 1
        covariance, solved = unit.between(centers, centers), []
        for weights, own_targets in self.sites.columns():
            factor = factorised(covariance, noise / weights + _jitter(unit.amplitudes))
            solved.append((factor, solve_triangular(factor, own_targets, trans="T")))
        sites = []
        for rows in (slice(start, start + BLOCK_ROWS) for start in range(0, len(X), BLOCK_ROWS)):
            units, means, variances = unit.between(unit.placed(X[rows]), centers) + 1, [], []
            for factor, whitened in solved:
                reach = solve_triangular(factor, units.T, trans="T", check_finite=False)
                means.append(reach.T @ whitened)
                variances.append(np.maximum(prior - (reach**2).sum(axis=0), 0))
            sites.append(self.likelihood(targets[rows], np.hstack(means), np.transpose(variances), noise))
        return Sites(*(np.vstack(values) for values in zip(*sites, self.sites, strict=True)))


def _jitter(amplitudes: np.ndarray) -> float:
    return JITTER * (float(amplitudes.sum()) + 1)
