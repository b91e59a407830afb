"""What is sampled on one dataset, and so which interval and test apply.

Each kind of sample turns a method's scores into arrays that are linear in them. So one estimate serves
both a single method and the difference between two.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import ClassVar

import numpy as np

from granubench.core.fits import Fit
from granubench.metrics.contract import Metric
from granubench.metrics.held_out import fold_scores, positive_of, row_values, scored_together
from granubench.stats.paired import Estimate, corrected_mean, differences, series_mean, spread, with_seeds

Arrays = dict[str, np.ndarray]
# A row sways a score twice: when it is tested, and when it trains the models that test other rows.
# For nearest neighbours the second adds about half to the variance of the first.
_BOTH_ROLES = 1.5
# An error has no upper limit, so the row that was not seen is taken to lie this many deviations out.
_LARGE_ERROR = 2.0


@dataclass(frozen=True)
class Scores:
    """One metric's scores on one dataset.

    Attributes
    ----------
    seeds, units : (splits,), each split's seed and writer. A seed's splits are adjacent.
    values : (splits,) for each method that has them all. Runs are not paired, and each has its own number.
    metric : None for a metric that cannot be computed again from stored predictions.
    fits : a method's stored fits, if there are any.
    n_train, n_test : the mean sizes of a split.
    groups : how many groups of rows there are, if rows were split in groups.
    """

    seeds: np.ndarray
    units: np.ndarray
    values: Arrays
    metric: Metric | None
    fits: Callable[[str], list[Fit]]
    n_train: float = np.nan
    n_test: float = np.nan
    groups: int | None = None
    horizon: int = 1


class Sample:
    """One score for each method, or several of which it is not known how they were made. No test applies."""

    # The names in comparisons.csv, and the words for captions and for the methods paragraph.
    over: ClassVar[str] = "none"
    test: ClassVar[str | None] = None
    interval_text: ClassVar[str] = ""
    test_title: ClassVar[str] = ""
    test_text: ClassVar[str] = ""
    # Whether it takes several seeds to see how much a method's own chance matters.
    needs_seeds: ClassVar[bool] = False
    # Whether one method's score on a split belongs with another's.
    paired: ClassVar[bool] = True

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self._observed: dict[str, Arrays] = {}
        self._unseen: dict[str, float] = {}

    @cached_property
    def n_seeds(self) -> int:
        return len(set(self.scores.seeds.tolist()))

    @property
    def independent(self) -> float:
        """How many rows, groups or writers the sample rests on."""
        return 0

    @property
    def hides_seeds(self) -> bool:
        """Whether a verdict is only about the fitted models, since one seed cannot show their chance."""
        return self.needs_seeds and self.n_seeds == 1

    def remarks(self) -> list[str]:
        """What else the methods paragraph must say of this sample's test."""
        return []

    def observed(self, method: str) -> Arrays:
        """`seeds` has each seed's score, and `sample` the values that count as the sample."""
        if method not in self._observed:
            self._observed[method] = self._observe(method)
        return self._observed[method]

    def mean(self, method: str) -> float:
        return float(self.observed(method)["seeds"].mean()) if method in self.scores.values else np.nan

    def estimate(self, method: str) -> Estimate:
        if method not in self.scores.values:
            return Estimate(np.nan, np.nan, 0)
        return self._floored(self.observed(method), method)._replace(mean=self.mean(method))

    def contrast(self, a: str, b: str) -> tuple[Estimate, np.ndarray]:
        """The estimate of a − b, and the differences within the sample."""
        if a not in self.scores.values or b not in self.scores.values:
            return Estimate(np.nan, np.nan, 0), np.empty(0)
        ours, theirs = self.observed(a), self.observed(b)
        shared = (key for key in ours if key in theirs and len(ours[key]) == len(theirs[key]))
        gaps = {key: differences(ours[key], theirs[key]) for key in shared}
        return self._floored(gaps, a, b), gaps.get("sample", np.empty(0))

    def _floored(self, observed: Arrays, *methods: str) -> Estimate:
        estimate, unseen = self._estimate(observed), min(self._unseen.get(name, 0.0) for name in methods)
        return estimate._replace(error=float(np.maximum(estimate.error, unseen)), unseen=unseen)

    def _observe(self, method: str) -> Arrays:
        values = self.scores.values[method]
        return {"seeds": _means_by(self.scores.seeds, values), "sample": values}

    def _estimate(self, observed: Arrays) -> Estimate:
        return Estimate(float(observed["seeds"].mean()), np.nan, 0)

    def fits_by_seed(self, method: str) -> list[list[Fit]]:
        """Nothing, unless there is a stored fit behind each score and the metric can be taken by row."""
        if self.scores.metric is None or self.scores.metric.influence is None:
            return []
        fits = self.scores.fits(method)
        if len(fits) != len(self.scores.seeds):
            return []
        return [list(folds) for _, folds in groupby(fits, key=lambda fit: fit.seed)]


class Seeds(Sample):
    """Seeds on rows that took part in fitting. Their spread is the optimiser's, and supports no test."""

    over = "seeds"
    interval_text = "over seeds (the optimiser's variation only)"

    def _observe(self, method: str) -> Arrays:
        return dict.fromkeys(("seeds", "sample"), super()._observe(method)["seeds"])

    def _estimate(self, observed: Arrays) -> Estimate:
        estimate = corrected_mean(observed["seeds"])
        return estimate._replace(error=estimate.error or np.nan)


class Splits(Sample):
    """Random splits of one set of rows."""

    over, test = "splits", "corrected_t"
    interval_text = "corrected for overlapping training sets"
    test_title = "Corrected t-tests"
    test_text = "the corrected resampled t-test (Nadeau and Bengio 2003)"
    _tested: int | None = None

    @property
    def independent(self) -> float:
        scores = self.scores
        return min(self._tested or np.inf, scores.groups or scores.n_train + scores.n_test)

    def remarks(self) -> list[str]:
        held = {key for method in self.scores.values for key in self.observed(method)}
        sentences = {
            "rows": "The standard error of that t-test was at least the one that the rows' own results give, "
            "by groups where there were any (after Agresti and Min 2005).",
            "pooled": "Where a fold lacked a class, each seed's folds were scored together "
            "(Forman and Scholz 2010).",
        }
        return [sentence for key, sentence in sentences.items() if key in held]

    def _observe(self, method: str) -> Arrays:
        observed, metric = super()._observe(method), self.scores.metric
        by_seed = self.fits_by_seed(method)
        if metric is None or not by_seed:
            copied = np.allclose(observed["sample"], observed["seeds"][_codes(self.scores.seeds)], 0, 1e-12)
            if metric and metric.by_class and copied and self.n_seeds < len(self.scores.seeds):
                # Pooled folds all hold their seed's score. Seeds share rows, so their spread is no test.
                del observed["sample"]
            return observed
        values = [row_values(metric, fits) for fits in by_seed]
        if any(len(scored_together(metric, fits)) < len(fits) for fits in by_seed):
            seeds = np.array([np.mean(fold_scores(metric, fits)) for fits in by_seed])
            shares = np.concatenate([_shares_of_folds(*pair) for pair in zip(by_seed, values, strict=True)])
            observed = {"seeds": seeds, "sample": shares, "pooled": np.empty(0)}
        groups = np.concatenate([groups_of(fit) for fits in by_seed for fit in fits])
        pull = np.concatenate(
            [(part - observed["seeds"].mean()) / (len(part) * len(values)) for part in values]
        )
        if np.isfinite(pull).all():
            observed["rows"] = np.bincount(_codes(groups), pull)
            self._tested = len(observed["rows"])
            self._unseen[method] = _one_more_row(metric, by_seed, values)
        return observed

    def _estimate(self, observed: Arrays) -> Estimate:
        if "sample" not in observed:
            return super()._estimate(observed)
        estimate = corrected_mean(observed["sample"], self.scores.n_test / self.scores.n_train)
        if "rows" not in observed or np.isnan(estimate.error):
            return estimate
        # However many splits are drawn, they cannot know more than the rows do.
        count = self.independent
        if count < 2:
            return estimate._replace(error=np.nan)
        by_rows = math.hypot(*observed["rows"].tolist()) * math.sqrt(_BOTH_ROLES * count / (count - 1))
        return Estimate(estimate.mean, max(estimate.error, by_rows), min(estimate.freedom, count - 1))


class Partitions(Splits):
    """Published splits. Every seed repeats them, so a split counts once, with its mean over the seeds."""

    over = "partitions"
    test_text = (
        "the corrected resampled t-test (Nadeau and Bengio 2003) on each partition's mean over the seeds"
    )

    def _observe(self, method: str) -> Arrays:
        observed, seeds = super()._observe(method), _codes(self.scores.seeds)
        if "sample" in observed:
            starts = np.unique(seeds, return_index=True)[1]
            observed["sample"] = _means_by(np.arange(len(seeds)) - starts[seeds], observed["sample"])
        return observed


class OneSplit(Partitions):
    """A single published split. Its test rows and the seeds are two sources of chance."""

    over, test = "test_rows", "paired_t"
    interval_text = "over test rows and over seeds"
    test_title = "Paired t-tests over test rows"
    test_text = (
        "a paired t-test over the test rows, with its variance widened for the one training set "
        "and the variation between seeds added"
    )
    needs_seeds = True

    def remarks(self) -> list[str]:
        return []

    def _estimate(self, observed: Arrays) -> Estimate:
        mean, count = float(observed["seeds"].mean()), self.independent
        if "rows" not in observed or count < 2:
            return Estimate(mean, np.nan, 0)
        # One training set cannot show its own luck, which counts for more the smaller it is.
        roles = _BOTH_ROLES + self.scores.n_test / self.scores.n_train
        error = math.hypot(*observed["rows"].tolist()) * math.sqrt(roles * count / (count - 1))
        return with_seeds(Estimate(mean, error, count - 1), observed["seeds"])


class Forecasts(Sample):
    """The forecasts of a series. All seeds share them, so rows and seeds are two sources of chance."""

    over, test = "forecasts", "diebold_mariano"
    interval_text = "over correlated forecasts and over seeds"
    test_title = "Diebold-Mariano tests"
    test_text = (
        "the Diebold-Mariano test (Diebold and Mariano 1995), with a variance that allows for correlated "
        "forecasts (Lazarus et al. 2018) and adds the variation between seeds"
    )
    needs_seeds = True

    @property
    def independent(self) -> float:
        return self.scores.n_test * len(self.scores.seeds) / self.n_seeds

    def _observe(self, method: str) -> Arrays:
        metric, by_seed = self.scores.metric, self.fits_by_seed(method)
        if metric is None or not by_seed:
            return {"seeds": super()._observe(method)["seeds"]}
        values = [row_values(metric, fits) for fits in by_seed]
        if not np.isfinite(values).all():
            return {"seeds": super()._observe(method)["seeds"]}
        seeds = np.array([np.mean(fold_scores(metric, fits)) for fits in by_seed])
        self._unseen[method] = _one_more_row(metric, by_seed, values)
        return {"seeds": seeds, "sample": np.mean(values, axis=0)}

    def _estimate(self, observed: Arrays) -> Estimate:
        if "sample" not in observed:
            return super()._estimate(observed)
        return with_seeds(series_mean(observed["sample"], self.scores.horizon), observed["seeds"])


class Writers(Sample):
    """Writers. They can share a seed's models, so writers and seeds are two sources of chance."""

    over, test = "writers", "paired_t"
    interval_text = "over writers and over seeds"
    test_title = "Paired t-tests over writers"
    test_text = "a paired t-test over writers, with the variation between seeds added to its variance"
    needs_seeds = True

    @property
    def independent(self) -> float:
        return len(set(self.scores.units.tolist()))

    def _observe(self, method: str) -> Arrays:
        return super()._observe(method) | {"sample": _means_by(self.scores.units, self.scores.values[method])}

    def _estimate(self, observed: Arrays) -> Estimate:
        return with_seeds(corrected_mean(observed["sample"]), observed["seeds"])


class Fits(Sample):
    """The final losses of fits that are paired by their split. The rows are given, and only fits are sampled.

    No row is held out from a loss, so overlapping training sets need no correction.
    """

    over, test = "fits", "paired_t"
    interval_text = "over fits to these rows"
    test_title = "Paired t-tests over fits"
    test_text = "a paired t-test over the fits, which speaks of these rows only"

    @property
    def independent(self) -> float:
        return len(self.scores.seeds)

    def _observe(self, method: str) -> Arrays:
        values = self.scores.values[method]
        self._unseen[method] = _one_more_run(values, is_rate=False)
        return super()._observe(method)

    def _floored(self, observed: Arrays, *methods: str) -> Estimate:
        # Optimisers can differ by far less than a loss's own size, so that is no floor under the error.
        return corrected_mean(observed["sample"])._replace(unseen=min(map(self._unseen.__getitem__, methods)))


class Runs(Sample):
    """Independent runs on one fixed problem. Their results are skewed and often tied, so ranks are tested.

    A mean has no interval: a few rare runs can make most of it, and Student's would cover far too seldom.
    """

    over, test = "runs", "rank_sum"
    test_title = "Rank-sum tests"
    test_text = (
        "the two-sided rank-sum test of their runs (Mann and Whitney 1947) or, where its p was larger, the "
        "test for unequal spreads (Brunner and Munzel 2000), with the chance that one's run beats the "
        "other's as the effect size (Vargha and Delaney 2000)"
    )
    paired = False

    def _observe(self, method: str) -> Arrays:
        return dict.fromkeys(("seeds", "sample"), self.scores.values[method])

    def contrast(self, a: str, b: str) -> tuple[Estimate, np.ndarray]:
        """No run of one method belongs with a run of the other."""
        return Estimate(self.mean(a) - self.mean(b), np.nan, 0), np.empty(0)

    def gap_of_means(self, a: str, b: str, is_rate: bool) -> Estimate:
        """Welch's estimate, with the fewer runs' degrees of freedom. It serves only to show equivalence."""
        runs = self.scores.values[a], self.scores.values[b]
        ours, theirs = map(corrected_mean, runs)
        return Estimate(
            ours.mean - theirs.mean,
            math.hypot(ours.error, theirs.error),
            min(ours.freedom, theirs.freedom),
            max(_one_more_run(own, is_rate) for own in runs),
        )


SAMPLES = {
    kind.over: kind for kind in (Sample, Seeds, Splits, Partitions, OneSplit, Forecasts, Writers, Fits, Runs)
}


def groups_of(fit: Fit) -> np.ndarray:
    """Each test row's group. A row that has none is a group of its own."""
    return fit.arrays.get("test_group", fit.arrays["test_rows"])


def _codes(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1]


def _means_by(labels: np.ndarray, values: np.ndarray) -> np.ndarray:
    codes = _codes(labels)
    return np.bincount(codes, values) / np.bincount(codes)


def _shares_of_folds(fits: list[Fit], values: np.ndarray) -> np.ndarray:
    """The jackknife's pseudo-values of a pooled score: one for each fold, with that score as their mean."""
    fold = np.repeat(np.arange(len(fits)), [len(fit.arrays["test_truth"]) for fit in fits])
    return values.mean() + np.bincount(fold, values - values.mean()) * len(fits) / len(values)


def _one_more_run(values: np.ndarray, is_rate: bool) -> float:
    """How far one more run could move the mean, if it had twice the usual error or got every row wrong."""
    return (1.0 if is_rate else abs(float(values.mean()))) / len(values)


def _one_more_row(metric: Metric, by_seed: list[list[Fit]], values: list[np.ndarray]) -> float:
    """How far one more row could move the score. For a rate, this follows Agresti and Min (2005)."""
    rows, truth = (
        np.concatenate([fit.arrays[name] for fits in by_seed for fit in fits])
        for name in ("test_rows", "test_truth")
    )
    truth = truth[np.unique(rows, return_index=True)[1]]
    if metric.step:
        positive = positive_of(by_seed[0][0])
        return metric.step(np.bincount(truth, minlength=1 + (positive or 0)), positive)
    if metric.scale != "rate":
        return _LARGE_ERROR * spread(np.concatenate(values)) / len(truth)
    sizes = np.unique(truth, return_counts=True)[1] if metric.by_class else np.array([len(truth)])
    return float(np.linalg.norm(1 / sizes) / len(sizes))
