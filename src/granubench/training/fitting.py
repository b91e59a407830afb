"""Train one method on one split, and record what any metric could need."""

import time
from typing import Any

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.fits import Fit
from granubench.core.split import Split
from granubench.models.method import Method
from granubench.protocols.contract import Protocol
from granubench.training.predictor import inputs_of, train


def fit(
    method: Method, dataset: Dataset, split: Split, protocol: Protocol, scored: tuple[str, ...] = ("test",)
) -> Fit:
    """`scored` are the sides of the split whose class scores are kept."""
    start = time.process_time()
    predictor = train(method, dataset, split, protocol.about.shows_test_rows)
    info: dict[str, Any] = {
        "cpu_seconds": time.process_time() - start + split.granulation_seconds,
        "random_state": split.random_state,
    }
    arrays = _truths(dataset, split)
    for side, rows in (("test", split.test), ("train", split.train)):
        inputs = inputs_of(method, dataset, predictor.encoder, rows)
        arrays[f"{side}_prediction"] = predictor.predict(inputs).astype(arrays["test_truth"].dtype)
        if dataset.classes and side in scored:
            arrays[f"{side}_score"] = predictor.scores(inputs, len(dataset.classes))
    if predictor.chosen:
        info["chosen"] = predictor.chosen
    if predictor.unconverged:
        info["unconverged"] = True
    if method.family.objective:
        estimator = predictor.estimator
        info |= {"loss": float(estimator.loss_), "evaluations": predictor.evaluations}
        if (restarts := getattr(estimator, "n_restarts_", None)) is not None:
            info["restarts"] = restarts
        if estimator.curve_.size:
            arrays["curve"] = estimator.curve_
        arrays |= {f"detail_{name}": value for name, value in getattr(estimator, "details_", {}).items()}
    return Fit(split.seed, split.fold, split.unit, arrays, info)


def trivial(dataset: Dataset, split: Split) -> dict[str, np.ndarray]:
    """The majority class, or the mean."""
    arrays, y = _truths(dataset, split), dataset.y[split.train]
    guess = np.bincount(y).argmax() if dataset.classes else y.mean()
    for side in ("test", "train"):
        arrays[f"{side}_prediction"] = np.full_like(arrays[f"{side}_truth"], guess)
        if dataset.classes:
            arrays[f"{side}_score"] = np.zeros((len(arrays[f"{side}_truth"]), len(dataset.classes)))
    return arrays


def _truths(dataset: Dataset, split: Split) -> dict[str, np.ndarray]:
    y = dataset.y.astype(np.int32) if dataset.classes else dataset.y
    arrays = {"test_rows": split.test, "test_truth": y[split.test], "train_truth": y[split.train]}
    if "group" in dataset.annotations:
        arrays["test_group"] = dataset.annotations["group"][split.test]
    return arrays
