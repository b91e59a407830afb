"""The figures that any experiment may get, in the report's order.

Each is a function of `(view, colours)` that yields `Drawn` figures, and nothing where it does not apply.
"""

from granubench.report.figures import convergence, places, ranks, runs, scores, sizes

KINDS = (
    places.places,
    scores.shortfalls,
    scores.intervals,
    runs.boxes,
    ranks.critical_difference,
    ranks.matrix,
    scores.heat_map,
    runs.sweeps,
    convergence.curves,
    convergence.targets,
    sizes.score_against_size,
    scores.cost,
    scores.overfitting,
)
# All that is drawn where the datasets are too many for a panel each.
OVERVIEWS = (
    places.places,
    scores.shortfalls,
    ranks.critical_difference,
    ranks.matrix,
    convergence.targets,
    scores.cost_overall,
)
