"""The forms, learners and parameters of RBFN and HEN. Light enough for the study file's validation."""

from typing import Any, Literal

from pydantic import Field

from granubench.optimizers.learner import Learner
from granubench.strict import Section

DEFAULT_LEARNER = "jaya_pinv"
SEARCHING_LEARNERS = {
    "gd": Learner(optimizer="gd", searches=("weights",)),
    "ga": Learner(optimizer="ga", searches=("weights",)),
    "jaya": Learner(optimizer="jaya", searches=("widths", "weights")),
    "jaya_full": Learner(optimizer="jaya", searches=("centers", "widths", "weights")),
    **{f"{name}_pinv": Learner(optimizer=name) for name in ("jaya", "de", "pso", "cmaes", "random", "lbfgs")},
}
LEARNERS = ("pinv", *SEARCHING_LEARNERS, "auto")
# The optimiser behind each named learner that has one.
OPTIMIZER_OF = {name: learner.optimizer for name, learner in SEARCHING_LEARNERS.items()}
# Nothing: each learner says what it searches.
ALWAYS_SEARCHES: tuple[str, ...] = ()
GRANULATION_PARAMS = ("n_centers", "scale")


class _Params(Section):
    n_centers: int | None = Field(None, ge=1)
    """Granules for each class (default 3), or in all for regression (default √rows, at most 40)."""
    budget: int = Field(30_000, ge=1)
    """Evaluations of the objective, the first population included."""
    ridge: float = Field(1e-6, ge=1e-12, allow_inf_nan=False)
    """The penalty on the squared weights of standardised hidden outputs (γ of Eq. 6, for each row)."""
    scale: bool = True
    """Scale each input to [1, 2] on the training rows. The paper uses raw inputs."""


class RBFNParams(_Params):
    """The `params` of `model: rbfn`."""

    form: Literal["radial", "additive", "featurewise"] = "radial"
    """The hidden unit."""


class HENParams(_Params):
    """The `params` of `model: hen`."""

    form: Literal["information", "mamta_hanman", "sigmoid", "hanman", "shannon", "adaptive", "hesitancy"] = (
        "information"
    )
    """The hidden unit."""
    alpha: float = Field(1.0, gt=0, le=10)
    """α of Eq. 12, 13 and 20."""
    gamma: float = Field(1.0, gt=0, le=10)
    """γ of Eq. 12 and 13."""
    rho: float = Field(3.0, gt=0, le=10)
    """ρ of Eq. 12 and 13."""
    steps: int = Field(1, ge=0, le=100)
    """How often the form `adaptive` applies Eq. 20."""


def settled(params: _Params, task: str, learner: str | None) -> dict[str, Any]:
    """The value of each parameter that the named learner, or one that is spelled out, uses."""
    values = params.model_dump()
    if params.n_centers is None:
        values["n_centers"] = 3 if task == "classification" else "the root of the training rows, at most 40"
    unused = {"pinv": ("budget",), "auto": ("n_centers", "ridge")}.get(learner or "", ())
    return {key: value for key, value in values.items() if key not in unused}
