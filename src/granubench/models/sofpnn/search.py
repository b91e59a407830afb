"""The search for one layer's nodes (Steps 5 to 7), by any optimiser, through the one driver."""

from dataclasses import dataclass, replace

import numpy as np

from granubench.core.errors import UserError
from granubench.models.learner import Training
from granubench.models.sofpnn.layer import Layer
from granubench.models.sofpnn.spec import Settings
from granubench.models.sofpnn.structures import CHROMOSOME_BITS, Space, count_nodes
from granubench.optimizers.contract import optimizer_of
from granubench.optimizers.driver import minimize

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
    restarts: int | None = None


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


def search_layer(layer: Layer, training: Training, most: float, rng: np.random.Generator) -> Outcome:
    """`most` is the layer's share of the budget."""
    settings, declared = layer.problem.settings, optimizer_of(training.optimizer)
    space = Space(settings, layer.most_functions, layer.all_signals, layer.problem.n_fit)
    budget, more = int(min(settings.population * settings.generations, most)), {}
    if declared.exhaustive:
        more["points"] = space.every_point()
        budget = len(more["points"])
    given = {name: getattr(settings, name) for name in training.from_params} | dict(training.settings)
    n_variables = CHROMOSOME_BITS if declared.bits else space.n_fields
    objective = NodeObjective(layer, space, declared.bits)
    found = minimize(declared.build(n_variables, rng, given, budget, **more), objective, n_variables, budget)
    return replace(objective.outcome(), restarts=found.restarts)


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
