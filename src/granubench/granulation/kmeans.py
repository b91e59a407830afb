"""Granules for RBFN and HEN: k-means or fuzzy c-means within each class (Hanmandlu et al. 2019, §3.1-3.2)."""

from functools import cache

import numpy as np
from sklearn import config_context
from sklearn.cluster import KMeans
from threadpoolctl import ThreadpoolController

from granubench.granulation.fcm import fuzzy_c_means

VARIANCE_FLOOR = 0.01
_thread_pools = cache(ThreadpoolController)


def granulate(
    X: np.ndarray, labels: np.ndarray, n_centers: int, seed: int, method: str = "kmeans"
) -> dict[str, np.ndarray]:
    """The `centers` and per-feature `variances` of up to `n_centers` granules for each label.

    A class with fewer distinct rows than that has one granule for each.
    """
    find, granules, owners = _fuzzy_granules if method == "fcm" else _hard_granules, [], []
    # Threads would change the order of k-means' sums, and with it the last digits.
    with _thread_pools().limit(limits=1), config_context(assume_finite=True, skip_parameter_validation=True):
        for label in np.unique(labels):
            found = find(X[labels == label], n_centers, seed)
            granules += found
            owners += [label] * len(found)
    centers, variances = map(np.array, zip(*granules, strict=True))
    return {"centers": centers, "variances": np.maximum(variances, _floor(X)), "labels": np.array(owners)}


def _hard_granules(rows: np.ndarray, wanted: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    clusters = _cluster(rows, wanted, seed)
    members = (rows[clusters == cluster] for cluster in np.unique(clusters))
    return [(own.mean(axis=0), own.var(axis=0)) for own in members]  # Eq. 4


def _fuzzy_granules(rows: np.ndarray, wanted: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Eq. 4 over all the rows, each weighted by the square of its membership."""
    granules = []
    for weights in fuzzy_c_means(rows, wanted, seed)[1].T ** 2:
        center = np.average(rows, axis=0, weights=weights)
        granules.append((center, np.average((rows - center) ** 2, axis=0, weights=weights)))
    return granules


def cluster_centers(rows: np.ndarray, wanted: int, seed: int) -> np.ndarray:
    """Many centres, cheaply: a few steps of k-means from rows drawn at random."""
    distinct = np.unique(rows, axis=0)
    if len(distinct) <= wanted:
        return distinct
    with _thread_pools().limit(limits=1):
        return (
            KMeans(wanted, init="random", n_init=1, max_iter=5, random_state=seed)
            .fit(distinct)
            .cluster_centers_
        )


def _cluster(rows: np.ndarray, wanted: int, seed: int) -> np.ndarray:
    if wanted == 1:
        return np.zeros(len(rows), dtype=int)
    # The first few rows nearly always show that there are enough distinct ones.
    if len(np.unique(rows[: 4 * wanted], axis=0)) <= wanted:
        distinct, clusters = np.unique(rows, axis=0, return_inverse=True)
        if len(distinct) <= wanted:
            return clusters
    return KMeans(wanted, n_init=3, random_state=seed).fit(rows).labels_


def _floor(X: np.ndarray) -> np.ndarray:
    """A share of each feature's variance. A constant feature borrows the smallest of the others'."""
    variance, varies = X.var(axis=0), np.ptp(X, axis=0) > 0
    return VARIANCE_FLOOR * np.where(varies, variance, variance[varies].min() if varies.any() else 1.0)
