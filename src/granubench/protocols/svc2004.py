"""The protocol of SVC2004. Each writer is tested once, by a model that saw none of their signatures."""

from collections.abc import Iterable

import numpy as np
from pydantic import Field

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.datasets.signatures.kinds import RANDOM
from granubench.protocols.contract import About, Division, Folds, Protocol

# Every trial questions the same signatures, so further trials add rows but little else.
TRAINING_TRIALS = 3


class Svc2004(Protocol):
    name = "svc2004"
    about = About(
        text="the SVC2004 protocol (Yeung et al. 2004), with verifiers trained on other writers only",
        works={
            "Yeung et al. 2004": "Yeung et al. (2004). SVC2004: first international signature verification "
            "competition. Biometric Authentication, LNCS 3072, 16–22."
        },
        sampling="writers",
    )
    task = signatures = "verification"
    takes_tables = False
    report_keys = frozenset({"design_writers"})

    folds: Folds = 5
    """The number of parts into which the writers are split."""
    design_writers: int | None = Field(None, ge=1)
    """Also report the writers up to this number, and the others, separately."""

    def divide(self, dataset: Dataset, rng: np.random.Generator) -> Iterable[Division]:
        writer = dataset.annotations["writer"]
        writers = np.unique(writer)
        if self.folds > len(writers):
            raise UserError(
                f"{len(writers)} writers can be split into 2 to {len(writers)} folds, not {self.folds}"
            )
        for tested in np.array_split(rng.permutation(writers), self.folds):
            yield Division(training_rows(dataset, tested, rng), np.flatnonzero(np.isin(writer, tested)))


def training_rows(dataset: Dataset, left_out: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The rows that a verifier learns from. They hold no signature of the writers who are `left_out`."""
    writer, author, trial, kind = (dataset.annotations[key] for key in ("writer", "author", "trial", "kind"))
    trials = rng.permutation(np.unique(trial))[:TRAINING_TRIALS]
    # A radial network must see some random forgeries, or it has no reason to reject what lies far out. More
    # of them draw its few units away from the skilled ones, which are the hard case.
    wanted = np.where(kind == RANDOM, trial == trials[0], np.isin(trial, trials))
    return np.flatnonzero(wanted & ~np.isin(writer, left_out) & ~np.isin(author, left_out))


DECLARED = (Svc2004,)
