"""The score of the best of several methods, corrected for the bias of having chosen it."""

import numpy as np

from granubench.metrics.held_out import row_values
from granubench.stats.sampling.base import Sample
from granubench.stats.sampling.rows import Forecasts, groups_of

_DRAWS = 1000
# More units than this are merged at random, which keeps the spread of their mean and bounds the memory.
_MOST_UNITS = 2000


def score_of_choosing(sample: Sample, methods: list[str], sign: int) -> float:
    """Bootstrap bias correction (Tsamardinos et al. 2018), or NaN without stored predictions.

    Each draw chooses the best method on a resample of the rows, and scores it on the rows left out.
    Groups stay whole, and a series is resampled in blocks of whole paths.
    """
    metric, fits = sample.scores.metric, [sample.fits_by_seed(method) for method in methods]
    if metric is None or not all(fits):
        return np.nan
    random = np.random.default_rng(0)
    unit = np.unique(
        np.concatenate([groups_of(fit) for seed in fits[0] for fit in seed]), return_inverse=True
    )[1]
    count = unit.max() + 1
    if isinstance(sample, Forecasts):
        sample.observed(methods[0])
        unit //= sample.path_steps * max(round(count**0.5 / sample.path_steps), 1)
        if not unit.any():  # One path leaves nothing out to score on.
            return np.nan
    else:
        unit = random.permutation(count)[unit] % _MOST_UNITS
    values = (np.concatenate([row_values(metric, seed) for seed in by_seed]) for by_seed in fits)
    sums, sizes = np.array([np.bincount(unit, row) for row in values]), np.bincount(unit)
    drawn = random.multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), _DRAWS)
    chosen, left_out = (sign * drawn @ sums.T).argmax(axis=1), drawn == 0
    corrected = (sums[chosen] * left_out).sum() / (sizes * left_out).sum()
    # Whichever is chosen is one of the methods, so it scores between the worst and the best.
    means = [sample.mean(method) for method in methods]
    return float(np.clip(corrected, np.nanmin(means), np.nanmax(means)))
