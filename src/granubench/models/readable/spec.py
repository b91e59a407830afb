"""The readable model as a family."""

from pydantic import Field

from granubench.core.strict import Section
from granubench.models.contract import Family, linear_seconds


class Params(Section):
    """Parameters of `readable`."""

    max_rules: int = Field(6, ge=1, le=30)
    """The most rules. Validation within the training rows may choose fewer."""
    max_conditions: int = Field(3, ge=1, le=10)
    """The most conditions after a rule's IF."""
    max_terms: int = Field(5, ge=1, le=12)
    """The most terms after its THEN, the constant included. With 1, each rule concludes a plain value."""
    sharp: bool = False
    """Give each row to exactly one rule. Otherwise neighbours overlap, if that predicts better."""


_HERE = "granubench.models.readable"

DECLARED = (
    Family(
        name="readable",
        text="a few fuzzy rules with short linear conclusions, grown as a tree",
        estimators={
            "classification": f"{_HERE}.estimators.ReadableClassifier",
            "regression": f"{_HERE}.estimators.ReadableRegressor",
        },
        params=Params,
        told=("groups", "horizon"),
        seconds=linear_seconds(0.3, 1e-5),
        weighs_rows=True,
        page=f"{_HERE}.views.explain",
        plain_state=True,
    ),
)
