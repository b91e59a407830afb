"""Choose a method's parameters by inner validation, scored by the experiment's metric."""

import itertools
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.split import Rows, Split
from granubench.metrics.contract import METRICS, Predictions
from granubench.models.axis import Axis, has_choice
from granubench.models.inner_folds import inner_folds
from granubench.models.method import INNER_FOLDS, Method
from granubench.training.encoding import Encoder
from granubench.training.predictor import ClassScores, Framing, fit_predictor, inputs_of
from granubench.training.ties import dependence

# For each axis, a position in its values. The values before them have negative positions.
Point = tuple[int, ...]


def tune(
    method: Method, dataset: Dataset, split: Split, encoder: Encoder, framing: Framing
) -> tuple[dict[str, Any], int]:
    """The best values, and the evaluations that finding them took. `encoder` is that of all training rows."""
    n_features = len(encoder.columns)
    rows, rng = split.train, np.random.default_rng(split.random_state)
    grid = {key: axis.sized(len(rows), n_features) for key, axis in method.grid(dataset.task).items()}
    if not has_choice(grid):
        return {key: axis.values[0] for key, axis in grid.items()}, 0
    if (most := method.most_tuning_rows) and len(rows) > most:
        rows = rows[-most:] if dataset.series else np.sort(rng.choice(rows, most, replace=False))
    folds = [
        (rows[fit], rows[held], encoder.refitted(dataset, rows[fit]), dict[str, Any]())
        for fit, held in inner_splits(dataset, rows, INNER_FOLDS, rng)
        if np.ptp(dataset.y[rows[fit]]) > 0
    ]
    evaluations = 0

    def error(values: dict[str, Any]) -> float:
        nonlocal evaluations
        values = method.trial_params(dataset.task) | values
        predictions, scores = [], list[ClassScores]()
        try:
            for fit, held, encoder, shared in folds:
                told = framing.told(method, dataset, encoder, fit)
                predictor = fit_predictor(
                    method, dataset, encoder, fit, split.random_state, values, told, shared
                )
                evaluations += predictor.evaluations
                predictions.append(framing.predictions(method, dataset, predictor, held, split.path_steps))
                if dataset.classes:
                    inputs = inputs_of(method, dataset, predictor.encoder, held)
                    scores.append(predictor.class_scores(inputs, len(dataset.classes)))
        except (ValueError, ArithmeticError):
            # Values that do not suit these rows lose. If none suits them, the real fit says why.
            return np.inf
        if not folds:
            return np.inf
        held_rows = np.concatenate([held for _, held, *_ in folds])
        ranking = np.concatenate([own.ranking for own in scores]) if scores else None
        known = [own.probabilities for own in scores if own.probabilities is not None]
        probabilities = np.concatenate(known) if len(known) == len(folds) else None
        pooled = np.concatenate(predictions), ranking, probabilities
        return pooled_error(str(method.tuned_by), dataset, held_rows, *pooled)

    if method.trials:
        return min(sampled(grid, method.trials, split.random_state), key=error), evaluations
    return search(grid, error), evaluations


def sampled(grid: dict[str, Axis], trials: int, random_state: int) -> list[dict[str, Any]]:
    """The distinct candidates of a random search. Real numbers are drawn as `RandomizedSearchCV` would."""
    from sklearn.model_selection import ParameterSampler

    if not any(axis.scale for axis in grid.values()):
        trials = min(trials, math.prod(len(axis.values) for axis in grid.values()))
    distributions = {key: _distribution(axis) for key, axis in grid.items()}
    candidates = []
    for drawn in ParameterSampler(distributions, trials, random_state=random_state):
        values = {key: _within(drawn[key], axis) for key, axis in grid.items()}
        if values not in candidates:
            candidates.append(values)
    return candidates


def _distribution(axis: Axis) -> Any:
    from scipy.stats import loguniform, uniform

    if not axis.scale:
        return axis.values
    low, high = axis.values
    high += isinstance(high, int)  # Whole numbers are rounded down, and the last must get its share.
    return loguniform(low, high) if axis.scale == "log" else uniform(low, high - low)


def _within(drawn: Any, axis: Axis) -> Any:
    if not axis.scale:
        return drawn
    low, high = axis.values
    return min(max(math.floor(drawn) if isinstance(low, int) else float(drawn), low), high)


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


def inner_splits(dataset: Dataset, train: np.ndarray, folds: int, rng: np.random.Generator) -> list[Rows]:
    """Folds within the training rows, as positions in `train`. They respect groups, writers and time."""
    labels = dataset.y[train] if dataset.classes else None
    return inner_folds(len(train), folds, rng, labels=labels, **dependence(dataset, train))


def pooled_error(
    metric: str,
    dataset: Dataset,
    rows: np.ndarray,
    predictions: np.ndarray,
    scores: np.ndarray | None,
    probabilities: np.ndarray | None = None,
) -> float:
    """The metric of all inner predictions together, signed so that less is better. Infinite if undefined."""
    annotations = {name: values[rows] for name, values in dataset.annotations.items()}
    pooled = Predictions(
        dataset.y[rows], predictions, scores, None, annotations, probabilities, dataset.positive_class
    )
    value = METRICS[metric].of(pooled)
    if np.isnan(value):
        return np.inf
    return -value if METRICS[metric].higher_is_better else value
