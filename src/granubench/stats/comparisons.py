"""Families of pairwise comparisons: the rows of comparisons.csv."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from granubench.stats.experiment import Experiment, Measure
from granubench.stats.paired import Estimate, corrected_mean, diebold_mariano, differences, holm
from granubench.stats.power import too_small
from granubench.stats.ranks import bayesian_signed_rank, gaps_with_losses, wilcoxon
from granubench.stats.stored import joined_forecasts

COMPARISON_COLUMNS = [
    *("experiment", "dataset", "metric", "method_a", "method_b", "test", "difference", "p", "p_adjusted"),
    *("verdict", "scale", "low", "high", "statistic", "n", "wins", "ties", "losses"),
    *("rope", "p_a_better", "p_rope", "p_b_better", "failed"),
]
EQUIVALENT_FROM = 0.95
_TESTS = {"splits": "corrected_t", "writers": "paired_t", "forecasts": "diebold_mariano"}
Row = dict[str, Any]


def pairs(methods: Sequence[str], control: str | None) -> list[tuple[str, str]]:
    if control is None:
        return list(combinations(methods, 2))
    return [(method, control) for method in methods if method != control]


class Sample:
    """What the tests on one dataset work from: each method's scores by split, writer or forecast."""

    def __init__(self, experiment: Experiment, dataset: str) -> None:
        self.experiment, self.dataset = experiment, dataset
        self.sampling = experiment.sampling(dataset)
        table, self._ratio = experiment.observations(dataset)
        self.means = table.mean().to_dict()
        self._values = {method: table[method].to_numpy() for method in table.dropna(axis="columns")}
        self._horizon = (experiment.series(dataset) or {}).get("horizon") or 1
        if self.sampling == "forecasts":
            forecasts = {name: joined_forecasts(experiment.fits(dataset, name)) for name in self._values}
            losses = {name: one.losses(experiment.measure.name) for name, one in forecasts.items() if one}
            self._values = {name: loss for name, loss in losses.items() if loss is not None}

    def versus_method(self, a: str, b: str) -> Row:
        return self._test(self._values.get(a), self._values.get(b), self.means[a], self.means[b])

    def versus_figure(self, a: str, figure: float) -> Row:
        """Compare with a number that is taken as exact."""
        ours = self._values.get(a)
        theirs = None if ours is None else np.full(len(ours), figure**2 if self._squared else figure)
        return self._test(ours, theirs, self.means[a], figure)

    @property
    def _squared(self) -> bool:
        return self.sampling == "forecasts" and self.experiment.measure.name == "rmse"

    def _test(self, a: np.ndarray | None, b: np.ndarray | None, mean_a: float, mean_b: float) -> Row:
        measure = self.experiment.measure
        row: Row = {"dataset": self.dataset, "test": "none", "scale": "raw", "difference": mean_a - mean_b}
        if a is None or b is None or len(a) != len(b):
            return row
        gaps = differences(a, b)
        if self._squared:  # A difference of squares over the sum of their roots is that of the roots.
            gaps = gaps / (np.sqrt(a.mean()) + np.sqrt(b.mean()) or 1)
        estimate = self._estimate(gaps)
        if np.isnan(estimate.error):
            return row
        rope = self.experiment.rope * (min(abs(mean_a), abs(mean_b)) if measure.relative else 1)
        half_width = estimate.half_width(self.experiment.alpha)
        return row | {
            "test": _TESTS[self.sampling],
            "difference": estimate.mean,
            "low": estimate.mean - half_width,
            "high": estimate.mean + half_width,
            "statistic": estimate.statistic,
            "p": estimate.p,
            "lead": measure.sign * estimate.mean,
            **_tally(measure.sign * gaps),
            **_masses(estimate.masses(rope)[:: measure.sign], rope),
        }

    def _estimate(self, gaps: np.ndarray) -> Estimate:
        if self.sampling == "forecasts":
            return diebold_mariano(gaps, self._horizon)
        return corrected_mean(gaps, self._ratio)


def on_dataset(experiment: Experiment, dataset: str) -> list[Row]:
    if experiment.sampling(dataset) not in _TESTS:
        return []
    sample, failed = Sample(experiment, dataset), experiment.failed(dataset)
    rows = [
        {"method_a": a, "method_b": b, "failed": bool(failed & {a, b}), **sample.versus_method(a, b)}
        for a, b in pairs(experiment.methods, experiment.control)
    ]
    return decide(rows, experiment.alpha)


def goodness(means: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """Datasets × methods on a scale that all datasets share, on which higher is better."""
    if measure.relative:
        # An error of zero has no logarithm. It counts as a tenth of the dataset's least positive error.
        floor = means.where(means > 0).min(axis="columns").fillna(1) / 10
        means = np.log(means.clip(lower=floor, axis="index"))
    return measure.sign * means


def across_datasets(table: pd.DataFrame, experiment: Experiment, control: str | None) -> list[Row]:
    """Compare the columns of a table made by `goodness`."""
    measure = experiment.measure
    rope = float(np.log1p(experiment.rope)) if measure.relative else experiment.rope
    in_reach = too_small(len(table), len(table.columns), control is not None, experiment.alpha) is None
    columns = {name: table[name].to_numpy() for name in table}
    rows = []
    for a, b in pairs(list(columns), control):
        gaps = gaps_with_losses(columns[a], columns[b], rope)
        seen = gaps[~np.isnan(columns[a] + columns[b])]
        ranks = wilcoxon(gaps)
        rows.append(
            {"dataset": "", "method_a": a, "method_b": b, "test": "wilcoxon", "p": ranks.p}
            | {"difference": measure.sign * seen.mean() + 0.0 if len(seen) else np.nan}
            | {"scale": "log" if measure.relative else "raw", "lead": ranks.positive - ranks.negative}
            | {"statistic": min(ranks.positive, ranks.negative), "failed": len(seen) < len(gaps)}
            | _tally(gaps)
            | (_masses(bayesian_signed_rank(gaps, rope), rope) if in_reach else {})
        )
    rows = decide(rows, experiment.alpha)
    return rows if in_reach else [row | {"verdict": "out_of_reach"} for row in rows]


def decide(family: list[Row], alpha: float) -> list[Row]:
    """Adjust a family's p-values and give each row its verdict."""
    adjusted = holm(np.array([row.get("p", np.nan) for row in family], dtype=float))
    return [
        row | {"p_adjusted": p, "verdict": _verdict(row, p, alpha)}
        for row, p in zip(family, adjusted, strict=True)
    ]


def _verdict(row: Row, adjusted: float, alpha: float) -> str:
    if np.isnan(adjusted):
        return "untested"
    if adjusted <= alpha:
        return "a_better" if row["lead"] > 0 else "b_better"
    return "equivalent" if row.get("p_rope", 0) >= EQUIVALENT_FROM else "undecided"


def _tally(leads: np.ndarray) -> Row:
    wins, losses = int((leads > 0).sum()), int((leads < 0).sum())
    return {"n": len(leads), "wins": wins, "ties": len(leads) - wins - losses, "losses": losses}


def _masses(worse_inside_better: Sequence[float], rope: float) -> Row:
    return dict(zip(("p_b_better", "p_rope", "p_a_better"), worse_inside_better, strict=True), rope=rope)


def turned_round(row: Row) -> Row:
    """The same comparison with its two methods exchanged."""
    opposites = {"a_better": "b_better", "b_better": "a_better"}
    turned = row | {"verdict": opposites.get(row["verdict"], row["verdict"])}
    for one, other in (("method_a", "method_b"), ("wins", "losses"), ("p_a_better", "p_b_better")):
        turned[one], turned[other] = row.get(other, np.nan), row.get(one, np.nan)
    for key, source in (("difference", "difference"), ("low", "high"), ("high", "low")):
        turned[key] = 0.0 - row.get(source, np.nan)
    return turned


def as_frame(rows: list[Row]) -> pd.DataFrame:
    counts = dict.fromkeys(("n", "wins", "ties", "losses"), "Int64")
    return pd.DataFrame(rows, columns=COMPARISON_COLUMNS).astype(counts)
