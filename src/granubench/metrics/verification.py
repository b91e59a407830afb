"""Error rates of a signature verifier. They span writers and folds, so the task computes them."""

from granubench.metrics.contract import Metric

_LABELS = {
    "eer_skilled": "EER, skilled forgeries, per-writer threshold",
    "eer_random": "EER, random forgeries, per-writer threshold",
    "eer_skilled_global": "EER, skilled forgeries, global threshold",
    "eer_random_global": "EER, random forgeries, global threshold",
    "far_skilled": "FAR, skilled forgeries, fixed threshold",
    "far_random": "FAR, random forgeries, fixed threshold",
    "frr": "FRR, fixed threshold",
}
METRICS = tuple(
    Metric(name, label, "verification", higher_is_better=False) for name, label in _LABELS.items()
)
