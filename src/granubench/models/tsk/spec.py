"""The Takagi-Sugeno-Kang system as a family: its parameters, presets and learners."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pydantic import Field

from granubench.core.dataset import Shape
from granubench.core.errors import UserError
from granubench.core.strict import Section
from granubench.models.contract import Family, Objective, Part
from granubench.models.learner import Training
from granubench.optimizers.contract import OPTIMIZERS

# Every epoch and every evaluation solves for them all, at a cost that grows with their cube.
MOST_COEFFICIENTS = 5000
# Training on free runs solves such equations many more times.
MOST_SIMULATED = 1000
SIMULATION = "simulation"
NEEDS_A_SERIES = (
    "tsk can train on free runs only for a series of numbers. Give the dataset `lags`, or take a learner "
    "that looks one step ahead, such as hybrid"
)


@dataclass(frozen=True)
class Settings:
    """Every parameter with its value settled. `Params` describes them. None is chosen from the rows."""

    granulation: str = "kmeans"
    n_rules: int | None = None
    n_functions: int = 2
    membership: str = "gaussian"
    strength: str = "geometric_mean"
    consequent: str = "linear"
    ridge: float | None = None
    epochs: int = 100
    early_stopping: bool = True
    step: float = 0.01
    budget: int = 5000
    clip: bool = True
    loss: str = "one_step"
    run_steps: int | None = None


PRESETS = {
    "default": Settings(),
    # Jang's sequential least squares start from a large covariance, which amounts to a tiny ridge.
    "anfis": Settings(
        granulation="grid",
        membership="bell",
        strength="product",
        ridge=1e-9,
        epochs=500,
        early_stopping=False,
        clip=False,
    ),
}


class Params(Section):
    """Parameters of `tsk`. One that is left out takes the preset's value."""

    preset: Literal["default", "anfis"] = "default"
    """`anfis` is Jang's design: a grid of bell functions, 500 epochs and no safeguard."""
    granulation: Literal["kmeans", "hcm", "fcm", "grid"] | None = None
    """One rule for each cluster of `kmeans` (also called `hcm`) or of fuzzy c-means (`fcm`), or for each cell
    of a `grid`. Default `kmeans`."""
    n_rules: int | None = Field(None, ge=1, le=1000)
    """The clusters. Default 10, or fewer if there are under 100 rows or over 99 inputs. Under the loss
    `simulation`, held-out runs choose."""
    n_functions: int | None = Field(None, ge=2, le=100)
    """The membership functions of each input, in a grid. Default 2."""
    membership: Literal["gaussian", "bell"] | None = None
    """The shape of the membership functions. Default `gaussian`."""
    strength: Literal["geometric_mean", "product"] | None = None
    """How a rule combines its memberships. A product saturates on many inputs. Default `geometric_mean`."""
    consequent: Literal["linear", "constant"] | None = None
    """What a rule concludes. Default `linear`."""
    ridge: float | None = Field(None, ge=1e-12, allow_inf_nan=False)
    """How hard each rule is drawn to one fit of all rows, in standardised units. By default it is chosen by
    validation within the training rows."""
    epochs: int | None = Field(None, ge=1)
    """The most epochs of the learner `hybrid`. Default 100."""
    early_stopping: bool | None = None
    """Stop it at the epoch that validation within the training rows finds best. Default true."""
    step: float | None = Field(None, gt=0, le=1)
    """The length of its first step, with each input's range as the unit. Default 0.01."""
    budget: int | None = Field(None, ge=1)
    """An optimiser's evaluations of the objective. Default 5,000."""
    clip: bool | None = None
    """Hold inputs and forecasts to their training range, widened by half of it at each end. Default true."""
    loss: Literal["one_step", "simulation"] | None = None
    """What an optimiser minimises on a series: the error of forecasts from known lags, or that of free runs,
    which the learner `simulation` always does. Default `one_step`."""
    run_steps: int | None = Field(None, ge=1)
    """The most steps of a free run in training. By default a run goes on to the next gap, or lasts 25 steps
    (or twice the longest lag) if the series has no other input or its level is followed."""

    def settings(self) -> Settings:
        """The preset, overridden by the parameters that were given."""
        given = self.model_dump(exclude={"preset"}, exclude_none=True)
        if self.granulation == "hcm":
            given["granulation"] = "kmeans"
        return replace(PRESETS[self.preset], **given)


def oversize(params: dict[str, Any], n_rows: int, n_inputs: int) -> str:
    """Why a system with these settled parameters is too large to fit, if it is."""
    terms = n_inputs + 1 if params["consequent"] == "linear" else 1
    simulates = params.get("loss") == SIMULATION
    most = MOST_SIMULATED if simulates else MOST_COEFFICIENTS
    limit = f"and tsk solves for at most {most:,} coefficients{' on free runs' if simulates else ''}"
    if params["granulation"] == "grid":
        n_rules = params["n_functions"] ** n_inputs
        if n_rules * terms <= most:
            return ""
        size = f"{params['n_functions']}^{n_inputs}" + (f" = {n_rules:,}" if n_rules < 10**12 else "")
        return (
            f"a grid over {n_inputs:,} inputs has {size} rules with {terms:,} coefficients each, {limit}. "
            "Set granulation to kmeans, which makes one rule for each cluster, or use fewer inputs."
        )
    # With fewer rows than coefficients, the equations of one step ahead are solved for the rows.
    is_few_rows = n_rows <= most and not simulates
    if isinstance(n_rules := params["n_rules"], int) and n_rules * terms > most and not is_few_rows:
        return f"{n_rules:,} rules have {n_rules * terms:,} coefficients, {limit}. Lower n_rules."
    return ""


def _settle(params: Params, task: str) -> dict[str, Any]:
    values = {"preset": params.preset} | asdict(params.settings())
    if values["loss"] == SIMULATION:
        for key in ("n_rules", "ridge"):
            values[key] = values[key] or "by held-out runs"
        values["run_steps"] = values["run_steps"] or "by the kind of series"
    else:
        values["n_rules"] = values["n_rules"] or "at most 10"
        values["ridge"] = values["ridge"] or "by validation"
        del values["loss"], values["run_steps"]
    del values["n_rules" if values["granulation"] == "grid" else "n_functions"]
    return values


def _seconds(params: dict[str, Any], training: Training, shape: Shape) -> float:
    settings = Params(**{**params, **training.fixed}).settings()
    n_rules = settings.n_rules or 10
    if settings.granulation == "grid":
        n_rules = min(settings.n_functions**shape.features, MOST_COEFFICIENTS)
    solving = 5e-5 + 3e-9 * n_rules * (shape.features + 1) * shape.rows
    seconds = 0.01 + (solving * settings.budget if training.optimizer else 0)
    if settings.loss == SIMULATION:
        # Held-out runs of at most 6,000 rows choose the design, whatever the budget.
        return seconds + (3e-4 if settings.n_rules else 1.3e-3) * min(shape.rows, 6000) + 30 * solving
    if "epochs" not in training.unused:  # Early stopping trains on each inner fold too.
        seconds += solving * settings.epochs * (4 if settings.early_stopping else 1)
    return seconds + 20 * solving


_HERE = "granubench.models.tsk"
_OF_HYBRID = ("epochs", "early_stopping", "step")
_SEARCHING = Training(trainer=f"{_HERE}.search.search", warm=f"{_HERE}.warm.warm_search", unused=_OF_HYBRID)
_SOLVING = {"loss": "one_step"}
_FREE_RUNS = Training(
    trainer=f"{_HERE}.simulation.descend",
    warm=f"{_HERE}.warm.warm",
    text="moved the premises and the conclusions by the Levenberg-Marquardt method",
    unused=("budget", *_OF_HYBRID),
    fixed={"loss": SIMULATION},
    objective=Objective(
        "free-run error",
        "the mean squared error of free runs on the training rows, in which the model is fed its own "
        "outputs, plus a ridge penalty on how far its rules have moved from a stable linear model",
    ),
    refusal=lambda shape: "" if shape.is_series and not shape.classes else NEEDS_A_SERIES,
)

LEARNERS = {
    "hybrid": Training(
        trainer=f"{_HERE}.hybrid.train",
        warm=f"{_HERE}.warm.warm",
        text="alternated least squares for the conclusions with a gradient step for the premises (Jang 1993)",
        unused=("budget",),
        fixed=_SOLVING,
    ),
    "pinv": Training(
        trainer=f"{_HERE}.objective.solve",
        warm=f"{_HERE}.warm.warm",
        text="solved the conclusions by a regularised pseudo-inverse, with no search",
        unused=("budget", *_OF_HYBRID),
        fixed=_SOLVING,
    ),
    SIMULATION: _FREE_RUNS,
    # One step ahead conclusions are solved, so `de` is `de_pinv`. Both are here to cross with other families.
    **{
        one.name + suffix: replace(
            _SEARCHING, optimizer=one.name, searches=("centers", "widths"), fixed=fixed
        )
        for suffix, fixed in (("_pinv", _SOLVING), ("", {}))
        for one in OPTIMIZERS.values()
        if one.general
    },
}
DEFAULT_LEARNER = next(iter(LEARNERS))


def _adapted(training: Training, params: Mapping[str, Any]) -> Training:
    """No least-squares fit gives the conclusions of a free run, so there an optimiser searches them too."""
    loss = params.get("loss") or training.fixed.get("loss")
    if loss != training.fixed.get("loss", loss):
        raise UserError(
            f"this learner always has the loss {training.fixed['loss']}. Leave out `loss`, or take an "
            "optimiser with no _pinv in its name, such as cmaes. The learner simulation needs no `loss`"
        )
    if loss != SIMULATION:
        if "conclusions" in training.searches or params.get("run_steps"):
            what = "run_steps" if params.get("run_steps") else "a search of the conclusions"
            raise UserError(f"{what} is for training on free runs, with the learner or the loss {SIMULATION}")
        return training
    if params.get("consequent") == "constant":
        raise UserError("training on free runs starts from a linear model, so `consequent` must be linear")
    if not training.optimizer:
        return training
    return replace(
        training,
        trainer=f"{_HERE}.simulation.search",
        searches=tuple(dict.fromkeys([*training.searches, "conclusions"])),
        objective=_FREE_RUNS.objective,
        refusal=_FREE_RUNS.refusal,
    )


TSK = Family(
    name="tsk",
    text="the Takagi-Sugeno-Kang fuzzy system (Takagi and Sugeno 1985; Jang 1993)",
    works={
        "Takagi and Sugeno 1985": "Takagi, T. and Sugeno, M. (1985). Fuzzy identification of systems and "
        "its applications to modeling and control. IEEE Transactions on Systems, Man, and Cybernetics "
        "15(1), 116–132.",
        "Jang 1993": "Jang, J.-S. R. (1993). ANFIS: adaptive-network-based fuzzy inference system. IEEE "
        "Transactions on Systems, Man, and Cybernetics 23(3), 665–685.",
    },
    estimators={
        "classification": f"{_HERE}.estimators.TSKClassifier",
        "regression": f"{_HERE}.estimators.TSKRegressor",
    },
    params=Params,
    settle=_settle,
    learners=LEARNERS,
    parts={
        "centers": Part("centres", has_gradient=True),
        "widths": Part("widths", has_gradient=True),
        "conclusions": Part("conclusions", has_gradient=True, default=False),
    },
    adapted=_adapted,
    searching=_SEARCHING,
    told=("groups", "horizon", "feedback"),
    granule_params=("granulation", "n_rules", "n_functions"),
    objective=Objective(
        "penalised rule error",
        "the mean squared error on the training rows, plus the ridge penalty on the rules' conclusions",
    ),
    budget_params=("budget", *_OF_HYBRID),
    page=f"{_HERE}.views.explain",
    plain_state=True,
    oversize=oversize,
    seconds=_seconds,
)
DECLARED = (TSK,)
