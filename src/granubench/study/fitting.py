"""Train one method on one split, and record what any metric could need."""

import time
from typing import Any

import numpy as np

from granubench.datasets.dataset import Dataset
from granubench.models.registry import FAMILIES
from granubench.study.fits import Fit
from granubench.study.method import Method
from granubench.study.predictor import inputs_of, train
from granubench.study.splits import Split


def fit_split(method: Method, dataset: Dataset, split: Split, protocol: str) -> Fit:
    start = time.process_time()
    predictor = train(method, dataset, split, select_on_test=protocol == "select_on_test")
    info: dict[str, Any] = {
        "cpu_seconds": time.process_time() - start + split.granulation_seconds,
        "random_state": split.random_state,
    }
    arrays = _truths(dataset, split, protocol)
    for side, rows in (("test", split.test), ("train", split.train)):
        inputs = inputs_of(method, dataset, predictor.encoder, rows)
        arrays[f"{side}_prediction"] = predictor.predict(inputs).astype(arrays["test_truth"].dtype)
        if dataset.task == "classification" and (side == "test" or protocol == "svc2004"):
            arrays[f"{side}_score"] = predictor.scores(inputs, len(dataset.classes))
    if predictor.chosen:
        info["chosen"] = predictor.chosen
    if predictor.unconverged:
        info["unconverged"] = True
    if method["model"] in FAMILIES:
        estimator = predictor.estimator
        info |= {"loss": float(estimator.loss_), "evaluations": predictor.evaluations}
        if estimator.curve_.size:
            arrays["curve"] = estimator.curve_
        arrays |= {f"detail_{name}": value for name, value in getattr(estimator, "details_", {}).items()}
    return Fit(split.seed, split.fold, split.unit, arrays, info)


def failed_fit(dataset: Dataset, split: Split, protocol: str, cause: str, will_retry: bool) -> Fit:
    """A failure, with the trivial predictor's predictions: the majority class, or the mean."""
    arrays, y = _truths(dataset, split, protocol), dataset.y[split.train]
    guess = np.bincount(y).argmax() if dataset.task == "classification" else y.mean()
    for side in ("test", "train"):
        arrays[f"{side}_prediction"] = np.full_like(arrays[f"{side}_truth"], guess)
        if dataset.task == "classification":
            arrays[f"{side}_score"] = np.zeros((len(arrays[f"{side}_truth"]), len(dataset.classes)))
    return Fit(split.seed, split.fold, split.unit, arrays, {"will_retry": will_retry}, cause)


def _truths(dataset: Dataset, split: Split, protocol: str) -> dict[str, np.ndarray]:
    y = dataset.y.astype(np.int32) if dataset.task == "classification" else dataset.y
    arrays = {"test_rows": split.test, "test_truth": y[split.test], "train_truth": y[split.train]}
    if "group" in dataset.annotations:
        arrays["test_group"] = dataset.annotations["group"][split.test]
    if protocol == "svc2004":
        for name, values in dataset.annotations.items():
            arrays |= {f"test_{name}": values[split.test], f"train_{name}": values[split.train]}
    return arrays
