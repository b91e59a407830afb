"""The search for one layer's nodes (Steps 5 to 7), by any optimiser, through the one driver."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from granubench.errors import UserError, unknown
from granubench.models.sofpnn.layer import Layer
from granubench.models.sofpnn.options import LEARNERS, Settings
from granubench.models.sofpnn.structures import CHROMOSOME_BITS, Space, count_nodes
from granubench.optimizers.binary_genetic import BinaryGeneticAlgorithm
from granubench.optimizers.driver import minimize
from granubench.optimizers.enumeration import Enumeration
from granubench.optimizers.jaya import Jaya
from granubench.optimizers.registry import optimizer_class

# Listing more nodes would take gigabytes, and fitting more nodes × rows would take hours.
MAX_EXHAUSTIVE_NODES = 2_000_000
MAX_EXHAUSTIVE_WORK = 5_000_000_000


@dataclass(frozen=True)
class Outcome:
    """The distinct structures that a search met, in that order, with the evaluation that first met each."""

    structures: np.ndarray
    losses: np.ndarray
    met_at: np.ndarray
    evaluations: int


class NodeObjective:
    """Scores candidates. Searches revisit nodes often, so each distinct one is fitted only once."""

    def __init__(self, layer: Layer, space: Space, binary: bool) -> None:
        self.layer, self.decode = layer, space.from_bits if binary else space.from_points
        self.losses: dict[bytes, float] = {}
        self.met_at: list[int] = []
        self.spent = 0

    def __call__(self, candidates: np.ndarray) -> np.ndarray:
        structures = self.decode(candidates)
        keys = structures.view(f"V{structures[0].nbytes}").ravel().tolist()
        new: dict[bytes, int] = {}
        for position, key in enumerate(keys):
            if key not in self.losses:
                new.setdefault(key, position)
        if new:
            losses = self.layer.losses(structures[list(new.values())])
            self.losses.update(zip(new, losses.tolist(), strict=True))
            self.met_at += [self.spent + position + 1 for position in new.values()]
        self.spent += len(keys)
        return np.array([self.losses[key] for key in keys])

    def outcome(self) -> Outcome:
        structures = np.frombuffer(b"".join(self.losses), np.int64).reshape(len(self.losses), -1).copy()
        return Outcome(structures, np.array(list(self.losses.values())), np.array(self.met_at), self.spent)


def search_layer(layer: Layer, learner: Any, rng: np.random.Generator) -> Outcome:
    settings = layer.problem.settings
    space = Space(settings, layer.most_functions, layer.all_signals, layer.problem.n_fit)
    budget = settings.population * settings.generations
    optimizer_type: Any
    if learner == "exhaustive":
        points = space.every_point()
        optimizer_type, options, budget = Enumeration, {"points": points}, len(points)
    else:
        optimizer_type, options = _optimizer(learner, settings)
    binary = getattr(optimizer_type, "binary", False)
    n_variables = CHROMOSOME_BITS if binary else space.n_fields
    try:
        optimizer = optimizer_type(n_variables, rng, **options)
    except TypeError as error:
        raise UserError(f"the learner cannot be built with the settings {options}: {error}") from error
    objective = NodeObjective(layer, space, binary)
    minimize(optimizer, objective, n_variables, budget)
    return objective.outcome()


def _optimizer(learner: Any, settings: Settings) -> tuple[Any, dict[str, Any]]:
    if isinstance(learner, dict):
        for key in learner.keys() - {"optimizer", "settings", "name", "searches"}:
            raise UserError(unknown("learner key", key, ("optimizer", "settings")))
        if "optimizer" not in learner:
            raise UserError("a learner that is spelled out needs the key 'optimizer'")
        return optimizer_class(learner["optimizer"]), learner.get("settings") or {}
    if learner not in LEARNERS:
        raise UserError(unknown("learner", learner, LEARNERS))
    return BinaryGeneticAlgorithm if learner == "ga" else Jaya, {"population": settings.population}


def refuse_endless_search(n_features: int, n_targets: int, n_rows: int, settings: Settings) -> None:
    """Refuse an exhaustive search of any layer before the first one starts."""
    first = count_nodes(n_features, settings)
    later = (settings.max_layers - 1) * count_nodes(min(settings.kept_nodes, first), settings)
    if first + later > MAX_EXHAUSTIVE_NODES or (first + later * n_targets) * n_rows > MAX_EXHAUSTIVE_WORK:
        raise UserError(
            f"an exhaustive search would fit up to {first + later:,} nodes ({first:,} in the first layer) "
            f"on {n_rows:,} rows, which is too many. Lower max_inputs, kept_nodes or max_layers, "
            "or use the learner 'ga'."
        )
