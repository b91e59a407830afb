"""A method trained on some rows: its encoding, its tuning and its estimator."""

import random
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from granubench.datasets.dataset import Dataset
from granubench.models.registry import FAMILIES, READS
from granubench.study.encoding import Encoder
from granubench.study.estimators import build, tuning_grid
from granubench.study.method import Method, combinations
from granubench.study.splits import Split, inner_splits

INNER_FOLDS = 3
# A baseline's own grid is searched on a sample of this many rows. A study's `tune` uses them all.
BASELINE_TUNING_ROWS = 2000


@dataclass
class Predictor:
    """`seen` lists the classes that were in training; the estimator knows them as 0, 1, 2…"""

    estimator: Any
    encoder: Encoder
    seen: np.ndarray | None
    chosen: dict[str, Any]
    evaluations: int

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        predicted = np.asarray(self.estimator.predict(inputs), dtype=np.float64)
        if predicted.shape not in ((len(inputs),), (len(inputs), 1)):
            raise ValueError(f"predict returned shape {predicted.shape} for {len(inputs)} rows")
        if not np.isfinite(predicted).all():
            raise FloatingPointError("predict returned NaN or infinity")
        if self.seen is None:
            return predicted.ravel()
        if not np.isin(predicted, np.arange(len(self.seen))).all():
            raise ValueError("predict returned values that are not among the training labels")
        return self.seen[predicted.ravel().astype(int)]

    def scores(self, inputs: np.ndarray, n_classes: int) -> np.ndarray:
        """Shape (rows, all classes), higher for a likelier class."""
        assert self.seen is not None
        margins = hasattr(self.estimator, "decision_function")
        # A margin ranks two classes' rows without saturating; probabilities compare better among more.
        if hasattr(self.estimator, "predict_proba") and not (margins and len(self.seen) == 2):
            own = np.asarray(self.estimator.predict_proba(inputs))
        elif margins:
            own = np.asarray(self.estimator.decision_function(inputs))
            own = np.column_stack([-own, own]) if own.ndim == 1 else own
        else:
            own = (self.predict(inputs)[:, None] == self.seen).astype(float)
        if np.isnan(own).any():
            raise FloatingPointError("the class scores have NaN in them")
        scores = np.full((len(inputs), n_classes), min(own.min(), 0.0))
        scores[:, self.seen] = own
        return scores


def inputs_of(method: Method, dataset: Dataset, encoder: Encoder, rows: np.ndarray) -> np.ndarray:
    if method["model"] in READS:
        return dataset.annotations[READS[method["model"]]][rows, None]
    return encoder.transform(dataset.X[rows])


def train(method: Method, dataset: Dataset, split: Split, select_on_test: bool = False) -> Predictor:
    """Tune and fit on the split's training rows. Only `select_on_test` shows it any other row."""
    encoder = Encoder.fit(dataset, split.train)
    chosen, inner_evaluations = _tune(method, dataset, split, len(encoder.columns))
    extras: dict[str, Any] = {"granules": split.granules} if split.granules else {}
    if select_on_test and method["model"] == "sofpnn":
        held, truth = split.test, dataset.y[split.test]
        if dataset.task == "classification":
            seen = np.unique(dataset.y[split.train])
            held = held[np.isin(truth, seen)]
            truth = np.searchsorted(seen, dataset.y[held])
        extras["validation"] = (inputs_of(method, dataset, encoder, held), truth)
    predictor = _fit(method, dataset, encoder, split.train, split.random_state, chosen, extras)
    predictor.evaluations += inner_evaluations
    return predictor


def _fit(
    method: Method,
    dataset: Dataset,
    encoder: Encoder,
    rows: np.ndarray,
    random_state: int,
    tuned: dict[str, Any],
    extras: dict[str, Any],
) -> Predictor:
    # For users' code that draws from the global generators.
    random.seed(random_state)
    np.random.seed(random_state)  # noqa: NPY002
    seen, y = None, dataset.y[rows]
    if dataset.task == "classification":
        seen, y = np.unique(y, return_inverse=True)
    estimator = build(method, dataset, random_state, tuned)
    with warnings.catch_warnings():
        if not method["estimator"]:
            warnings.filterwarnings("ignore", module="sklearn")
        estimator.fit(inputs_of(method, dataset, encoder, rows), y, **extras)
    return Predictor(estimator, encoder, seen, tuned, int(getattr(estimator, "n_evaluations_", 0)))


def _tune(method: Method, dataset: Dataset, split: Split, n_features: int) -> tuple[dict[str, Any], int]:
    """The grid's best values by inner validation, and the evaluations that finding them took."""
    rows, rng = split.train, np.random.default_rng(split.random_state)
    candidates = combinations(tuning_grid(method, dataset.task, len(rows), n_features))
    if len(candidates) == 1:
        return candidates[0], 0
    if not method["tune"] and method["model"] not in FAMILIES and len(rows) > BASELINE_TUNING_ROWS:
        sample = np.sort(rng.choice(rows, BASELINE_TUNING_ROWS, replace=False))
        rows = rows[-BASELINE_TUNING_ROWS:] if dataset.series else sample
    errors, evaluations = np.zeros(len(candidates)), 0
    for fit, held in inner_splits(dataset, rows, INNER_FOLDS, rng):
        if np.ptp(dataset.y[rows[fit]]) == 0:
            continue
        encoder, truth = Encoder.fit(dataset, rows[fit]), dataset.y[rows[held]]
        inputs = inputs_of(method, dataset, encoder, rows[held])
        for index, tuned in enumerate(candidates):
            try:
                predictor = _fit(method, dataset, encoder, rows[fit], split.random_state, tuned, {})
                misses = predictor.predict(inputs) - truth
            except (ValueError, ArithmeticError):
                # Values that do not suit these rows lose. If none suits them, the real fit says why.
                errors[index] = np.inf
                continue
            errors[index] += np.count_nonzero(misses) if dataset.task == "classification" else misses @ misses
            evaluations += predictor.evaluations
    return candidates[errors.argmin()], evaluations
