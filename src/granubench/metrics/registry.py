"""Metrics by name."""

from granubench.metrics import classification, regression, verification

METRICS = {
    metric.name: metric for module in (classification, regression, verification) for metric in module.METRICS
}
