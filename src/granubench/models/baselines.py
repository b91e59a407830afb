"""Baselines from scikit-learn, each with the small grid that tunes it inside a training fold."""

import pkgutil
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# The classifier, the regressor, and the settings that both have unless a study overrides them.
_ESTIMATORS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "mlp": ("neural_network.MLPClassifier", "neural_network.MLPRegressor", {"solver": "lbfgs"}),
    # The cap ends the solver's crawl at a large C on noisy data, which tuning then rejects anyway.
    "svm": ("svm.SVC", "svm.SVR", {"max_iter": 200_000}),
    "random_forest": ("ensemble.RandomForestClassifier", "ensemble.RandomForestRegressor", {}),
    "gradient_boosting": (
        "ensemble.HistGradientBoostingClassifier",
        "ensemble.HistGradientBoostingRegressor",
        # Its own validation split fails on a class of one row, and would ignore groups and time.
        {"early_stopping": False},
    ),
    "knn": ("neighbors.KNeighborsClassifier", "neighbors.KNeighborsRegressor", {}),
    "linear": ("linear_model.LogisticRegression", "linear_model.Ridge", {"max_iter": 1000}),
    "dtw": ("linear_model.LogisticRegression", "linear_model.Ridge", {}),
}


class Persistence(RegressorMixin, BaseEstimator):
    """Forecasts its one input, which is the target's last known value; where none is known, the mean."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.mean_ = float(y.mean())
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(X[:, 0]), self.mean_, X[:, 0])


def core_estimator(name: str, task: str) -> Any:
    """The baseline without its scaling. A study's `params` are this estimator's."""
    if name == "persistence":
        return Persistence()
    classifier, regressor, settings = _ESTIMATORS[name]
    return pkgutil.resolve_name(f"sklearn.{classifier if task == 'classification' else regressor}")(
        **settings
    )


def make_baseline(name: str, task: str, params: dict[str, Any]) -> Any:
    core = core_estimator(name, task).set_params(**params)
    if name == "persistence":
        return core
    scaled = make_pipeline(StandardScaler(), core)
    if task == "regression":
        return TransformedTargetRegressor(scaled, transformer=StandardScaler(), check_inverse=False)
    return scaled


def default_grid(name: str, task: str, n_rows: int, n_features: int) -> dict[str, list[Any]]:
    """The values to try for each parameter. Of two that tie the first wins, so the smoother come first."""
    match name:
        case "mlp":
            return {"hidden_layer_sizes": [[16], [64]], "alpha": [10.0, 0.3, 0.01]}
        case "svm":
            gammas = [scale / n_features for scale in (0.1, 0.5, 2.5)]
            if task == "classification":
                return {"C": [0.3, 2.0, 15.0, 100.0], "gamma": gammas}
            # A target with little noise needs a narrow tube and a weak penalty.
            return {"C": [0.3, 3.0, 50.0, 1000.0], "gamma": gammas, "epsilon": [0.1, 0.01]}
        case "random_forest":
            return {"max_features": ["sqrt", 0.6 if task == "classification" else 1.0]}
        case "gradient_boosting":
            return {"max_leaf_nodes": [4, 31], "min_samples_leaf": [20, 5], "max_iter": [100, 500]}
        case "knn":
            neighbours = [k for k in (31, 15, 7, 3) if k <= n_rows // 2]
            return {"n_neighbors": [*neighbours, 1], "weights": ["uniform", "distance"]}
        case "linear" if task == "classification":
            return {"C": [0.01, 0.1, 1.0, 10.0, 100.0]}
        case "linear":
            return {"alpha": [100.0, 10.0, 1.0, 0.01, 1e-6]}
    return {}
