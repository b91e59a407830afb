"""Which rows train and which test, under each protocol."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from granubench.datasets.dataset import Dataset
from granubench.errors import UserError
from granubench.files import digest
from granubench.models.validation import Rows, dealt, rolling, usable
from granubench.study.writer_splits import per_writer_splits, verification_splits

DEFAULT_TEST_FRACTION = 0.3


@dataclass
class Split:
    """Every method gets the same `random_state` on a split, so that they differ by their own doing alone."""

    seed: int
    fold: int
    unit: str
    random_state: int
    train: np.ndarray
    test: np.ndarray
    granules: dict[str, np.ndarray] = field(default_factory=dict)
    granulation_seconds: float = 0.0


def derive_seed(*names: Any) -> int:
    return int(digest(*names), 16) % 2**31


def make_splits(
    dataset: Dataset, name: str, protocol: dict[str, Any], study_seed: int, seed: int
) -> list[Split]:
    rng = np.random.default_rng(derive_seed(study_seed, name, seed))
    if protocol["kind"] == "per_writer":
        parts = per_writer_splits(dataset, protocol["folds"], rng)
    elif protocol["kind"] == "resubstitution" and "writer" in dataset.annotations:
        writers = dataset.annotations["writer"]
        own = {str(writer): np.flatnonzero(writers == writer) for writer in np.unique(writers)}
        parts = [(writer, 0, rows, rows) for writer, rows in own.items()]
    else:
        parts = [("", fold, *rows) for fold, rows in enumerate(_rows(dataset, protocol, rng))]
    if any(len(train) < 2 or len(test) == 0 for _, _, train, test in parts):
        raise UserError(
            f"{name} has too few rows for the protocol {protocol['kind']!r} as it is set "
            "(a group's rows, and copies of one row, stay together)"
        )
    return [
        Split(seed, fold, unit, derive_seed(study_seed, name, seed, fold, unit), train, test)
        for unit, fold, train, test in parts
    ]


def dependence(dataset: Dataset, rows: np.ndarray) -> dict[str, Any]:
    """What ties these rows together, as every family's `fit` takes it: `horizon`, `groups` or nothing."""
    if dataset.series:
        return {"horizon": dataset.series["horizon"]}
    groups = dataset.annotations.get("writer" if "author" in dataset.annotations else "group")
    return {} if groups is None else {"groups": groups[rows]}


def inner_splits(dataset: Dataset, train: np.ndarray, folds: int, rng: np.random.Generator) -> list[Rows]:
    """Folds within the training rows, as positions in `train`. They respect groups, writers and time."""
    ties = dependence(dataset, train)
    if "horizon" in ties:
        return usable(rolling(len(train), len(train) // 2, folds, ties["horizon"] - 1))
    labels = dataset.y[train] if dataset.task == "classification" else None
    return usable(dealt(_ranks(ties.get("groups", train), labels, rng) % folds, folds))


def _rows(dataset: Dataset, protocol: dict[str, Any], rng: np.random.Generator) -> list[Rows]:
    kind, everything = protocol["kind"], np.arange(len(dataset.y))
    if kind == "svc2004":
        return verification_splits(dataset, protocol["folds"], rng)
    if kind == "resubstitution":
        return [(everything, everything)]
    fraction = protocol.get("test_fraction")
    if dataset.series:
        stated = protocol["train_rows"] or (None if fraction else dataset.series["train_rows"])
        n_train = stated or round(len(everything) * (1 - (fraction or DEFAULT_TEST_FRACTION)))
        # The last training targets would lie after the moment of the first forecast.
        is_customary = kind != "rolling" and stated and stated == dataset.series["train_rows"]
        gap = 0 if is_customary else dataset.series["horizon"] - 1
        return rolling(len(everything), n_train, protocol.get("folds", 1), gap)
    labels = dataset.y if dataset.task == "classification" else None
    ranks = _ranks(dataset.annotations.get("group", everything), labels, rng)
    if kind == "cv":
        return dealt(ranks % protocol["folds"], protocol["folds"])
    share = fraction or DEFAULT_TEST_FRACTION
    held = np.floor((ranks + 1) * share + 0.5) > np.floor(ranks * share + 0.5)
    return [(everything[~held], everything[held])]


def _ranks(groups: np.ndarray, labels: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """Each row's group's place in a shuffled order that keeps classes together.

    Dealing groups out in this order stratifies them, however small a class is.
    """
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    majority = np.zeros(len(sizes))
    if labels is not None:
        counts = np.zeros((len(sizes), labels.max() + 1), dtype=np.int32)
        np.add.at(counts, (group_of_row, labels), 1)
        majority = counts.argmax(axis=1)
    order = np.lexsort((rng.permutation(len(sizes)), majority))
    return np.argsort(order)[group_of_row]
