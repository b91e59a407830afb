"""The values among which tuning chooses."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from granubench.core.errors import UserError

MAX_COMBINATIONS = 1000


@dataclass(frozen=True)
class Axis:
    """The values to try for one parameter. Of two that tie the first wins, so the smoother come first.

    While an end of `values` wins, the grid grows through `before` or `after`. All three are in one order.
    """

    values: list[Any]
    before: list[Any] = field(default_factory=list)
    after: list[Any] = field(default_factory=list)
    per_feature: bool = False
    counts_rows: bool = False

    def sized(self, n_rows: int, n_features: int) -> Self:
        """The values for a table of this size."""

        def fitted(values: list[Any]) -> list[Any]:
            if self.counts_rows:
                return [value for value in values if value <= max(n_rows // 2, 1)]
            return [value / n_features for value in values] if self.per_feature else values

        return replace(self, values=fitted(self.values), before=fitted(self.before), after=fitted(self.after))


def has_choice(grid: Mapping[str, Axis]) -> bool:
    return math.prod(len(axis.values) for axis in grid.values()) > 1


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    if (count := math.prod(map(len, grid.values()))) > MAX_COMBINATIONS:
        raise UserError(f"a grid may have at most {MAX_COMBINATIONS:,} combinations, not {count:,}")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
