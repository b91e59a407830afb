"""What a fitted estimator reports of itself: its loss, its search and its size."""

from numbers import Real
from typing import Any

import numpy as np

from granubench.core.errors import UserError
from granubench.models.contract import Family
from granubench.training.predictor import Predictor


def reported(family: Family, predictor: Predictor) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Entries for a fit's `info` and its `arrays`. Another author's class may use these names otherwise."""
    estimator = predictor.estimator
    info = {name: int(size) for name, size in family.sizes(estimator).items() if _is_number(size)}
    if not family.objective:
        return info, {}
    arrays = {}
    if family.learners or not family.wraps_class:
        arrays = {f"detail_{name}": value for name, value in getattr(estimator, "details_", {}).items()}
    if (curve := _curve(getattr(estimator, "curve_", None))).size:
        arrays["curve"] = curve
    search: dict[str, Any] = {}
    if _is_number(loss := getattr(estimator, "loss_", None)):
        search["loss"] = float(loss)  # type: ignore[arg-type]
    if hasattr(estimator, "n_evaluations_"):
        search["evaluations"] = predictor.evaluations
    if _is_number(restarts := getattr(estimator, "n_restarts_", None)):
        search["restarts"] = int(restarts)  # type: ignore[arg-type]
    return search | info, arrays


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and bool(np.isfinite(float(value)))


def _curve(given: Any) -> np.ndarray:
    """Evaluations and the least loss by then, from those two rows or from the loss at each step."""
    try:
        curve = np.array([] if given is None else given, dtype=np.float64)
        spent, losses = (np.arange(1.0, len(curve) + 1), curve) if curve.ndim == 1 else curve
        if losses.ndim == 1 and (np.diff(spent) >= 0).all():
            return np.array([spent, np.fmin.accumulate(losses)])
    except (TypeError, ValueError):
        pass
    raise UserError("curve_ must be the loss at each step, or two rows: the evaluations spent, and the loss")
