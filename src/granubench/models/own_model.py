"""A user's own model, as a family that any optimiser can train. `searched.py` says what it supplies."""

import pkgutil
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import Field

from granubench.core import own_code
from granubench.core.errors import UserError
from granubench.core.strict import Section, validated
from granubench.models.contract import Objective, Params, Part
from granubench.models.learner import Training
from granubench.models.own_estimator import OwnEstimator
from granubench.optimizers.contract import OPTIMIZERS, optimizer_of

# By name, so that an edit to it retrains only the methods that use it.
_SEARCHED = "granubench.models.searched.Searched"
_METHODS = ("n_variables", "loss", "predict")


class _Budget(Section):
    """The one key of `params` that is not the model's."""

    budget: int = Field(30_000, ge=1)

    @classmethod
    def taken_from(cls, params: Params) -> tuple[int, Params]:
        rest = {key: value for key, value in params.items() if key not in cls.model_fields}
        return validated(cls, {key: params[key] for key in params.keys() - rest}, "params").budget, rest


@dataclass(frozen=True, kw_only=True)
class OwnModel(OwnEstimator):
    @classmethod
    def at(cls, path: str) -> Self:
        family, general = super().at(path), (one.name for one in OPTIMIZERS.values() if one.general)
        return replace(
            family,
            text=path,
            learners={name: Training(optimizer=name, searches=("variables",)) for name in general},
            parts={"variables": Part("variables", has_gradient=True)},
            objective=Objective(f"{family.name} loss", f"what {path}.loss gives on the training rows"),
        )

    def checked(self, params: Params, task: str, training: Training) -> Params:
        budget, rest = _Budget.taken_from(params)
        return super().checked(rest, task, training) | ({"budget": budget} if "budget" in params else {})

    def _check_class(self, path: str, training: Training) -> None:
        found = own_code.resolve(path)
        if lacking := [name for name in _METHODS if not callable(getattr(found, name, None))]:
            raise UserError(
                f"{path} takes no learner, as it lacks the method {' and '.join(lacking)}. Add "
                "what docs/model-paper.md describes, or list it as a method of its own, with no learner"
            )
        if optimizer_of(training.optimizer).needs_gradient and not hasattr(found, "gradient"):
            raise UserError(f"{training.optimizer} needs a gradient, and {path} has no method gradient")

    def settled(self, params: Params, task: str, training: Training) -> Params:
        return params | {"budget": _Budget.taken_from(params)[0]}

    def build(self, params: Params, task: str, learner: Any, random_state: int) -> Any:
        (budget, rest), training = _Budget.taken_from(params), self.training(learner)
        model = super().build(rest, task, None, random_state)
        searched = pkgutil.resolve_name(_SEARCHED)
        return searched(model, training.optimizer, dict(training.settings), budget, random_state)

    def code(self, task: str) -> list[str]:
        return [*super().code(task), _SEARCHED]
