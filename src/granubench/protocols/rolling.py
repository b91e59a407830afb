"""A rolling origin: the test part of a series is cut into blocks, each forecast from all rows before it."""

from collections.abc import Iterable

import numpy as np

from granubench.core.dataset import Dataset, Shape
from granubench.protocols.contract import About, Division, Folds
from granubench.protocols.holdout import Holdout


class Rolling(Holdout):
    name = "rolling"
    about = About(text="a rolling forecast origin", sampling="forecasts")

    folds: Folds = 5
    """The number of blocks."""

    def divide(self, dataset: Dataset, rng: np.random.Generator) -> Iterable[Division]:
        return self._in_time(dataset, keeps_custom=False)

    def refusal(self, name: str, shape: Shape) -> str:
        return (
            super().refusal(name, shape)
            if shape.is_series
            else f"rolling is for time series, and {name} is none"
        )


DECLARED = (Rolling,)
