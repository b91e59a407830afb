"""Splits for signatures: across writers to verify, and within each writer to classify."""

import numpy as np

from granubench.datasets.dataset import Dataset
from granubench.datasets.signatures.kinds import RANDOM
from granubench.errors import UserError

# Every trial questions the same signatures, so further trials add rows but little else.
TRAINING_TRIALS = 3


def verification_splits(
    dataset: Dataset, folds: int, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Training and test rows. Each writer is tested once, by a model that saw none of their signatures."""
    writer, author, trial, kind = (dataset.annotations[key] for key in ("writer", "author", "trial", "kind"))
    writers = np.unique(writer)
    if not 2 <= folds <= len(writers):
        raise UserError(f"{len(writers)} writers can be split into 2 to {len(writers)} folds, not {folds}")
    splits = []
    for tested in np.array_split(rng.permutation(writers), folds):
        test = np.isin(writer, tested)
        trials = rng.permutation(np.unique(trial))[:TRAINING_TRIALS]
        # A radial network must see some random forgeries, or it has no reason to reject what lies far out.
        # More of them draw its few units away from the skilled ones, which are the hard case.
        wanted = np.where(kind == RANDOM, trial == trials[0], np.isin(trial, trials))
        train = wanted & ~test & ~np.isin(author, tested)
        splits.append((np.flatnonzero(train), np.flatnonzero(test)))
    return splits


def per_writer_splits(
    dataset: Dataset, folds: int, rng: np.random.Generator
) -> list[tuple[str, int, np.ndarray, np.ndarray]]:
    """The writer, fold, training rows and test rows of a stratified cross-validation for each writer."""
    splits = []
    for writer in np.unique(dataset.annotations["writer"]):
        rows = rng.permutation(np.flatnonzero(dataset.annotations["writer"] == writer))
        smaller_class = np.bincount(dataset.y[rows], minlength=2).min()
        if not 2 <= folds <= smaller_class:
            raise UserError(
                f"writer {writer} has {smaller_class} signatures of one class, "
                f"enough for 2 to {smaller_class} folds, not {folds}"
            )
        # Dealing the rows out class by class balances both the classes and the sizes of the folds.
        rows = rows[np.argsort(dataset.y[rows], kind="stable")]
        dealt = np.arange(len(rows)) % folds
        splits += [
            (str(writer), fold, np.sort(rows[dealt != fold]), np.sort(rows[dealt == fold]))
            for fold in range(folds)
        ]
    return splits
