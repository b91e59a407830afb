"""Metrics from stored predictions. They are plain NumPy because a study may have 100,000 fits to score."""

import numpy as np

from granubench.study.fits import Fit


def classification_metrics(fit: Fit) -> dict[str, float]:
    """Means over classes leave out a class for which a fold cannot define the metric."""
    truth, predicted, scores = (fit.arrays[f"test_{name}"] for name in ("truth", "prediction", "score"))
    n_classes = scores.shape[1]
    actual, claimed = np.bincount(truth, minlength=n_classes), np.bincount(predicted, minlength=n_classes)
    hits = np.bincount(truth[truth == predicted], minlength=n_classes)
    present, involved = actual > 0, actual + claimed > 0
    metrics = {
        "accuracy": hits.sum() / len(truth),
        "balanced_accuracy": (hits[present] / actual[present]).mean(),
        "f1_macro": (2 * hits[involved] / (actual + claimed)[involved]).mean(),
        "train_accuracy": (fit.arrays["train_truth"] == fit.arrays["train_prediction"]).mean(),
    }
    if present.sum() > 1:
        metrics["roc_auc"] = np.mean([_auc(scores[:, c], truth == c) for c in np.flatnonzero(present)])
    return metrics


def regression_metrics(fit: Fit) -> dict[str, float]:
    truth = fit.arrays["test_truth"]
    errors = fit.arrays["test_prediction"] - truth
    mse = np.mean(errors**2)
    metrics = {
        "mse": mse,
        "rmse": np.sqrt(mse),
        "mae": np.abs(errors).mean(),
        "train_mse": np.mean((fit.arrays["train_prediction"] - fit.arrays["train_truth"]) ** 2),
    }
    if np.ptp(truth) > 0:
        metrics["r2"] = 1 - mse / truth.var()
    return metrics


def _auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The chance that a positive row outscores a negative one, ties counting half."""
    negatives = np.sort(scores[~positive])
    beaten = np.searchsorted(negatives, scores[positive], "left")
    beaten_or_tied = np.searchsorted(negatives, scores[positive], "right")
    return float((beaten + beaten_or_tied).mean() / (2 * len(negatives)))
