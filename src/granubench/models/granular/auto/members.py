"""The networks that `auto` averages, each with its outputs on rows that it was not fitted to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from granubench.models.granular.auto import likelihoods
from granubench.models.granular.auto.evidence import Evidence
from granubench.models.granular.auto.kernel_ridge import held_out_errors
from granubench.models.granular.auto.rows import Examples
from granubench.models.granular.auto.warping import STEPS, Ramps, Warping
from granubench.models.granular.metric_layer import RadialUnit, Unit, among, distances, mapped, units
from granubench.models.granular.warped import WarpedUnit
from granubench.models.inner_folds import shared_groups

RIDGES = np.logspace(-9, 3, 25)
FIRST_RIDGE = 16
# A walk along a grid ends once a step gains less than this share of the error.
LEAST_GAIN = 1e-3
SEARCH_ROWS, EVIDENCE_STEPS = 800, 26
# With more features than this, a warped unit is learned from fewer rows, so that it costs no more.
WIDE = 25
# The prior's scale of a feature's log relevance. A class says less than a number, so it earns less freedom.
CLASS_SPREAD, NUMBER_SPREAD = 0.5, 0.65


class NoEvaluationsLeft(Exception):
    """No evaluation is left for another network."""


@dataclass(frozen=True)
class Member:
    """A network's unit and ridge, and its held-out `outputs` on the sample, with their `error`.

    It is fitted to the targets, unless it has `stand_ins` for them: the rows for each of its own outputs.
    These outputs times `readout` are then those for the targets, but for a constant.
    """

    unit: Unit
    ridge: float
    outputs: np.ndarray
    error: float
    stand_ins: list[Examples] = field(default_factory=list)
    readout: np.ndarray | None = None
    is_probit: bool = False


class MemberSearch:
    """Makes members within a budget. `rows` are centred and shuffled, and `mean` was their targets' mean."""

    def __init__(self, rows: Examples, mean: np.ndarray, budget: int, rng: np.random.Generator) -> None:
        self.rows, self.mean, self.budget, self.evaluations = rows, mean, budget, 0
        self.sample, self.origin = rows.last(SEARCH_ROWS), rows.X.mean(axis=0)
        self.folds = self.sample.folds(rng)
        self.standard = 1 / np.where(np.ptp(rows.X, axis=0) > 0, rows.X.std(axis=0), np.inf)
        self.relevance = self.standard
        # A series' first half has too little past to say much of the final fit.
        self.scored = slice(len(self.sample.X) // 2 if rows.horizon else 0, None)
        # For each kind of distance, where the last walk along the ridges ended. The next one starts there.
        self._last_ridge: dict[str, int] = {}

    def product(self) -> Member:
        """The product of the memberships exp(−|Δ|), over standardised features and with nothing learned."""
        X, knots = self.sample.X - self.origin, Ramps.of(self.rows.X).knots
        metric = self.standard / _median(distances(X[::4] * self.standard, X * self.standard, "cityblock"))
        warps = np.zeros((3, *knots.shape))
        warps[1] = (knots - self.origin[:, None]) * metric[:, None]
        unit = WarpedUnit(knots, warps, np.eye(1, 2 + len(knots), 1)[0])
        return self._with_best_ridge(unit, among(unit, self.sample.X), "cityblock")

    def radial(self, metric: np.ndarray, kind: str, widths: Sequence[float]) -> Member:
        """The best of `widths`, which are multiples of the median distance between rows."""
        X = mapped(self.sample.X - self.origin, metric)
        distance = distances(X, X, kind)
        median = _median(distance[:: len(X) // 200 + 1])

        def at_width(index: int) -> Member:
            width = median * widths[index]
            unit = RadialUnit(
                metric / (np.sqrt(width) if kind == "sqeuclidean" else width), kind, self.origin
            )
            return self._with_best_ridge(unit, units(distance / width), kind)

        return self._descend(at_width, int(np.abs(np.log(widths)).argmin()), len(widths))[1]

    def warped(self, likelihood: likelihoods.Likelihood, most_rows: int) -> Member:
        """A network of warped units. Outliers would hide a step, so only Student's likelihood seeks steps."""
        rows, n_outputs = self.rows, len(self.mean)
        n_steps = self._spend(EVIDENCE_STEPS)
        is_probit, is_robust = likelihood is likelihoods.probit, likelihood is likelihoods.student
        if is_probit:
            # Of two classes, the second's output says all.
            targets = (rows.targets + self.mean)[:, 1 if n_outputs == 2 else 0 :]
            readout = np.array([[-0.5, 0.5]]) if n_outputs == 2 else np.eye(n_outputs) - 1 / n_outputs
        else:
            scale = np.sqrt(np.mean(rows.targets**2)) or 1.0
            targets, readout = rows.targets / scale, scale * np.eye(n_outputs)
        spread = NUMBER_SPREAD if n_outputs == 1 else CLASS_SPREAD
        warping = Warping(Ramps.of(rows.X, STEPS if is_robust else 1), spread, 3.0 if is_probit else 2.0)
        n_sample = min(len(rows.X), int(most_rows * np.clip(np.sqrt(WIDE / rows.X.shape[1]), 0.25, 1)))
        groups, noise = shared_groups(rows.groups), None if is_probit else 0.2
        learned = Evidence(warping, likelihood, rows.X, targets, groups, n_sample, noise).learn(n_steps)
        self.relevance = self.standard * learned.relevance

        stand_ins = [replace(rows, counts=weights, targets=own) for weights, own in learned.sites.columns()]
        at_sample = among(learned.unit, self.sample.X)
        samples = [own.last(SEARCH_ROWS) for own in stand_ins]
        outputs = np.hstack([self._held_out(at_sample, own, learned.noise) for own in samples]) @ readout
        if is_probit:
            # Scaled to fit the targets best, its outputs can be read like those of the other networks.
            even = 1 / n_outputs - self.mean
            scored, wanted = outputs[self.scored], self.sample.targets[self.scored] - even
            slope = max(float((scored * wanted).sum() / ((scored**2).sum() + 1e-30)), 0.01)
            outputs, readout = slope * outputs + even, slope * readout
        return Member(
            learned.unit, learned.noise, outputs, self._error(outputs), stand_ins, readout, is_probit
        )

    def _with_best_ridge(self, unit: Unit, at_sample: np.ndarray, kind: str) -> Member:
        def at_ridge(index: int) -> Member:
            self._spend(1)
            outputs = self._held_out(at_sample, self.sample, RIDGES[index])
            return Member(unit, float(RIDGES[index]), outputs, self._error(outputs))

        start = self._last_ridge.get(kind, FIRST_RIDGE)
        self._last_ridge[kind], best = self._descend(at_ridge, start, len(RIDGES))
        return best

    def _spend(self, wanted: int) -> int:
        if not (spent := min(wanted, self.budget - self.evaluations)):
            raise NoEvaluationsLeft
        self.evaluations += spent
        return spent

    def _held_out(self, at_sample: np.ndarray, sample: Examples, ridge: float) -> np.ndarray:
        return sample.targets - held_out_errors(at_sample, sample, self.folds, ridge)

    def _error(self, outputs: np.ndarray) -> float:
        if len(self.mean) > 1:
            # An output above 1 for the right class, or below 0 for a wrong one, is no error.
            outputs = np.clip(outputs + self.mean, 0, 1) - self.mean
        squares = ((self.sample.targets - outputs) ** 2).sum(axis=1)
        return float(np.average(squares[self.scored], weights=self.sample.counts[self.scored]))

    def _descend(self, trial: Callable[[int], Member], start: int, size: int) -> tuple[int, Member]:
        """Walk from `start` towards less error, for as long as it falls and the budget lasts."""
        index, best = start, trial(start)
        for step in (1, -1):
            while 0 <= index + step < size and self.evaluations < self.budget:
                neighbour = trial(index + step)
                if neighbour.error >= best.error:
                    break
                is_level = neighbour.error > (1 - LEAST_GAIN) * best.error
                index, best = index + step, neighbour
                if is_level:
                    break
            if index != start:
                break
        return index, best


def _median(distance: np.ndarray) -> float:
    return float(np.median(distance[distance > 0])) if distance.any() else 1.0
