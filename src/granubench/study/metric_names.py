"""The metrics by which methods can be compared. Light enough for the study file's validation."""

from typing import NamedTuple


class Metric(NamedTuple):
    label: str
    task: str
    higher_is_better: bool
    # In the target's own units, so that only ratios carry over between datasets.
    has_units: bool = False


METRICS = {
    "accuracy": Metric("accuracy", "classification", True),
    "balanced_accuracy": Metric("balanced accuracy", "classification", True),
    "f1_macro": Metric("macro F1", "classification", True),
    "roc_auc": Metric("ROC AUC", "classification", True),
    "mse": Metric("MSE", "regression", False, has_units=True),
    "rmse": Metric("RMSE", "regression", False, has_units=True),
    "mae": Metric("MAE", "regression", False, has_units=True),
    "r2": Metric("R²", "regression", True),
    "eer_skilled": Metric("EER, skilled forgeries, per-writer threshold", "verification", False),
    "eer_random": Metric("EER, random forgeries, per-writer threshold", "verification", False),
    "eer_skilled_global": Metric("EER, skilled forgeries, global threshold", "verification", False),
    "eer_random_global": Metric("EER, random forgeries, global threshold", "verification", False),
    "far_skilled": Metric("FAR, skilled forgeries, fixed threshold", "verification", False),
    "far_random": Metric("FAR, random forgeries, fixed threshold", "verification", False),
    "frr": Metric("FRR, fixed threshold", "verification", False),
}
DEFAULT_METRIC = {"classification": "accuracy", "regression": "mse", "verification": "eer_skilled"}
