"""Refuse, before anything is trained, a method that cannot give the probabilities that a metric needs."""

from granubench.core.errors import UserError
from granubench.metrics.contract import Metric
from granubench.models.axis import combinations
from granubench.models.contract import FAMILIES
from granubench.models.method import Method


def require_probabilities(metric: Metric, methods: dict[str, Method], kind: str, where: str) -> None:
    for name, method in methods.items() if metric.needs == "probabilities" else ():
        # Our own classifiers all have them, and importing one would slow the start of every run.
        if method.model in FAMILIES and not method.family.wraps_class:
            continue
        try:
            estimators = [method.build(kind, 0, tuned) for tuned in combinations(method.tune)]
        except Exception:  # The fit fails in the same way, and records why.
            continue
        if not all(hasattr(estimator, "predict_proba") for estimator in estimators):
            raise UserError(
                f"{where}: {metric.label} needs class probabilities, and {name} has no predict_proba. "
                "Leave it out, or compare by a metric that ranks scores, such as roc_auc."
            )
