"""Tests across datasets, from one score for each method and dataset."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from granubench.stats.paired import differences

_DRAWS = 20_000
_MOST_ARRANGEMENTS = 500_000
# Beyond these many datasets the limiting distributions are close enough.
_MOST_FOR_PERMUTATION = 30
_MOST_FOR_EXACT_WILCOXON = 400


class SignedRanks(NamedTuple):
    positive: float
    negative: float
    p: float


class Friedman(NamedTuple):
    """`chi2` is corrected for ties; `chi2_plain` and `iman_davenport` are as in Demšar (2006)."""

    chi2: float
    chi2_plain: float
    iman_davenport: float
    p: float
    how: str


def wilcoxon(gaps: np.ndarray) -> SignedRanks:
    """The exact two-sided signed-rank test, with zeros dropped and ties at their mean rank."""
    gaps = gaps[gaps != 0]
    ranks = stats.rankdata(np.abs(gaps))
    positive, negative = float(ranks[gaps > 0].sum()), float(ranks[gaps < 0].sum())
    if len(gaps) > _MOST_FOR_EXACT_WILCOXON:
        return SignedRanks(positive, negative, float(stats.wilcoxon(gaps, method="asymptotic").pvalue))
    # SciPy's exact test assumes no ties. Doubled mean ranks are whole, so their sums can be counted.
    smaller = round(2 * min(positive, negative))
    chances = np.zeros(smaller + 1)
    chances[0] = 1
    for rank in (2 * ranks).astype(int):
        chances[rank:] += chances[:-rank].copy()
        chances /= 2
    return SignedRanks(positive, negative, min(1.0, 2 * float(chances.sum())))


def bayesian_signed_rank(gaps: np.ndarray, rope: float, prior: float = 0.5) -> tuple[float, float, float]:
    """How likely each of below, inside and above ± `rope` is to be the likeliest (Benavoli et al. 2017)."""
    gaps = np.sort(gaps)
    # The same draws serve a pair whichever way round it is named.
    if tuple(gaps) < tuple(-gaps[::-1]):
        return bayesian_signed_rank(-gaps, rope, prior)[::-1]
    points = np.r_[0.0, gaps]
    sums = (points[:, None] + points).ravel()
    weights = _dirichlet(len(gaps), prior)
    shares = []
    for side in (-sums, sums):
        beyond = np.heaviside(differences(side, np.array([2 * rope])), 0.5).astype(np.float32)
        shares.append(np.einsum("ij,ij->i", weights @ beyond.reshape(len(points), -1), weights))
    regions = np.array([shares[0], 1 - shares[0] - shares[1], shares[1]])
    likeliest = regions == regions.max(axis=0)
    below, inside, above = (likeliest / likeliest.sum(axis=0)).mean(axis=1).tolist()
    return below, inside, above


@lru_cache(maxsize=2)
def _dirichlet(count: int, prior: float) -> np.ndarray:
    return np.random.default_rng(0).dirichlet([prior, *[1.0] * count], _DRAWS).astype(np.float32)


def rank_rows(goodness: pd.DataFrame) -> pd.DataFrame:
    """Rank the methods on each dataset, 1 for the highest. Empty cells share the last place."""
    values = goodness.to_numpy(dtype=float)
    ranks = np.ones_like(values)
    for a, b in combinations(range(values.shape[1]), 2):
        lead = np.sign(gaps_with_losses(values[:, a], values[:, b], rope=0))
        ranks[:, a] += (1 - lead) / 2
        ranks[:, b] += (1 + lead) / 2
    return pd.DataFrame(ranks, goodness.index, goodness.columns)


def gaps_with_losses(a: np.ndarray, b: np.ndarray, rope: float) -> np.ndarray:
    """a − b, where a missing score loses by more than any seen gap: leaving one out never helps."""
    gaps = differences(a, b)
    forfeit = 2 * (np.fmax.reduce(np.abs(gaps), initial=0.0) + 2 * rope) or 1.0
    return np.where(np.isnan(gaps), forfeit * (np.isnan(b).astype(float) - np.isnan(a)), gaps)


def friedman(ranks: np.ndarray) -> Friedman:
    """Test whether the methods (columns) rank alike over the datasets (rows)."""
    n, k = ranks.shape
    centred = ranks - (k + 1) / 2
    observed = float((centred.sum(axis=0) ** 2).sum())
    plain = 12 * observed / (n * k * (k + 1))
    chi2 = (k - 1) * observed / float((centred**2).sum()) if observed else 0.0
    slack = n * (k - 1) - plain
    iman_davenport = (n - 1) * plain / slack if slack > 1e-9 else np.inf
    if math.factorial(k) ** (n - 1) <= _MOST_ARRANGEMENTS:
        sums = centred[:1]
        for row in centred[1:]:
            sums = (sums[:, None] + np.array(list(permutations(row)))).reshape(-1, k)
        p, how = np.mean((sums**2).sum(axis=1) >= observed), "exact"
    elif n <= _MOST_FOR_PERMUTATION:
        random, sums = np.random.default_rng(0), np.zeros((_DRAWS, k))
        # Sorted, so that the order of rows and columns cannot change the draws.
        for row in sorted(np.sort(centred).tolist()):
            sums += random.permuted(np.tile(row, (_DRAWS, 1)), axis=1)
        p, how = (np.sum((sums**2).sum(axis=1) >= observed) + 1) / (_DRAWS + 1), "permutation"
    else:
        p, how = stats.chi2.sf(chi2, k - 1), "chi-squared"
    return Friedman(chi2, plain, iman_davenport, float(p), how)


def nemenyi_distance(n_datasets: int, n_methods: int, alpha: float) -> float:
    spread = math.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets))
    return _range_quantile(n_methods, alpha) * spread


@lru_cache
def _range_quantile(n_methods: int, alpha: float) -> float:
    return float(stats.studentized_range.ppf(1 - alpha, n_methods, np.inf))


def undivided_spans(mean_ranks: pd.Series, differ: Callable[[str, str], bool]) -> list[tuple[float, float]]:
    """The widest spans of mean rank in which no two methods differ.

    A bar covers all that lies between its ends, so cliques of the tests' graph would imply false ties.
    """
    stops = sorted(set(mean_ranks))
    spans: list[tuple[float, float]] = []
    for start, low in enumerate(stops):
        widest = None
        for high in stops[start:]:
            covered = mean_ranks.index[mean_ranks.between(low, high)]
            if any(differ(a, b) for a, b in combinations(covered, 2)):
                break
            widest = high if len(covered) > 1 else None
        if widest is not None and (not spans or widest > spans[-1][1]):
            spans.append((low, widest))
    return spans
