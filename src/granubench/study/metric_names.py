"""Each task's usual metric."""

from granubench.metrics.registry import METRICS

__all__ = ["DEFAULT_METRIC", "METRICS"]
DEFAULT_METRIC = {"classification": "accuracy", "regression": "mse", "verification": "eer_skilled"}
