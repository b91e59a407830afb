"""Genuine against forged, by a stratified cross-validation within each writer."""

from collections.abc import Iterable

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.protocols.contract import About, Division, Folds, Protocol


class PerWriter(Protocol):
    name = "per_writer"
    about = About(
        text="cross-validation within each writer, an easier task since forgeries are seen in training",
        sampling="writers",
        caveat="easier task: forgeries are seen in training",
        caution="This is the easier signature task: a writer's forgeries are seen in training.",
    )
    signatures = "per_writer"
    takes_tables = False

    folds: Folds = 5
    """For each writer."""

    def divide(self, dataset: Dataset, rng: np.random.Generator) -> Iterable[Division]:
        for writer in np.unique(dataset.annotations["writer"]):
            rows = rng.permutation(np.flatnonzero(dataset.annotations["writer"] == writer))
            smaller_class = np.bincount(dataset.y[rows], minlength=2).min()
            if self.folds > smaller_class:
                raise UserError(
                    f"writer {writer} has {smaller_class} signatures of one class, "
                    f"enough for 2 to {smaller_class} folds, not {self.folds}"
                )
            # Dealing the rows out class by class balances both the classes and the sizes of the folds.
            rows = rows[np.argsort(dataset.y[rows], kind="stable")]
            dealt = np.arange(len(rows)) % self.folds
            for fold in range(self.folds):
                yield Division(np.sort(rows[dealt != fold]), np.sort(rows[dealt == fold]), str(writer))


DECLARED = (PerWriter,)
