"""RBFN and HEN as families: their forms, parameters and learners."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from granubench.core.dataset import Shape
from granubench.core.strict import Section
from granubench.models.contract import Family, Objective, Part
from granubench.models.learner import Training
from granubench.optimizers.contract import OPTIMIZERS


class _Params(Section):
    n_centers: int | None = Field(None, ge=1)
    """Granules for each class (default 3), or in all for regression (default √rows, at most 40)."""
    granulation: Literal["kmeans", "fcm"] = "kmeans"
    """How the granules of each class are found: by k-means, or by fuzzy c-means."""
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

    form: Literal[
        "information",
        "mamta_hanman",
        "sigmoid",
        "hanman",
        "recursive",
        "shannon",
        "hanman_membership",
        "adaptive",
        "hesitancy",
    ] = "information"
    """The hidden unit."""
    alpha: float = Field(1.0, gt=0, le=10)
    """α of Eq. 12, 13 and 20."""
    gamma: float = Field(1.0, gt=0, le=10)
    """γ of Eq. 12 and 13."""
    rho: float = Field(3.0, gt=0, le=10)
    """ρ of Eq. 12 and 13."""
    steps: int = Field(1, ge=0, le=100)
    """How often the form `recursive` applies Eq. 15 to the term of Eq. 14, and `adaptive` applies Eq. 20."""


def _settle(params: _Params, task: str) -> dict[str, Any]:
    usual = {"classification": 3, "regression": "the root of the training rows, at most 40"}[task]
    return params.model_dump() | {"n_centers": params.n_centers or usual}


_HERE = "granubench.models.granular"
_SEARCHING = Training(trainer=f"{_HERE}.search.search", warm=f"{_HERE}.warm.warm")


def _searching(optimizer: str, warm: str, *parts: str) -> Training:
    return replace(_SEARCHING, optimizer=optimizer, searches=parts, warm=f"{_HERE}.warm.{warm}")


LEARNERS = {
    "jaya_pinv": _searching("jaya", "jaya_pinv", "widths"),
    "pinv": Training(
        trainer=f"{_HERE}.trainers.solve",
        text="solved the weights by a regularised pseudo-inverse, with no search",
        unused=("budget",),
    ),
    "gd": _searching("gd", "gd", "weights"),
    "ga": _searching("ga", "ga", "weights"),
    "jaya": _searching("jaya", "jaya", "widths", "weights"),
    "jaya_full": _searching("jaya", "jaya_full", "centers", "widths", "weights"),
    **{
        f"{one.name}_pinv": _searching(
            one.name, "gradient_pinv" if one.needs_gradient else "rival_pinv", "widths"
        )
        for one in OPTIMIZERS.values()
        if one.general and one.name != "jaya"
    },
    "auto": Training(
        trainer=f"{_HERE}.auto.train",
        warm=f"{_HERE}.auto.warm",
        text="chose the widths and the ridge within the training rows and, for radial units, averaged "
        "several networks whose metrics it learned there, from a pilot network (Radhakrishnan et al. 2024) "
        "or by the marginal likelihood (Rasmussen and Williams 2006)",
        unused=("n_centers", "granulation", "ridge"),
        refused={
            **dict.fromkeys(("n_centers", "ridge"), "the learner 'auto' chooses n_centers and ridge itself"),
            "granulation": "the learner 'auto' makes its own granules, so it takes no granulation",
        },
        takes_granules=False,
    ),
}
DEFAULT_LEARNER = next(iter(LEARNERS))


def _seconds(params: dict[str, Any], training: Training, shape: Shape) -> float:
    if not training.takes_granules:
        if params.get("form", "radial") != "radial":
            return 0.05 + 4e-4 * shape.rows
        # The units are learned on a sample. Each row is a granule, until there are too many.
        sample = 1.2e-6 * min(shape.rows, 800) ** 2 * (1 if shape.classes else 1.7)
        return 0.04 + sample + 2e-7 * min(shape.rows, 4000) ** 2 + 1e-4 * max(shape.rows - 12_000, 0)
    usual = 3 if shape.classes else min(shape.rows**0.5, 40)
    granules = (params.get("n_centers") or usual) * (shape.classes or 1)
    units = granules * (shape.features if params.get("form") == "featurewise" else 1)
    memberships = shape.rows * shape.features * granules
    start, evaluation = 0.003 + 1e-8 * memberships, 0.0
    if training.optimizer:
        evaluation = 1e-6 + 6e-10 * units**2
    if "centers" in training.searches:
        evaluation += 2e-6 + 3e-10 * memberships
    elif "widths" in training.searches:  # The covariances are tabled once, so an evaluation reads no rows.
        start += 3e-8 * (memberships + shape.rows * units**2)
        evaluation += 5e-9 * units**2
    return start + evaluation * params.get("budget", _Params.model_fields["budget"].default)


def _family(name: str, prefix: str, text: str, params: type[_Params]) -> Family:
    return Family(
        name=name,
        text=f"{text} (Hanmandlu et al. 2019)",
        works={
            "Hanmandlu et al. 2019": "Hanmandlu, M., Shivansh, R. and Vasikarla, S. (2019). Design of "
            "Hanman entropy network from radial basis function network. Journal of Modern Physics 10, "
            "1505–1521. doi:10.4236/jmp.2019.1013100.",
            "Radhakrishnan et al. 2024": "Radhakrishnan, A., Beaglehole, D., Pandit, P. and Belkin, M. "
            "(2024). Mechanism for feature learning in neural networks and backpropagation-free machine "
            "learning models. Science 383, 1461–1467.",
            "Rasmussen and Williams 2006": "Rasmussen, C. E. and Williams, C. K. I. (2006). Gaussian "
            "Processes for Machine Learning. MIT Press.",
        },
        estimators={
            "classification": f"{_HERE}.estimators.{prefix}Classifier",
            "regression": f"{_HERE}.estimators.{prefix}Regressor",
        },
        params=params,
        settle=_settle,
        learners=LEARNERS,
        parts={
            "centers": Part("centres", default=False),
            "widths": Part("widths", has_gradient=True),
            "weights": Part("weights", has_gradient=True, default=False),
        },
        searching=_SEARCHING,
        told=("groups", "horizon"),
        granule_params=("n_centers", "granulation", "scale"),
        objective=Objective(
            "training loss",
            "the mean squared error on the training rows, plus the ridge penalty under every "
            "learner but auto",
        ),
        page=f"{_HERE}.views.explain",
        plain_state=True,
        seconds=_seconds,
    )


RBFN = _family("rbfn", "RBFN", "the radial basis function network", RBFNParams)
HEN = _family("hen", "HEN", "the Hanman entropy network", HENParams)
DECLARED = (RBFN, HEN)
