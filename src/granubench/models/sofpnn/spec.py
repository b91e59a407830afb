"""The SOFPNN as a family: its parameters, presets, learners and named output."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from granubench.core.dataset import Shape
from granubench.core.strict import Section
from granubench.models.contract import Family, Objective, OutputKeys, OutputKind, Part
from granubench.models.learner import Training
from granubench.optimizers.contract import OPTIMIZERS


@dataclass(frozen=True)
class Settings:
    """Every parameter with its value settled. `Params` describes them."""

    granulation: str = "hcm"
    membership: str = "gaussian"
    consequent: str = "T*"
    polynomial_types: tuple[int, ...] = (1, 2, 3, 4)
    max_inputs: int = 2
    max_rules: int = 27
    max_coefficients: int = 150
    rows_per_coefficient: float = 2.0
    kept_nodes: int = 30
    max_layers: int = 3
    min_improvement: float = 0.03
    output_nodes: int = 30
    population: int = 100
    generations: int = 30
    budget: int | None = None
    ridge: float = 1e-4
    shrinkage: float = 3.0
    clip: bool = True
    clip_margin: float = 0.5
    validation_fraction: float = 0.25
    refit: bool = True


PRESETS = {
    "default": Settings(),
    # Table 3, with none of our safeguards.
    "paper": Settings(
        membership="triangular",
        max_coefficients=1000,
        rows_per_coefficient=1.0,
        output_nodes=1,
        generations=150,
        ridge=1e-8,
        shrinkage=0.0,
        min_improvement=0.0,
        clip=False,
        refit=False,
    ),
    "one_node": Settings(
        membership="triangular",
        polynomial_types=(1, 2),
        max_rules=6,
        max_coefficients=60,
        max_layers=1,
        output_nodes=1,
    ),
}


class Params(Section):
    """Parameters of `sofpnn`. One that is left out takes the preset's value."""

    preset: Literal["default", "paper", "one_node"] = "default"
    """`paper` is Table 3 of Park et al. with no safeguard; `one_node` is one node of at most 6 rules."""
    granulation: Literal["hcm", "minmax"] | None = None
    """Apexes by hard c-means (IG_gSOFPNN), or evenly from minimum to maximum (gSOFPNN). Default `hcm`."""
    membership: Literal["triangular", "gaussian"] | None = None
    """The shape of the membership functions. Default `gaussian`."""
    consequent: Literal["T", "T*"] | None = None
    """First-layer polynomials use the node's own inputs (`T`) or all inputs (`T*`). Default `T*`."""
    polynomial_types: tuple[Literal[1, 2, 3, 4], ...] | None = Field(None, min_length=1)
    """Those searched: 1 constant, 2 linear, 3 quadratic, 4 linear with pair products. Default all."""
    max_inputs: int | None = Field(None, ge=1, le=3)
    """The most inputs of a node, the paper's Max. Default 2."""
    max_rules: int | None = Field(None, ge=2)
    """The most rules of a node. Default 27, which no node exceeds."""
    max_coefficients: int | None = Field(None, ge=2, le=5000)
    """The most coefficients of a node. Default 150."""
    rows_per_coefficient: float | None = Field(None, gt=0, allow_inf_nan=False)
    """The fewest fitting rows for each coefficient of a node. Default 2."""
    kept_nodes: int | None = Field(None, ge=1)
    """The nodes of a layer that feed the next, the paper's W. Default 30."""
    max_layers: int | None = Field(None, ge=1)
    """The depth limit. Default 3."""
    min_improvement: float | None = Field(None, ge=0, lt=1)
    """A layer is kept only if it lowers the selection error by more than this share. Default 0.03."""
    output_nodes: int | None = Field(None, ge=1)
    """The output is the mean of this many of the last layer's kept nodes, best first. Default 30."""
    population: int | None = Field(None, ge=2)
    """Candidates in a generation. Default 100."""
    generations: int | None = Field(None, ge=1)
    """A layer's search spends `population` × `generations` evaluations. Default 30."""
    budget: int | None = Field(None, ge=1)
    """The most evaluations of all layers together, which share it evenly. By default there is no such cap."""
    ridge: float | None = Field(None, gt=0, allow_inf_nan=False)
    """How hard each rule is drawn to the linear fit of all rows, in standardised units. Default 1e-4."""
    shrinkage: float | None = Field(None, ge=0, allow_inf_nan=False)
    """Adds this times a node's unexplained share of variance to its ridge. Default 3."""
    clip: bool | None = None
    """Hold inputs and node outputs near their training range. Default true."""
    clip_margin: float | None = Field(None, ge=0, allow_inf_nan=False)
    """How far they may leave that range, as a share of it. Default 0.5."""
    validation_fraction: float | None = Field(None, gt=0, lt=1)
    """The share of the training rows on which nodes are selected. Default 0.25."""
    refit: bool | None = None
    """Fit the selected nodes again on all training rows, validation rows included. Default true."""

    def settings(self) -> Settings:
        """The preset, overridden by the parameters that were given."""
        return replace(PRESETS[self.preset], **self.model_dump(exclude={"preset"}, exclude_none=True))


class GranulatedInput(Section):
    """One input of a figure of apexes."""

    name: str
    """Its name among the dataset's features."""
    times: FiniteFloat = 1.0
    """It is shown multiplied by this, where the paper has other units."""
    plus: FiniteFloat = 0.0
    """This is then added."""
    published: list[Annotated[list[FiniteFloat], Field(min_length=2, max_length=3)]] = []
    """The paper's apexes, in its units: a list of two, a list of three, or both."""
    published_range: tuple[FiniteFloat, FiniteFloat] | None = None
    """The paper's minimum and maximum."""

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.times == 0:
            raise ValueError("times cannot be 0")
        if len({len(apexes) for apexes in self.published}) < len(self.published):
            raise ValueError("published takes one list of two apexes, and one of three")
        return self


class Apexes(OutputKeys):
    """The keys of the named output `apexes`."""

    experiment: str
    """An experiment with a method of the model `sofpnn`."""
    inputs: dict[Annotated[str, Field(min_length=1, max_length=200)], GranulatedInput] = Field(
        min_length=1, max_length=6
    )
    """The inputs to show, by the paper's label."""


def _settle(params: Params, task: str) -> dict[str, Any]:
    return {"preset": params.preset} | asdict(params.settings())


def _seconds(params: dict[str, Any], training: Training, shape: Shape) -> float:
    """A node is fitted once however often it is proposed, so a longer search costs less than its share."""
    settings = Params(**params).settings()
    searched = settings.population * settings.generations * settings.max_layers
    length = (min(searched, settings.budget or searched) / 9000) ** 0.6
    networks = shape.classes if shape.classes and shape.classes > 2 else 1
    return (0.02 + 1.5e-4 * shape.rows) * length * networks * max(settings.max_inputs - 1, 0.5)


def _budget_text(params: dict[str, Any]) -> str:
    cap = f" and at most {params['budget']:,} in all" if params.get("budget") else ""
    return f"{params['population'] * params['generations']:,} evaluations a layer{cap}"


_HERE = "granubench.models.sofpnn"
_SEARCHING = Training(searches=("structures",), warm=f"{_HERE}.warm.warm")
DEFAULT_LEARNER = "ga"

SOFPNN = Family(
    name="sofpnn",
    text="the self-organising fuzzy polynomial neural network (Park et al. 2005)",
    works=OPTIMIZERS["binary_ga"].works,
    estimators={
        "classification": f"{_HERE}.estimators.SOFPNNClassifier",
        "regression": f"{_HERE}.estimators.SOFPNNRegressor",
    },
    params=Params,
    settle=_settle,
    learners={
        # The paper's own, and not the real-coded one of RBFN and HEN.
        "ga": replace(
            _SEARCHING, optimizer="binary_ga", from_params=("population",), warm=f"{_HERE}.warm.ga"
        ),
        "exhaustive": replace(
            _SEARCHING,
            optimizer="enumeration",
            warm=f"{_HERE}.warm.exhaustive",
            unused=("population", "budget"),
            refused={"budget": "the learner 'exhaustive' tries every node, so it takes no budget"},
        ),
        "jaya": replace(_SEARCHING, optimizer="jaya", from_params=("population",), warm=f"{_HERE}.warm.jaya"),
    },
    parts={"structures": Part("node structures")},
    searching=_SEARCHING,
    told=("groups", "horizon", "validation"),
    # `granulate` returns the apexes of both methods, so that one result serves every setting.
    granule_params=(),
    objective=Objective(
        "selection error", "the best node's mean squared error on the rows that select the nodes"
    ),
    budget_text=_budget_text,
    budget_params=("budget", "population", "generations", "preset"),
    figures=f"{_HERE}.views.figures",
    page=f"{_HERE}.views.explain",
    outputs={
        "apexes": OutputKind(
            "A SOFPNN's membership functions, and published apexes beside them.",
            Apexes,
            f"{_HERE}.views.beside_published",
        )
    },
    plain_state=True,
    seconds=_seconds,
)
DECLARED = (SOFPNN,)
