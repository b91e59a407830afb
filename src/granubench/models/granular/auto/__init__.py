"""The learner `auto`, which goes beyond the paper: the training rows choose what the paper fixes."""

import numpy as np

from granubench.models.granular.auto import radial, summed
from granubench.models.granular.trainers import NetworkProblem, Trained
from granubench.models.granular.warped import units_between, units_gradient


def train(problem: NetworkProblem) -> Trained:
    """Radial units can learn a metric. Units that sum a term for each feature learn a width for each."""
    return (radial if problem.form.name == "radial" else summed).train(problem)


def warm() -> None:
    """Compile or load the warped unit's kernels, so that no timed fit pays for them."""
    places, amplitudes = np.zeros((3, 2, 2), np.float32), np.ones(4)
    units_gradient(places, amplitudes, units_between(places, places, amplitudes))
