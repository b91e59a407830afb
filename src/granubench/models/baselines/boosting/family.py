"""A boosting library as a baseline. Declaring it imports nothing of the library."""

import inspect
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from granubench.core.errors import UserError, unknown
from granubench.models.baselines.family import Baseline
from granubench.models.contract import Params
from granubench.models.learner import Training

# Each fit has one thread, is silent, writes no file, and is told which columns are categories.
_OURS = {
    *("n_jobs", "thread_count", "verbose", "silent", "logging_level", "allow_writing_files", "random_seed"),
    *("cat_features", "enable_categorical", "feature_types"),
}


@dataclass(frozen=True, kw_only=True)
class Boosting(Baseline):
    """Its `name` is the library's. `keywords` are parameters that its class takes without naming them.

    `synonyms` are other names for parameters of `fixed` and `grids`, each with the name to use.
    `coarse` holds, by task, in the fits that only choose: those of tuning, and those that find the rounds.
    """

    keywords: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    coarse: Mapping[str, Params] = field(default_factory=dict)
    told: tuple[str, ...] = ("groups", "horizon")
    encodes_itself: bool = True
    weighs_rows: bool = True
    standardises: bool = False
    keeps_rows: str = "in the leaves of its trees"

    def checked(self, params: Params, task: str, training: Training) -> Params:
        if not find_spec(self.name):
            raise UserError(
                f"{self.name} is not installed. "
                "Run pip install 'PATH[boosting]', where PATH is granubench's checkout or wheel."
            )
        if params.get("stopping_folds", 1) not in range(1, 6):
            raise UserError(f"stopping_folds is a whole number from 1 to 5, not {params['stopping_folds']!r}")
        for key in params:
            if key in _OURS:
                raise UserError(f"{key} of {self.name} is set by granubench")
            if usual := self.synonyms.get(key):
                raise UserError(f"write {usual} for {key} of {self.name}")
            if key not in (known := self._parameters(task)):
                raise UserError(unknown(f"parameter of {self.name}:", key, known))
        return params

    def build(self, params: Params, task: str, learner: Any, random_state: int) -> Any:
        return super().build(params, task, learner, random_state).set_params(coarse=self.coarse.get(task))

    def trial_params(self, task: str) -> Params:
        return self.in_trials | self.coarse.get(task, {})

    def code(self, task: str) -> list[str]:
        """With the library's class, so that upgrading it trains the fits again."""
        return [*super().code(task), self.class_of(task)]

    def preparation(self, task: str) -> str:
        return (
            "we left categories and missing values to the library, and where boosting stopped early, we "
            "refitted with the mean of the best numbers of rounds in inner folds of each training set"
        )

    def _parameters(self, task: str) -> list[str]:
        """The libraries ignore a keyword that they do not know, or refuse it only when they train."""
        classes = pkgutil.resolve_name(self.class_of(task)).__mro__
        named = (name for one in classes for name in inspect.signature(one.__init__).parameters)
        return sorted({*named, *self.fixed, *self.keywords} - {"self", "args", "kwargs", "params", *_OURS})
