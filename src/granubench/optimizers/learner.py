"""A learner, spelled out: an optimiser and the parameters that it searches."""

from typing import Any, Literal

from pydantic import field_validator

from granubench.optimizers.registry import optimizer_path
from granubench.strict import Section


class Learner(Section):
    """An optimiser × what it searches."""

    optimizer: Any
    """`jaya`, `ga`, `gd`, `de`, `pso`, `cmaes`, `random`, `lbfgs`, or your own `module.Class`."""
    searches: tuple[Literal["centers", "widths", "weights"], ...] = ("widths",)
    """For RBFN and HEN; weights that are not searched are solved. An SOFPNN always searches structures."""
    settings: dict[str, Any] = {}
    """Passed to the optimiser's constructor, such as `population`."""
    name: str | None = None
    """What tables call it. By default the optimiser's name and what it searches."""

    @field_validator("optimizer")
    @classmethod
    def _is_known(cls, optimizer: Any) -> Any:
        if not isinstance(optimizer, type):
            optimizer_path(str(optimizer))
        return optimizer

    @field_validator("searches", mode="before")
    @classmethod
    def _searches_something(cls, searches: Any) -> Any:
        if not searches:
            raise ValueError("name at least one of centers, widths and weights")
        return [searches] if isinstance(searches, str) else searches

    @field_validator("settings")
    @classmethod
    def _has_members(cls, settings: dict[str, Any]) -> dict[str, Any]:
        population = settings.get("population", 1)
        if not isinstance(population, int) or population < 1:
            raise ValueError(f"population must be a whole number of at least 1, not {population!r}")
        return settings
