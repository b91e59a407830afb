"""The scores that were published with a collection, and a check that we read its files as its authors did."""

import pkgutil
import warnings
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from granubench.core.dataset import Dataset
from granubench.datasets.collection import collections, dataset_name
from granubench.datasets.download import fetch_scores


def quoted_scores(collection: str, data_dir: Path) -> pd.DataFrame:
    """Percentages, with a row for each member and a column for each classifier. A missing one is NaN."""
    return _read(collection, fetch_scores(collection, data_dir)).copy()


@cache
def _read(collection: str, pinned: Path) -> pd.DataFrame:
    about = collections()[collection]
    table = pd.read_csv(pinned, sep=r"\s+", index_col=0, na_values="--")
    members = table.loc[list(about.members)].iloc[:, : about.scores.classifiers].astype(float)
    names = [dataset_name(collection, member) for member in about.members]
    return pd.DataFrame(members.to_numpy(), names, members.columns)


def quoted_for(collection: str, name: str, dataset: Dataset, data_dir: Path) -> dict[str, Any]:
    """What a results folder keeps of one member, so that its report needs no data.

    `check` is our own accuracy, from 0 to 1, with the estimator that should match a published classifier.
    `test_rows` is their number over all partitions, if each has as many. `commonest_excess` is how much
    larger the commonest class's share is in the test rows than in all rows.
    """
    scores = quoted_scores(collection, data_dir).loc[name]
    estimator = pkgutil.resolve_name(collections()[collection].scores.check.estimator)
    X, y = dataset.X, dataset.y
    with warnings.catch_warnings(action="ignore"):  # Such as of a class with one training row.
        folds = [estimator().fit(X[a], y[a]).score(X[b], y[b]) for a, b in dataset.partitions]
    sizes = [len(test) for _, test in dataset.partitions]
    is_commonest = y == np.bincount(y).argmax()
    tested = np.mean([is_commonest[test].mean() for _, test in dataset.partitions])
    return {
        "scores": {classifier: None if np.isnan(score) else score for classifier, score in scores.items()},
        "check": float(np.mean(folds)),
        "test_rows": sum(sizes) if len(set(sizes)) == 1 else None,
        "commonest_excess": float(tested - is_commonest.mean()),
    }
