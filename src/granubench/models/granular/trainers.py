"""What RBFN's and HEN's estimators give to a learner and get back, and the learner that needs no search."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from granubench.models.granular.layer import Form, HiddenLayer
from granubench.models.granular.readout import Network, read_out
from granubench.models.learner import Training


@dataclass(frozen=True)
class NetworkProblem:
    """Scaled rows with their targets, and the validated parameters. `granules()` makes or finds them."""

    form: Form
    X: np.ndarray
    targets: np.ndarray
    params: Any
    training: Training
    seed: int
    groups: np.ndarray | None
    horizon: int | None
    granules: Callable[[], dict[str, np.ndarray]]

    def plain_layer(self) -> tuple[HiddenLayer, np.ndarray]:
        """A hidden layer over the granules as they are, and each granule's class."""
        granules = self.granules()
        centers, relevance = granules["centers"], np.ones(self.X.shape[1])
        layer = HiddenLayer(self.form, centers, granules["variances"], np.ones(len(centers)), relevance)
        return layer, granules["labels"]


@dataclass(frozen=True)
class Trained:
    """`sharpness` turns outputs into logits. A learner gives it if it has held-out outputs to fit it on."""

    network: Network
    loss: float
    granule_classes: np.ndarray
    evaluations: int = 0
    curve: np.ndarray = field(default_factory=lambda: np.empty((2, 0)))
    restarts: int | None = None
    sharpness: float | None = None


def solve(problem: NetworkProblem) -> Trained:
    """The weights by Eq. 6, and nothing else."""
    layer, classes = problem.plain_layer()
    return Trained(*read_out(layer, problem.X, problem.targets, problem.params.ridge), classes)
