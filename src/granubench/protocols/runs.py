"""Independent runs of an optimiser: all seeds share one hold-out split and its granules."""

from dataclasses import replace

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.split import Split, derive_seed
from granubench.protocols.contract import About
from granubench.protocols.holdout import Holdout


class Runs(Holdout):
    name = "runs"
    about = About(
        text="independent runs on one fixed problem",
        sampling="runs",
        caveat="one split",
        caution="All runs share one split, so a verdict on a dataset is about those test rows. Another split "
        "could reverse it: to learn which method predicts better, use cv.",
    )

    def splits(self, dataset: Dataset, name: str, study_seed: int, seed: int) -> list[Split]:
        if not len(dataset.y):  # A test function has no rows.
            return [Split(seed, 0, "", derive_seed(study_seed, name, seed), *np.empty((2, 0), int))]
        return [
            replace(
                first,
                seed=seed,
                random_state=derive_seed(study_seed, name, seed, first.fold, first.unit),
                granule_state=first.random_state,
            )
            for first in super().splits(dataset, name, study_seed, 0)
        ]


DECLARED = (Runs,)
