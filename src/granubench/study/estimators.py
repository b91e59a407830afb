"""Build a method's estimator."""

import inspect
import pkgutil
from typing import Any

from granubench.datasets.dataset import Dataset
from granubench.models.registry import FAMILIES
from granubench.study.method import Method

# By name, so that an edit to the baselines reruns no other method.
_BASELINES = "granubench.models.baselines"


def build(method: Method, dataset: Dataset, random_state: int, tuned: dict[str, Any] | None = None) -> Any:
    params = {key: _with_number_keys(value) for key, value in (method["params"] | (tuned or {})).items()}
    if family := FAMILIES.get(method["model"]):
        factory = pkgutil.resolve_name(family.estimator_path(dataset.task))
        # Validation turns the study file's 3e4 into a whole number, for one.
        params = family.params(**params).model_dump(exclude_unset=True)
        return factory(
            learner=method["learner_spec"] or method["learner"], random_state=random_state, **params
        )
    if method["model"]:
        estimator = pkgutil.resolve_name(f"{_BASELINES}.make_baseline")(method["model"], dataset.task, params)
    else:
        nested = {key: value for key, value in params.items() if "__" in key}
        factory = pkgutil.resolve_name(method["estimator"])
        if "random_state" in inspect.signature(factory).parameters:
            params["random_state"] = random_state
        estimator = factory(**{key: value for key, value in params.items() if key not in nested})
        if nested:
            estimator.set_params(**nested)
    if hasattr(estimator, "get_params"):
        keys = [key for key in estimator.get_params(deep=True) if key.rpartition("__")[2] == "random_state"]
        # Members of an ensemble must not all be given the same stream.
        estimator.set_params(
            **{key: (random_state + i) % 2**31 for i, key in enumerate(sorted(keys, key=len))}
        )
    elif hasattr(estimator, "random_state"):
        estimator.random_state = random_state
    return estimator


def _with_number_keys(value: Any) -> Any:
    """A plan is JSON, which makes text of the keys in `class_weight: {0: 2}`."""
    if isinstance(value, dict):
        return {int(key) if str(key).isdecimal() else key: item for key, item in value.items()}
    return value
