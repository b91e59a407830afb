"""Apply a metric to the stored fits of one method and seed."""

from collections.abc import Sequence

import numpy as np

from granubench.core.fits import Fit
from granubench.metrics.contract import Metric, Predictions


def predictions_of(fits: Sequence[Fit]) -> Predictions:
    """The fits' test rows, one fit after another."""
    truth, predicted, scores = (
        np.concatenate([fit.arrays[name] for fit in fits]) if name in fits[0].arrays else None
        for name in ("test_truth", "test_prediction", "test_score")
    )
    assert truth is not None and predicted is not None
    fold = np.repeat(np.arange(len(fits)), [len(fit.arrays["test_truth"]) for fit in fits])
    return Predictions(truth, predicted, scores, fold)


def scored_together(metric: Metric, fits: Sequence[Fit]) -> list[list[Fit]]:
    """Each fold apart, unless a mean over classes would then lose a class (Forman and Scholz 2010)."""
    if metric.by_class and len({frozenset(fit.arrays["test_truth"].tolist()) for fit in fits}) > 1:
        return [list(fits)]
    return [[fit] for fit in fits]


def fold_scores(metric: Metric, fits: Sequence[Fit]) -> list[float]:
    """Each fit's score. Folds that are scored together all have the score of their pooled rows."""
    scores = []
    for together in scored_together(metric, fits):
        scores += [metric.of(predictions_of(together))] * len(together)
    return scores


def row_values(metric: Metric, fits: Sequence[Fit]) -> np.ndarray:
    """A value for each test row of the fits, whose mean is that of `fold_scores`.

    To first order the score is a mean of these, so any test of a mean applies to any metric.
    """
    assert metric.influence is not None
    parts = [predictions_of(together) for together in scored_together(metric, fits)]
    values = [metric.of(rows) + metric.influence(rows) for rows in parts]
    score, typical_size = np.mean([part.mean() for part in values]), np.mean(list(map(len, values)))
    # Each fold counts the same, whatever its size.
    return np.concatenate([score + (part - score) * typical_size / len(part) for part in values])
