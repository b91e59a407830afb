"""Samples whose uncertainty comes from a dataset's rows: splits, partitions and forecasts."""

import math

import numpy as np

from granubench.core.fits import Fit
from granubench.metrics.contract import Metric
from granubench.metrics.held_out import fold_scores, positive_of, row_values, scored_together
from granubench.stats.paired import Estimate, corrected_mean, series_mean, spread, with_seeds
from granubench.stats.sample import Arrays, Sample, codes_of, means_by

# A row sways a score twice: when it is tested, and when it trains the models that test other rows.
# For nearest neighbours the second adds about half to the variance of the first.
_BOTH_ROLES = 1.5
# An error has no upper limit, so the row that was not seen is taken to lie this many deviations out.
_LARGE_ERROR = 2.0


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
            copied = np.allclose(observed["sample"], observed["seeds"][codes_of(self.scores.seeds)], 0, 1e-12)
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
            observed["rows"] = np.bincount(codes_of(groups), pull)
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
        observed, seeds = super()._observe(method), codes_of(self.scores.seeds)
        if "sample" in observed:
            starts = np.unique(seeds, return_index=True)[1]
            observed["sample"] = means_by(np.arange(len(seeds)) - starts[seeds], observed["sample"])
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
    # The forecasts of one path share their errors. Its length is known once a method has been observed.
    path_steps = 1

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
        self.path_steps = max(int(np.max(fit.arrays.get("test_lead", 1))) for fit in by_seed[0])
        return {"seeds": seeds, "sample": np.mean(values, axis=0)}

    def _estimate(self, observed: Arrays) -> Estimate:
        if "sample" not in observed:
            return super()._estimate(observed)
        shared = self.scores.horizon + self.path_steps - 1
        return with_seeds(series_mean(observed["sample"], shared), observed["seeds"])


def groups_of(fit: Fit) -> np.ndarray:
    """Each test row's group. A row that has none is a group of its own."""
    return fit.arrays.get("test_group", fit.arrays["test_rows"])


def _shares_of_folds(fits: list[Fit], values: np.ndarray) -> np.ndarray:
    """The jackknife's pseudo-values of a pooled score: one for each fold, with that score as their mean."""
    fold = np.repeat(np.arange(len(fits)), [len(fit.arrays["test_truth"]) for fit in fits])
    return values.mean() + np.bincount(fold, values - values.mean()) * len(fits) / len(values)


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
