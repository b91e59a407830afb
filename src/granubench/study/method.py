"""A single method, as plans and jobs pass it around."""

import itertools
import math
import sys
from pathlib import Path
from typing import Any

from granubench.errors import UserError
from granubench.optimizers.registry import OPTIMIZERS

MAX_COMBINATIONS = 1000

# Plain JSON: `model`, `learner` (a name), `learner_spec`, `estimator`, `params` and `tune`.
# A method that has values to choose among also has `tuned_by`, the metric that chooses.
Method = dict[str, Any]


def combinations(grid: dict[str, list[Any]]) -> list[dict[str, Any]]:
    if (count := math.prod(map(len, grid.values()))) > MAX_COMBINATIONS:
        raise UserError(f"a grid may have at most {MAX_COMBINATIONS:,} combinations, not {count:,}")
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def own_class_path(method: Method) -> str | None:
    """The `module.Class` of the user's own estimator or optimiser, if the method has one."""
    optimizer = (method["learner_spec"] or {}).get("optimizer")
    return method["estimator"] or (None if optimizer in OPTIMIZERS else optimizer)


def allow_imports_from(folder: Path) -> None:
    # Cached bytecode is trusted by size and time to the second, so it can outlive a quick edit.
    sys.dont_write_bytecode = True
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
