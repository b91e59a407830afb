"""Refuse to compare final losses that are values of different functions."""

from typing import Any

from granubench.core.errors import UserError
from granubench.models.method import Method


def require_one_objective(methods: dict[str, Method], kind: str, where: str) -> None:
    """Methods may differ in how they search, in what parts they search and in their budget, and no more."""
    for name, method in methods.items():
        if why := _has_none(method):
            raise UserError(f"{where}: {name} {why}. Leave it out, or compare by a held-out metric.")
    (first, ours), *others = ((name, _objective(method, kind)) for name, method in methods.items())
    for name, theirs in others:
        if differing := [key for key in ours | theirs if ours.get(key) != theirs.get(key)]:
            raise UserError(
                f"{where}: {first} and {name} differ in {differing[0]}, so their losses are values of "
                "different functions. Give each an experiment, or compare by a held-out metric."
            )


def _has_none(method: Method) -> str:
    family, training = method.family, method.training
    if family.objective is None:
        return "records no loss"
    if family.granule_params is not None and not training.takes_granules:
        return "makes its own granules, so its loss is another function in each fit"
    if method.tunes_params:
        return "tunes its model, so its loss is another function in each fit"
    return ""


def _objective(method: Method, kind: str) -> dict[str, Any]:
    family = method.family
    settled = family.settled(method.params, kind, method.training)
    weights = method.class_weight if method.weighs == "rows" else None
    return {"model": method.model or method.estimator, "class_weight": weights} | {
        key: settled[key] for key in settled if key not in family.budget_params
    }
