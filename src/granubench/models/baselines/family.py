"""A baseline: another author's estimator, with its inputs standardised and a grid that tunes it."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from granubench.core.errors import UserError, unknown
from granubench.models.axis import Axis
from granubench.models.contract import Family, Params
from granubench.models.learner import Training
from granubench.models.own_estimator import seeded, with_number_keys

_STANDARDISED = "granubench.models.baselines.estimators.standardised"
_SIZES = "granubench.models.baselines.sizes"
# Each look-up of a dotted name tries an import that fails, and tuning builds hundreds of estimators.
_resolve = cache(pkgutil.resolve_name)


@dataclass(frozen=True, kw_only=True)
class Baseline(Family):
    """A study's `params` are those of the estimator, without its scaling.

    `grids` and `texts` are by task. `fixed` holds unless a study overrides it, and so does `in_trials`.
    `solvers` are the library's classes, where `estimators` are ours that run them and do their own scaling.
    `count` gives the sizes of the fitted estimator, without its scaling.
    `stand_ins` is the module with the `Classifier` and `Regressor` that tuning fits in the estimator's place.
    """

    grids: Mapping[str, Mapping[str, Axis]] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)
    fixed: Params = field(default_factory=dict)
    in_trials: Params = field(default_factory=dict)
    standardises: bool = True
    solvers: Mapping[str, str] = field(default_factory=dict)
    count: Callable[[Any], Mapping[str, int]] | None = None
    stand_ins: str = ""

    def training(self, learner: Any) -> Training:
        return replace(super().training(learner), warm=f"{self.stand_ins}.warm" if self.stand_ins else "")

    def checked(self, params: Params, task: str, training: Training) -> Params:
        if params:  # Otherwise there is no need to import scikit-learn.
            estimator = _resolve(self.class_of(task))(**self.fixed)
            for key in params.keys() - estimator.get_params().keys():
                raise UserError(unknown(f"parameter of {self.name}:", key, estimator.get_params()))
            try:
                estimator.set_params(**params)._validate_params()
            except ValueError as error:
                raise UserError(str(error)) from None
        return params

    def settled(self, params: Params, task: str, training: Training) -> Params:
        return self.fixed | params

    def build(self, params: Params, task: str, learner: Any, random_state: int) -> Any:
        factory, params = _resolve(self.estimators[task]), self.fixed | with_number_keys(params)
        estimator = factory(params) if self.solvers else factory(**params)
        return seeded(_resolve(_STANDARDISED)(estimator) if self._is_pipeline else estimator, random_state)

    def for_trial(self, estimator: Any, task: str, n_rows: int, shared: dict[str, Any]) -> Any:
        if not self.stand_ins:
            return estimator
        stand_in = _resolve(self._stand_in(task))
        unscaled = getattr(estimator, "regressor", estimator)[-1]
        return stand_in(unscaled, shared) if stand_in.suits(unscaled, n_rows) else estimator

    def class_of(self, task: str) -> str:
        return (self.solvers or self.estimators)[task]

    def weight_argument(self, estimator: Any) -> str:
        name = super().weight_argument(estimator)
        return f"{estimator.steps[-1][0]}__{name}" if name and hasattr(estimator, "steps") else name

    def code(self, task: str) -> list[str]:
        names = [self.estimators[task]]
        if self._is_pipeline:
            names.append(_STANDARDISED)
        if self.count:
            names.append(_SIZES)
        if self.stand_ins:
            names.append(self._stand_in(task))
        return names

    def sizes(self, estimator: Any) -> Mapping[str, Any]:
        if self.count is None:
            return {}
        return self.count(getattr(estimator, "regressor_", estimator)[-1] if self._is_pipeline else estimator)

    def named(self, task: str) -> str:
        return self.texts.get(task, self.text)

    def preparation(self, task: str) -> str:
        if not self.standardises:
            return ""
        scaled = {"classification": "inputs", "regression": "inputs and the target"}[task]
        return (
            f"we used scikit-learn (Pedregosa et al. 2011), with the {scaled} standardised inside each "
            "training set"
        )

    def grid(self, task: str) -> Mapping[str, Axis]:
        return self.grids.get(task, {})

    def trial_params(self, task: str) -> Params:
        return self.in_trials

    @property
    def wraps_class(self) -> bool:
        return not any(self.class_of(task).startswith("granubench.") for task in self.estimators)

    def _stand_in(self, task: str) -> str:
        return f"{self.stand_ins}.{'Classifier' if task == 'classification' else 'Regressor'}"

    @property
    def _is_pipeline(self) -> bool:
        return self.standardises and not self.solvers
