"""The number of rules, their overlap and their slopes, by validation within the training rows."""

import numpy as np

from granubench.models.inner_folds import inner_folds, shared_groups
from granubench.models.readable.conclusions import NEGLIGIBLE, Examples
from granubench.models.readable.growth import Premise, faded, grow
from granubench.models.readable.spec import Params
from granubench.models.readable.system import outputs

OVERLAPS = (0.0, 0.5, 1.0)
FOLDS = 5
# Validation needs no more held-out rows than the first, and growing a tree no more rows than the second.
ENOUGH_HELD, ENOUGH_ROWS = 1000, 5000
# A simpler design is taken if its squared error is within this share of the best, or within this margin.
TOLERANCE, STANDARD_ERRORS = 0.02, 1.0


def chosen_design(
    examples: Examples,
    params: Params,
    bounds: np.ndarray,
    groups: np.ndarray | None,
    horizon: int | None,
    rng: np.random.Generator,
) -> tuple[list[Premise], int]:
    """The rules' premises, and the most slopes of a conclusion."""

    def sampled(rows: np.ndarray) -> np.ndarray:
        return rng.choice(rows, ENOUGH_ROWS, replace=False) if len(rows) > ENOUGH_ROWS else rows

    slopes, overlaps = sorted({0, params.max_terms - 1}), OVERLAPS[:1] if params.sharp else OVERLAPS
    margin = STANDARD_ERRORS
    if np.ptp(examples.importance):
        # A few heavy rows cannot tell designs apart, so the simplest would win. Its constants answer all of
        # a rule's rows alike, which leaves the balance between the classes to chance.
        slopes, margin = slopes[-1:], 0.0
    folds = inner_folds(
        len(examples.X), FOLDS, rng, groups=shared_groups(groups), horizon=horizon, enough_held=ENOUGH_HELD
    )
    folds = [(sampled(fit), sampled(held)) for fit, held in folds]
    if not folds:
        return [[]], 0
    errors = np.array(
        [
            np.dstack(
                [
                    _errors(examples.at(fit, most), examples.at(held, 0), params, overlaps, bounds)
                    for fit, held in folds
                ]
            )
            for most in slopes
        ]
    )
    records = examples.records[np.concatenate([held for _, held in folds])]
    simplest = _first_good(errors.reshape(-1, len(records)) / examples.unit**2, records, margin)
    kind, size, overlap = map(int, np.unravel_index(simplest, errors.shape[:3]))
    trees = grow(
        examples.at(sampled(np.arange(len(examples.X))), slopes[kind]), size + 1, params.max_conditions
    )
    return faded(trees[-1], overlaps[overlap]), slopes[kind]


def _errors(
    fit: Examples, held: Examples, params: Params, overlaps: tuple[float, ...], bounds: np.ndarray
) -> np.ndarray:
    """Squared errors, as (numbers of rules, overlaps, rows). A tree that stops growing keeps its last."""
    trees = grow(fit, params.max_rules, params.max_conditions)
    designs = [[faded(tree, one) for one in overlaps] for tree in trees]
    # A tree keeps most premises of the one before it, and each is fitted once.
    distinct = {repr(premise): premise for row in designs for design in row for premise in design}
    rules = dict(zip(distinct, fit.rules(list(distinct.values())), strict=True))
    forecasts = [[outputs([rules[repr(one)] for one in design], held.X) for design in row] for row in designs]
    errors = ((np.clip(forecasts, *bounds) - held.targets) ** 2).sum(axis=3) * held.importance
    return errors[np.minimum(np.arange(params.max_rules), len(trees) - 1)]


def _first_good(errors: np.ndarray, records: np.ndarray, margin: float) -> int:
    """The first design that is not clearly worse than the best. `errors` is (designs, rows)."""
    best = errors[errors.sum(axis=1).argmin()]
    numbers = np.unique(records, return_inverse=True)[1]
    excess = np.array([np.bincount(numbers, own - best) for own in errors])
    standard_errors = excess.std(axis=1) * np.sqrt(excess.shape[1])
    allowed = np.maximum(margin * standard_errors, TOLERANCE * best.sum() + NEGLIGIBLE * len(best))
    return int(np.argmax(excess.sum(axis=1) <= allowed))
