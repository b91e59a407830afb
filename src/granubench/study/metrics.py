"""Every metric of a task, from stored predictions."""

import math
from collections.abc import Sequence

import numpy as np

from granubench.metrics.held_out import fold_scores
from granubench.metrics.registry import METRICS
from granubench.study.fits import Fit


def score_folds(task: str, fits: Sequence[Fit]) -> list[dict[str, float]]:
    """The scores of each fit of one seed and unit. A metric that the rows cannot define is left out."""
    columns = {name: fold_scores(metric, fits) for name, metric in METRICS.items() if metric.task == task}
    return [
        {name: scores[place] for name, scores in columns.items() if not math.isnan(scores[place])}
        | _on_training_rows(task, fit)
        for place, fit in enumerate(fits)
    ]


def _on_training_rows(task: str, fit: Fit) -> dict[str, float]:
    truth, predicted = fit.arrays["train_truth"], fit.arrays["train_prediction"]
    if task == "classification":
        return {"train_accuracy": (truth == predicted).mean()}
    return {"train_mse": np.mean((predicted - truth) ** 2)}


def classification_metrics(fit: Fit) -> dict[str, float]:
    return score_folds("classification", [fit])[0]


def regression_metrics(fit: Fit) -> dict[str, float]:
    return score_folds("regression", [fit])[0]
