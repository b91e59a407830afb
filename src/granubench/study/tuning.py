"""Choose a method's parameters by inner validation, scored by the experiment's metric."""

import itertools
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from granubench.datasets.dataset import Dataset
from granubench.datasets.signatures.kinds import GENUINE
from granubench.models.baseline_options import Axis
from granubench.study.encoding import Encoder
from granubench.study.fits import Fit
from granubench.study.grids import INNER_FOLDS, has_choice, most_tuning_rows, trial_settings, tuning_grid
from granubench.study.method import Method
from granubench.study.metric_names import METRICS
from granubench.study.metrics import classification_metrics, regression_metrics
from granubench.study.predictor import fit_predictor, inputs_of
from granubench.study.splits import Split, inner_splits
from granubench.study.verification import FORGERIES, equal_error

# For each axis, a position in its values. The values before them have negative positions.
Point = tuple[int, ...]


def tune(method: Method, dataset: Dataset, split: Split, n_features: int) -> tuple[dict[str, Any], int]:
    """The best values, and the evaluations that finding them took."""
    rows, rng = split.train, np.random.default_rng(split.random_state)
    grid = {key: axis.sized(len(rows), n_features) for key, axis in tuning_grid(method, dataset.task).items()}
    if not has_choice(grid):
        return {key: axis.values[0] for key, axis in grid.items()}, 0
    if (most := most_tuning_rows(method)) and len(rows) > most:
        rows = rows[-most:] if dataset.series else np.sort(rng.choice(rows, most, replace=False))
    folds = [
        (rows[fit], rows[held], Encoder.fit(dataset, rows[fit]))
        for fit, held in inner_splits(dataset, rows, INNER_FOLDS, rng)
        if np.ptp(dataset.y[rows[fit]]) > 0
    ]
    evaluations = 0

    def error(values: dict[str, Any]) -> float:
        nonlocal evaluations
        values = trial_settings(method, dataset.task) | values
        predictions, scores = [], []
        try:
            for fit, held, encoder in folds:
                predictor = fit_predictor(method, dataset, encoder, fit, split.random_state, values, {})
                evaluations += predictor.evaluations
                inputs = inputs_of(method, dataset, encoder, held)
                predictions.append(predictor.predict(inputs))
                if dataset.task == "classification":
                    scores.append(predictor.scores(inputs, len(dataset.classes)))
        except (ValueError, ArithmeticError):
            # Values that do not suit these rows lose. If none suits them, the real fit says why.
            return np.inf
        if not folds:
            return np.inf
        held_rows = np.concatenate([held for _, held, _ in folds])
        pooled = np.concatenate(predictions), np.concatenate(scores) if scores else None
        return pooled_error(method["tuned_by"], dataset, held_rows, *pooled)

    return search(grid, error), evaluations


def search(grid: dict[str, Axis], error: Callable[[dict[str, Any]], float]) -> dict[str, Any]:
    """The values of least error, the earliest tried in a tie.

    Where the winner lies on an edge, the axis's next value is tried with the winner's other values. If it
    does better, it joins the grid, and is tried with all the others too.
    """
    axes = list(grid.values())

    def values_at(point: Point) -> dict[str, Any]:
        return {
            key: [*axis.before, *axis.values, *axis.after][len(axis.before) + position]
            for (key, axis), position in zip(grid.items(), point, strict=True)
        }

    @cache
    def error_at(point: Point) -> float:
        return error(values_at(point))

    spans = [list(range(len(axis.values))) for axis in axes]
    best = min(itertools.product(*spans), key=error_at)
    while True:
        beyond = (
            (i, (*best[:i], position, *best[i + 1 :]))
            for i, axis in enumerate(axes)
            for position in (best[i] - 1, best[i] + 1)
            if position not in spans[i] and -len(axis.before) <= position < len(axis.values) + len(axis.after)
        )
        better = next(((i, point) for i, point in beyond if error_at(point) < error_at(best)), None)
        if better is None:
            return values_at(best)
        i, point = better
        spans[i].append(point[i])
        best = min(point, *itertools.product(*spans), key=error_at)


def pooled_error(
    metric: str, dataset: Dataset, rows: np.ndarray, predictions: np.ndarray, scores: np.ndarray | None
) -> float:
    """The metric of all inner predictions together, signed so that less is better. Infinite if undefined."""
    if METRICS[metric].task == "verification":
        assert scores is not None
        value = _equal_error_rate(metric, dataset, rows, scores[:, 1])
    else:
        sides = itertools.product(
            ("test", "train"), {"truth": dataset.y[rows], "prediction": predictions}.items()
        )
        arrays = {f"{side}_{name}": array for side, (name, array) in sides} | {"test_rows": rows}
        if scores is None:
            value = regression_metrics(Fit(0, 0, arrays=arrays)).get(metric, np.nan)
        else:
            value = classification_metrics(Fit(0, 0, arrays=arrays | {"test_score": scores})).get(
                metric, np.nan
            )
    if np.isnan(value):
        return np.inf
    return float(-value if METRICS[metric].higher_is_better else value)


def _equal_error_rate(metric: str, dataset: Dataset, rows: np.ndarray, scores: np.ndarray) -> float:
    kind, writer, trial = (dataset.annotations[key][rows] for key in ("kind", "writer", "trial"))
    counted, genuine = np.isin(kind, (GENUINE, FORGERIES[metric.split("_")[1]])), kind == GENUINE
    thresholds = [counted]
    if not metric.endswith("_global"):
        pairs = np.unique(np.column_stack([writer, trial]), axis=0)
        thresholds = [counted & (writer == one) & (trial == number) for one, number in pairs]
    rates = [
        equal_error(scores[shared], genuine[shared], writer[shared])[0]
        for shared in thresholds
        if 0 < genuine[shared].sum() < shared.sum()
    ]
    return float(np.mean(rates)) if rates else np.nan
