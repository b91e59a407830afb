"""Each rule's conclusion: a few terms, fitted by least squares to that rule's own rows.

Fitting all rules together would err less on the training rows, but their conclusions could then cancel, and
none would say what happens to its rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from granubench.core.minimum_records import FEWEST_RECORDS, are_enough
from granubench.core.rounding import rounded
from granubench.models.readable.system import Condition, Rule, strength

# A conclusion draws on at most this many of a wide table's inputs.
MOST_CANDIDATES = 20
# A term costs at least so many residual variances. AIC charges 2, and a search over terms needs more.
LEAST_TERM_COST = 4.0
# The least of an input's variance that the terms before it must leave, or its slope would be noise.
LEAST_OWN_VARIANCE = 1e-4
# Errors under this share of the target's variance count as none. A nearly pure class needs no slope.
NEGLIGIBLE, NEGLIGIBLE_FOR_CLASSES = 1e-9, 0.02
BLOCK_ROWS = 2000


class Choice(NamedTuple):
    """For each set of rows: its penalised error, its `terms` among the candidates, and how many it takes."""

    costs: np.ndarray
    terms: np.ndarray
    counts: np.ndarray


class Examples:
    """Training rows, with targets of shape (rows, outputs) and the number of each row's record.

    An input is a flag if it is always 0 or 1. `importance` has how much each row's error counts.
    """

    def __init__(
        self,
        X: np.ndarray,
        targets: np.ndarray,
        records: np.ndarray,
        max_slopes: int,
        are_flags: np.ndarray,
        importance: np.ndarray | None = None,
    ) -> None:
        self.importance = np.ones(len(X)) if importance is None else importance
        self.X, self.targets, self.records, self.max_slopes = X, targets, records, max_slopes
        self.are_flags = are_flags
        varying = np.flatnonzero(np.ptp(X, axis=0) > 0)
        # The best of p useless inputs gains about 2 ln p residual variances by luck.
        self.term_cost = max(LEAST_TERM_COST, 2 * np.log(len(varying) or 1))
        self.unit = float(np.sqrt(targets.var(axis=0).sum())) or 1.0
        self.negligible = NEGLIGIBLE_FOR_CLASSES if np.isin(targets, (0, 1)).all() else NEGLIGIBLE
        self.standard_targets = (targets - targets.mean(axis=0)) / self.unit
        inputs = (X[:, varying] - X[:, varying].mean(axis=0)) / X[:, varying].std(axis=0)
        kept = _promising(inputs, self.standard_targets) if max_slopes else varying[:0]
        self.candidates, self.standard = varying[kept], inputs[:, kept]
        values = X[:, self.candidates]
        self.unusual = values != np.quantile(values, 0.5, axis=0, method="lower")

    def at(self, rows: np.ndarray, max_slopes: int) -> "Examples":
        return Examples(
            self.X[rows],
            self.targets[rows],
            self.records[rows],
            max_slopes,
            self.are_flags,
            self.importance[rows],
        )

    def choose(self, weights: np.ndarray, rows: np.ndarray) -> Choice:
        """Forward selection, at once for all the rows of `weights`, which has shape (sets, `rows`)."""
        n_sets, n_candidates = len(weights), len(self.candidates)
        sizes, products, errors = self._moments(weights * self.importance[rows], rows)
        # Kish's effective number of rows, which is small where a few rows carry most of the weight.
        n_rows = sizes * (sizes / (weights @ self.importance[rows] ** 2))
        is_open = self._are_supported(weights, rows)
        floor = (
            LEAST_OWN_VARIANCE * np.einsum("sii->si", products[:, :, :n_candidates]) + 1e-9 * sizes[:, None]
        )
        terms = np.zeros((n_sets, min(self.max_slopes, n_candidates)), dtype=int)
        costs, each = [self._penalised(errors, sizes, n_rows, 1)], np.arange(n_sets)
        for step in range(terms.shape[1]):
            left = np.einsum("sii->si", products[:, :, :n_candidates])
            is_usable = is_open & (left > floor)
            left = np.where(is_usable, left, np.inf)
            gains = (products[:, :, n_candidates:] ** 2).sum(axis=2) / left
            terms[:, step] = best = gains.argmax(axis=1)
            errors = np.where(is_usable[each, best], errors - gains[each, best], np.inf)
            costs.append(self._penalised(errors, sizes, n_rows, step + 2))
            pivot = products[each, best]
            products = products - pivot[:, :n_candidates, None] * (pivot / left[each, best, None])[:, None]
        return Choice(np.min(costs, axis=0), terms, np.argmin(costs, axis=0))

    def rules(self, premises: Sequence[list[Condition]]) -> list[Rule]:
        """A rule depends on its own premise alone."""
        weights = np.array([strength(conditions, self.X) for conditions in premises])
        _, terms, counts = self.choose(weights, np.arange(len(self.X)))
        return [
            self._rule(conditions, np.sort(self.candidates[own[:count]]), weight * self.importance)
            for conditions, own, count, weight in zip(premises, terms, counts, weights, strict=True)
        ]

    def linear_residuals(self, rows: np.ndarray) -> np.ndarray:
        """These rows' residuals after a linear fit to the inputs that are not flags."""
        design = np.column_stack(
            [np.ones(len(rows)), self.standard[rows][:, ~self.are_flags[self.candidates]]]
        )
        targets = self.standard_targets[rows]
        return targets - design @ np.linalg.lstsq(design, targets, rcond=None)[0]

    def _penalised(
        self, errors: np.ndarray, sizes: np.ndarray, n_rows: np.ndarray, n_terms: int
    ) -> np.ndarray:
        """An estimate of the squared error on new rows. A term needs three rows."""
        errors = np.maximum(errors, self.negligible * sizes)
        costs = errors * (1 + self.term_cost * n_terms / np.maximum(n_rows - n_terms, 1))
        return np.where(n_rows >= 3 * n_terms, costs, np.inf) if n_terms > 1 else costs

    def _are_supported(self, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Shape (sets, candidates). A slope that rests on a few unusual rows would disclose their targets."""
        supported = weights @ self.unusual[rows] >= FEWEST_RECORDS
        members, records = weights >= 0.5, self.records[rows]
        n_unusual = (1.0 * members) @ self.unusual[rows]
        fewest = np.minimum(n_unusual, members.sum(axis=1)[:, None] - n_unusual)
        are_flags = self.are_flags[self.candidates]
        supported &= ~are_flags | (fewest >= FEWEST_RECORDS)
        # Counting records is slow, and needless where the rows are more than too few records could hold.
        in_doubt = supported & (fewest <= (FEWEST_RECORDS - 1) * np.bincount(records).max())
        for i in np.flatnonzero(are_flags & in_doubt.any(axis=0)):
            for side in (self.unusual[rows, i], ~self.unusual[rows, i]):
                supported[:, i] &= are_enough(members[:, side], records[side])
        return supported

    def _moments(self, weights: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each set's size, its centred products of inputs with inputs and targets, and its squared error."""
        n_candidates = len(self.candidates)
        both = np.hstack([self.standard[rows], self.standard_targets[rows]])
        sizes, sums = weights.sum(axis=1), weights @ both
        products = -sums[:, :n_candidates, None] * (sums / sizes[:, None])[:, None]
        for start in range(0, len(rows), BLOCK_ROWS):
            block = both[start : start + BLOCK_ROWS]
            pairs = (block[:, :n_candidates, None] * block[:, None]).reshape(len(block), -1)
            products += (weights[:, start : start + BLOCK_ROWS] @ pairs).reshape(products.shape)
        squares = weights @ (both[:, n_candidates:] ** 2).sum(axis=1)
        return sizes, products, squares - (sums[:, n_candidates:] ** 2).sum(axis=1) / sizes

    def _rule(self, conditions: list[Condition], inputs: np.ndarray, weights: np.ndarray) -> Rule:
        """Its numbers are rounded as far as its error allows, so the printed rule is the model itself."""
        rows = np.flatnonzero(weights)
        shares, values, targets = (
            weights[rows] / weights.sum(),
            self.X[rows[:, None], inputs],
            self.targets[rows],
        )
        means, outcome, root = shares @ values, shares @ targets, np.sqrt(shares)[:, None]
        spreads = np.sqrt(shares @ (values - means) ** 2)
        design, wanted = root * (values - means) / spreads, root * (targets - outcome)
        effects = np.linalg.lstsq(design, wanted, rcond=None)[0]
        error = np.sqrt(((wanted - design @ effects) ** 2).sum() / targets.shape[1])
        slack = max(error / 8, 1e-4 * self.unit)
        slopes = np.vectorize(rounded, otypes=[float])(effects / spreads[:, None], slack / spreads[:, None])
        are_flags = self.are_flags[inputs]
        # Rows that a fading condition lets in would pull the typical row away from those that it names.
        own = values[strength(conditions, self.X[rows], sharp=True) > 0].mean(axis=0)
        steps = np.where(are_flags, 1, spreads / 3)
        typical = np.array([rounded(*pair) for pair in zip(own, steps, strict=True)])
        constants = np.array([rounded(value, slack) for value in outcome + (typical - means) @ slopes])
        return Rule(
            conditions=conditions,
            inputs=inputs.tolist(),
            are_flags=are_flags.tolist(),
            typical=typical,
            constants=constants,
            slopes=slopes,
        )


def _promising(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The inputs that matching pursuit picks first, so that many copies of one do not crowd out the rest."""
    if inputs.shape[1] <= MOST_CANDIDATES:
        return np.arange(inputs.shape[1])
    picked: list[int] = []
    residuals = targets
    for _ in range(MOST_CANDIDATES):
        gains = ((inputs.T @ residuals) ** 2).sum(axis=1)
        gains[picked] = -1
        picked.append(int(gains.argmax()))
        residuals = targets - inputs[:, picked] @ np.linalg.lstsq(inputs[:, picked], targets, rcond=None)[0]
    return np.sort(picked)
