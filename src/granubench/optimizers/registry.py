"""Optimisers by name. Each is imported only when it is used."""

import pkgutil
from typing import Any

from granubench.errors import UserError, unknown

OPTIMIZERS = {
    "jaya": "granubench.optimizers.jaya.Jaya",
    "ga": "granubench.optimizers.genetic.GeneticAlgorithm",
    "gd": "granubench.optimizers.gradient_descent.GradientDescent",
    "de": "granubench.optimizers.differential_evolution.DifferentialEvolution",
    "pso": "granubench.optimizers.particle_swarm.ParticleSwarm",
    "cmaes": "granubench.optimizers.cma_es.CmaEs",
    "random": "granubench.optimizers.random_search.RandomSearch",
    "lbfgs": "granubench.optimizers.lbfgs.Lbfgs",
}
# Reached only through a family's named learners.
FAMILY_OPTIMIZERS = {
    "binary_ga": "granubench.optimizers.binary_genetic.BinaryGeneticAlgorithm",
    "enumeration": "granubench.optimizers.enumeration.Enumeration",
}


def optimizer_path(name: str) -> str:
    """The `module.Class` of one of ours, or of a user's own."""
    if name not in OPTIMIZERS and "." not in name:
        raise UserError(unknown("optimizer", name, OPTIMIZERS))
    return OPTIMIZERS.get(name, name)


def optimizer_class(optimizer: Any) -> Any:
    """The class for a name, a `module.Class` or a class."""
    return pkgutil.resolve_name(optimizer_path(optimizer)) if isinstance(optimizer, str) else optimizer
