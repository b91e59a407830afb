"""Where the membership functions start: on clusters of the rows, or evenly along each input."""

import numpy as np

from granubench.granulation.fcm import fuzzy_c_means
from granubench.granulation.kmeans import granulate
from granubench.models.tsk.premises import HALF_HEIGHT
from granubench.models.tsk.spec import Settings

MOST_RULES, ROWS_PER_RULE, USUAL_COEFFICIENTS = 10, 10, 1000


def partition(X: np.ndarray, settings: Settings, seed: int) -> dict[str, np.ndarray]:
    """The `centers` and `deviations` of Gaussians, each (sets, features), for `X` scaled to ranges of 1."""
    n_rows, n_features = X.shape
    if settings.granulation == "grid":
        centers = np.linspace(X.min(axis=0), X.max(axis=0), settings.n_functions)
        # Neighbours cross at one half.
        deviation = 0.5 / (settings.n_functions - 1) / HALF_HEIGHT
        return {"centers": centers, "deviations": np.full_like(centers, deviation)}
    usual = min(MOST_RULES, n_rows // ROWS_PER_RULE, USUAL_COEFFICIENTS // (n_features + 1))
    n_rules = settings.n_rules or max(usual, 2)
    if settings.granulation == "fcm":
        centers = fuzzy_c_means(X, n_rules, seed)[0]
    else:
        centers = granulate(X, np.zeros(n_rows, dtype=int), n_rules, seed)["centers"]
    # Every cluster starts as wide as the whole table, so that rules overlap and the output is smooth.
    deviations = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)
    return {"centers": centers, "deviations": np.tile(deviations, (len(centers), 1))}
