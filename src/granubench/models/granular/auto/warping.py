"""The parameters of a warped unit, their prior, and the chain rule from the unit back to them.

All are logarithms, or logits, and are 0 at the prior's centre. The terms share each feature's relevance, so
that evidence against a feature in one term counts in all.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from granubench.models.granular.warped import WarpedUnit, interpolated

INTERVALS, STEPS = 16, 6
# By term: the share of a feature's rank in its warp as a logit, and how its relevance stretches the warp.
RANK_LOGITS, STRETCHES = np.array([[0.0], [1.5], [0.0]]), np.array([[0.7], [1.0], [0.0]])
# Prior standard deviations of the parameters that all features share.
SHARED = {"slopes": 1.5, "amplitudes": 1.5, "amplitude": 1.5, "rank": 1.5, "noise": 4.0, "group": 3.0}
# A single feature's have Student's t as their prior. It lets a few stand far out, and shrinks the rest.
TAIL = 3

Parameters = dict[str, np.ndarray]


@dataclass(frozen=True)
class Ramps:
    """What a feature's warps are weighted sums of: its standardised value, and parts of its rank.

    `values` are at the `knots`, and have shape (1 + steps, features, knots).
    """

    knots: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, steps: int = 1) -> "Ramps":
        """Knots at quantiles, and one range beyond each end, where the rank is flat and the value is not."""
        ordered = np.sort(X.T)
        inner = ordered[:, np.linspace(0, len(X) - 1, INTERVALS + 1).round().astype(int)]
        low, high = inner[:, :1], inner[:, -1:]
        knots = np.hstack([2 * low - high, inner, 2 * high - low])
        counts = [(ordered < knot[:, None]).sum(1) + (ordered <= knot[:, None]).sum(1) for knot in inner.T]
        ranks = np.pad(np.transpose(counts) / (2 * len(X)), ((0, 0), (1, 1)), "edge")
        # Standardising a rare category would set its rows far from all others.
        is_binary = ((ordered == low) | (ordered == high)).all(axis=1, keepdims=True)
        spread = np.where(is_binary, (high - low) / 2, ordered.std(axis=1, keepdims=True))
        value = (knots - ordered.mean(axis=1, keepdims=True)) / np.where(high > low, spread, np.inf)
        step = np.minimum(((ranks[:, 1:] + ranks[:, :-1]) / 2 * steps).astype(int), steps - 1)
        rises = np.sqrt(12) * np.diff(ranks) * (step == np.arange(steps)[:, None, None])
        parts = np.pad(rises.cumsum(axis=2), ((0, 0), (0, 0), (1, 0)))
        return cls(knots, np.concatenate([value[None], parts]))

    def at(self, X: np.ndarray) -> np.ndarray:
        """Shape (features, 1 + steps, rows)."""
        return interpolated(X, self.knots, self.values).transpose(1, 0, 2).astype(np.float32, order="C")


@dataclass(frozen=True)
class Warping:
    """`spread` is the prior's scale for a feature's relevance, and `amplitude` its centre for the unit."""

    ramps: Ramps
    spread: float
    amplitude: float

    @property
    def scales(self) -> Parameters:
        """The prior's scale of each parameter. `own` is a term's departure from the shared relevance."""
        n_ramps, d, _ = self.ramps.values.shape
        own = {
            "relevance": (d, 1.0),
            "own": ((3, d), 0.65),
            "width": (d, 0.65),
            "ranks": (d, 1.1),
            "steps": ((d, n_ramps - 1), 0.6 if n_ramps > 2 else 1e-9),
        }
        scales = {name: np.full(shape, self.spread * share) for name, (shape, share) in own.items()}
        return scales | {name: np.full(3 if name.endswith("s") else 1, sd) for name, sd in SHARED.items()}

    def prior_gradient(self, parameters: Parameters) -> Parameters:
        """Of the negative log prior."""
        return {
            name: value / scale**2 if name in SHARED else (TAIL + 1) * value / (TAIL * scale**2 + value**2)
            for (name, value), scale in zip(parameters.items(), self.scales.values(), strict=True)
        }

    def mixture(self, p: Parameters) -> tuple[np.ndarray, np.ndarray]:
        """Each ramp's weight in each warp, of shape (3, features, 1 + steps), and the unit's amplitudes."""
        d, relevance = len(p["relevance"]), p["relevance"] + p["own"]
        usual = np.array([0.6 / np.sqrt(d), 0.35 / d, 0.5])
        logs = np.log(usual[:, None]) + p["slopes"][:, None] + STRETCHES * relevance
        logs[2] += p["width"]
        rank = self._rank_shares(p)[..., None]
        weights = np.exp(logs)[..., None] * np.concatenate([1 - rank, rank * np.exp(p["steps"])], axis=2)
        terms = self.amplitude / 3 * np.exp(p["amplitudes"] + p["amplitude"])
        return weights, np.append(terms[:2], terms[2] * np.exp(relevance[2]) / d)

    def gradient(self, p: Parameters, by_weight: np.ndarray, by_amplitude: np.ndarray) -> Parameters:
        """From the derivatives by the logarithms of what `mixture` gives."""
        by_slope = by_weight.sum(axis=2)
        by_relevance = STRETCHES * by_slope
        by_relevance[2] += by_amplitude[2:]
        by_rank = (by_weight[..., 1:].sum(axis=2) - self._rank_shares(p) * by_slope).sum(axis=0)
        return {
            "relevance": by_relevance.sum(axis=0),
            "own": by_relevance,
            "width": by_slope[2],
            "ranks": by_rank,
            "steps": by_weight[..., 1:].sum(axis=0),
            "slopes": by_slope.sum(axis=1),
            "amplitudes": np.append(by_amplitude[:2], by_amplitude[2:].sum()),
            "amplitude": by_amplitude.sum(keepdims=True),
            "rank": by_rank.sum(keepdims=True),
        }

    def unit(self, p: Parameters) -> WarpedUnit:
        weights, amplitudes = self.mixture(p)
        return WarpedUnit(self.ramps.knots, np.einsum("tjr,rjk->tjk", weights, self.ramps.values), amplitudes)

    @staticmethod
    def _rank_shares(p: Parameters) -> np.ndarray:
        return expit(RANK_LOGITS + p["rank"] + p["ranks"])
