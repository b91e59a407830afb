"""The rules' conditions. Each step divides the rule whose division lowers the error most."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from granubench.core.minimum_records import are_enough
from granubench.core.rounding import rounded, significant
from granubench.models.readable.conclusions import Examples
from granubench.models.readable.system import Condition

FEWEST_ROWS, LEAST_SHARE = 10, 0.01
# Every input is tried at a few cuts, and then the best one at many.
COARSE_CUTS, FINE_CUTS = 12, 60
# A cut that is not a round number must lower the error by this share, as it does at a jump.
WORTH_DIGITS = 0.1
MOST_INPUTS = 24

Premise = list[Condition]


class Division(NamedTuple):
    """`condition` holds on the `rows` where `holds`. Its `fade` is the widest that is allowed."""

    gain: float
    cost: float
    condition: Condition
    rows: np.ndarray
    holds: np.ndarray


def grow(examples: Examples, max_rules: int, max_conditions: int) -> list[list[Premise]]:
    """The premises of the tree of one rule, of two, and so on."""
    search = _Search(examples, max_conditions)
    trees: list[list[Premise]] = [[[]]]
    divisions = [search.best([], np.arange(len(examples.X)))]
    while len(premises := list(trees[-1])) < max_rules:
        place = int(np.argmax([found.gain if found else 0.0 for found in divisions]))
        if (found := divisions[place]) is None or found.gain <= 0:
            break
        sides = [
            _with_condition(premises[place], found.condition | {"above": above}) for above in (False, True)
        ]
        premises[place : place + 1] = sides
        trees.append(premises)
        if len(premises) < max_rules:
            rows = found.rows[~found.holds], found.rows[found.holds]
            divisions[place : place + 1] = map(search.best, sides, rows)
    return trees


def faded(premises: Sequence[Premise], overlap: float) -> list[Premise]:
    """The premises with each fade scaled by `overlap`, and kept clear of other cuts on the same input."""
    cuts = {(one["inputs"][0], one["cut"]) for premise in premises for one in premise}

    def narrowed(one: Condition) -> Condition:
        gaps = [abs(cut - one["cut"]) / 2 for j, cut in cuts if j == one["inputs"][0] and cut != one["cut"]]
        return one | {"fade": significant(min([overlap * one["fade"], *gaps]), 1, math.floor)}

    return [list(map(narrowed, premise)) for premise in premises]


def _with_condition(premise: Premise, new: Condition) -> Premise:
    """The premise with `new` added, less any condition that it implies, as `below 9` beside `below 4`."""
    kept = [one for one in premise if not _implies(new, one)] + [new]
    order = [one["inputs"] for one in kept]
    return sorted(kept, key=lambda one: (order.index(one["inputs"]), not one["above"]))


def _implies(new: Condition, old: Condition) -> bool:
    if new["is_flag"]:
        return new["above"] and old["above"] and set(new["inputs"]) < set(old["inputs"])
    return new["inputs"] == old["inputs"] and new["above"] == old["above"]


class _Search:
    def __init__(self, examples: Examples, max_conditions: int) -> None:
        self.examples, self.max_conditions = examples, max_conditions
        self.fewest = max(FEWEST_ROWS, math.ceil(LEAST_SHARE * len(examples.X)))
        self.categories = _categories(examples)

    def best(self, premise: Premise, rows: np.ndarray) -> Division | None:
        if len(rows) < 2 * self.fewest or len(premise) >= self.max_conditions:
            return None
        X = self.examples.X[rows]
        tried = [one for j in self._numbers(X, rows) for one in self._cuts(X[:, j], j, COARSE_CUTS)]
        if self.categories:
            residuals = self.examples.linear_residuals(rows)
            tried += [one for levels in self.categories for one in self._subsets(X, rows, levels, residuals)]
        found = self._best_of(tried, X, rows)
        if found is None or found.condition["is_flag"]:
            return found
        (j,) = found.condition["inputs"]
        found = self._best_of([found.condition, *self._cuts(X[:, j], j, FINE_CUTS)], X, rows) or found
        exact = self._best_of(_cuts_near(found.condition, X[:, j]), X, rows)
        if exact and exact.cost < (1 - WORTH_DIGITS) * found.cost:
            found = exact
        # At least half of each side's rows lie outside the band, so that the condition means what it says.
        reach = np.abs(X[:, j] - found.condition["cut"])
        fade = min(float(np.median(reach[side])) for side in (found.holds, ~found.holds))
        return found._replace(condition=found.condition | {"fade": fade})

    def _best_of(self, tried: list[Condition], X: np.ndarray, rows: np.ndarray) -> Division | None:
        if not tried:
            return None
        holds = X.T[[one["inputs"][0] for one in tried]] >= np.array([[one["cut"]] for one in tried])
        for own, one in zip(holds, tried, strict=True):
            if len(one["inputs"]) > 1:
                own[:] = X[:, one["inputs"]].max(axis=1) >= one["cut"]
        records, is_allowed = self.examples.records[rows], np.ones(len(tried), dtype=bool)
        for side in (holds, ~holds):
            is_allowed &= (side.sum(axis=1) >= self.fewest) & are_enough(side, records)
        if not len(allowed := np.flatnonzero(is_allowed)):
            return None
        weights = np.vstack([holds[allowed], ~holds[allowed], np.ones(len(rows))])
        costs = self.examples.choose(weights, rows).costs
        gains = costs[-1] - costs[:-1].reshape(2, -1).sum(axis=0)
        best = allowed[gains.argmax()]
        return Division(float(gains.max()), float(costs[-1] - gains.max()), tried[best], rows, holds[best])

    def _numbers(self, X: np.ndarray, rows: np.ndarray) -> list[int]:
        """The inputs to cut. Of very many, those between whose quarters the targets differ most."""
        inputs = np.flatnonzero(~self.examples.are_flags & (np.ptp(X, axis=0) > 0))
        if len(inputs) > MOST_INPUTS:
            values, targets = X[:, inputs], self.examples.standard_targets[rows]
            quarters = (values > np.quantile(values, (0.25, 0.5, 0.75), axis=0)[:, None]).sum(axis=0)
            gains = sum(
                (((quarters == k).T @ targets) ** 2).sum(axis=1) / np.maximum((quarters == k).sum(axis=0), 1)
                for k in range(4)
            )
            inputs = np.sort(inputs[np.argsort(-gains, kind="stable")[:MOST_INPUTS]])
        return inputs.tolist()

    def _cuts(self, values: np.ndarray, j: int, count: int) -> list[Condition]:
        """Round numbers between neighbouring values, at evenly spaced ranks."""
        ordered = np.sort(values)
        steps = np.flatnonzero(np.diff(ordered) > 0) + 1
        steps = steps[(steps >= self.fewest) & (steps <= len(values) - self.fewest)]
        if len(steps) > count:
            steps = np.unique(steps[np.searchsorted(steps, np.linspace(steps[0], steps[-1], count))])
        # The quartiles, unlike the deviation, ignore a long tail.
        spread = (ordered[3 * len(values) // 4] - ordered[len(values) // 4]) / 1.35 or values.std()
        cuts = {
            rounded((low + high) / 2, max((high - low) / 2, spread / 20))
            for low, high in zip(ordered[steps - 1].tolist(), ordered[steps].tolist(), strict=True)
        }
        return [Condition(inputs=[j], is_flag=False, cut=cut, fade=0.0, above=True) for cut in sorted(cuts)]

    def _subsets(
        self, X: np.ndarray, rows: np.ndarray, levels: np.ndarray, residuals: np.ndarray
    ) -> list[Condition]:
        """Each level alone, and the sets of levels whose `residuals` are highest or lowest."""
        levels = levels[are_enough(X[:, levels].T == 1, self.examples.records[rows])]
        if not len(levels):
            return []
        counts = X[:, levels].sum(axis=0)
        means = X[:, levels].T @ residuals / counts[:, None]
        ranked = levels[np.argsort(means[:, means.var(axis=0).argmax()], kind="stable")].tolist()
        subsets = [[j] for j in levels[counts >= self.fewest].tolist()]
        for size in (
            np.unique(np.linspace(2, len(ranked) // 2, COARSE_CUTS, dtype=int)) if len(ranked) > 3 else ()
        ):
            subsets += [sorted(ranked[:size]), sorted(ranked[-size:])]
        return [Condition(inputs=one, is_flag=True, cut=0.5, fade=0.0, above=True) for one in subsets]


def _cuts_near(condition: Condition, values: np.ndarray) -> list[Condition]:
    """A condition for each gap between the values around a condition's cut."""
    distinct = np.unique(values)
    place, reach = np.searchsorted(distinct, condition["cut"]), 2 * len(distinct) // FINE_CUTS + 1
    near = distinct[max(place - reach, 0) : place + reach].tolist()
    gaps = list(pairwise(near))[:: reach // FINE_CUTS + 1]
    return [condition | {"cut": rounded((low + high) / 2, (high - low) / 2)} for low, high in gaps]


def _categories(examples: Examples) -> list[np.ndarray]:
    """Runs of neighbouring flags of which no row has two, as the encoding of a category leaves them."""
    runs: list[list[int]] = []
    taken = np.zeros(len(examples.X), dtype=bool)
    for j in np.flatnonzero(examples.are_flags).tolist():
        is_set = examples.X[:, j] == 1
        if not runs or runs[-1][-1] != j - 1 or (taken & is_set).any():
            runs.append([])
            taken[:] = False
        runs[-1].append(j)
        taken |= is_set
    if len(runs) > MOST_INPUTS:
        flags = [examples.X[:, run] for run in runs]
        gains = [
            (((own.T @ examples.standard_targets) ** 2).sum(axis=1) / np.maximum(own.sum(axis=0), 1)).sum()
            for own in flags
        ]
        runs = [runs[i] for i in sorted(np.argsort(gains)[-MOST_INPUTS:])]
    return list(map(np.array, runs))
