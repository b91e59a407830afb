"""A method's full settings, defaults included, as the provenance records them when a study runs."""

import inspect
import math
import pkgutil
from pathlib import Path
from typing import Any

from granubench.files import digest, read_json, write_json
from granubench.models.baseline_options import baseline
from granubench.models.registry import FAMILIES, Family
from granubench.optimizers.registry import FAMILY_OPTIMIZERS, OPTIMIZERS
from granubench.study.code_digest import own_code, user_code, version
from granubench.study.grids import INNER_FOLDS, most_tuning_rows, trial_settings, tuning_grid
from granubench.study.layout import Layout
from granubench.study.method import Method, allow_imports_from, own_class_path


def full_settings(method: Method, task: str, folder: Path, layout: Layout) -> dict[str, Any]:
    """Plain JSON: `estimator`, and the `params` that were not tuned.

    Where they apply: `optimizer`, `searches` and `optimizer_settings`; `tuning`, with each parameter's axis
    in its `grid`; and `libraries`, the versions of what the user's code imports.
    """
    record: dict[str, Any] = {}
    if own_class := own_class_path(method):
        allow_imports_from(folder)
        record["libraries"] = user_code(own_class, folder).libraries
    grid = tuning_grid(method, task)
    tuned = {key: axis for key, axis in grid.items() if len(axis.values) > 1}
    given = method["params"] | {key: axis.values[0] for key, axis in grid.items()}
    if family := FAMILIES.get(method["model"]):
        estimator = family.estimator_path(task)
        named = None if method["learner_spec"] else method["learner"]
        params = family.options.settled(family.params(**given), task, named)
        record |= _search(method, family, layout)
        if "preset" in tuned:
            # Each preset fills in the rest differently.
            params = given
    elif method["model"]:
        about = baseline(method["model"], task)
        estimator, params = (
            about.estimator,
            _stored_defaults(about.estimator, layout) | about.settings | given,
        )
    else:
        estimator, params = method["estimator"], _defaults(method["estimator"]) | given
    if tuned:
        record["tuning"] = {
            "metric": method["tuned_by"],
            "folds": INNER_FOLDS,
            "most_rows": most_tuning_rows(method),
            "trial_settings": trial_settings(method, task),
            "grid": {key: {k: v for k, v in vars(axis).items() if v} for key, axis in tuned.items()},
        }
    fixed = {key: _plain(value) for key, value in params.items() if key not in (*tuned, "random_state")}
    return {"estimator": estimator, "params": fixed} | record


def _search(method: Method, family: Family, layout: Layout) -> dict[str, Any]:
    optimizer, spec = family.optimizer_of(method), method["learner_spec"]
    if optimizer is None:
        return {}
    ours = (OPTIMIZERS | FAMILY_OPTIMIZERS).get(optimizer)
    settings = _stored_defaults(ours, layout) if ours else _defaults(optimizer)
    if spec:
        settings |= spec["settings"]
    elif "population" in family.params.model_fields:
        # A named learner takes the model's own.
        settings.pop("population")
    return {"optimizer": optimizer, "searches": family.searches_of(method), "optimizer_settings": settings}


def _defaults(class_path: str) -> dict[str, Any]:
    parameters = inspect.signature(pkgutil.resolve_name(class_path)).parameters.values()
    return {one.name: _plain(one.default) for one in parameters if one.default is not one.empty}


def _stored_defaults(class_path: str, layout: Layout) -> dict[str, Any]:
    """Importing scikit-learn or Numba would slow every start of a study, so each class is asked once."""
    code = own_code(class_path).digest if class_path.startswith("granubench.") else version("scikit-learn")
    path = layout.work / "defaults" / f"{digest(class_path, code)}.json"
    if path.exists():
        return read_json(path)
    defaults = _defaults(class_path)
    # Checking a study makes no results folder.
    if layout.work.exists():
        write_json(path, defaults)
    return defaults


def _plain(value: Any) -> Any:
    """A value that JSON holds, and that is the same in every process."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    return getattr(value, "__name__", type(value).__name__) if " at 0x" in repr(value) else repr(value)
