"""What each baseline is, and the grid that tunes it. Light enough for the study file's validation."""

from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Axis:
    """The values to try for one parameter. Of two that tie the first wins, so the smoother come first.

    While an end of `values` wins, the grid grows through `before` or `after`. All three are in one order.
    """

    values: list[Any]
    before: list[Any] = field(default_factory=list)
    after: list[Any] = field(default_factory=list)
    per_feature: bool = False
    counts_rows: bool = False

    def sized(self, n_rows: int, n_features: int) -> Self:
        """The values for a table of this size."""

        def fitted(values: list[Any]) -> list[Any]:
            if self.counts_rows:
                return [value for value in values if value <= max(n_rows // 2, 1)]
            return [value / n_features for value in values] if self.per_feature else values

        return replace(self, values=fitted(self.values), before=fitted(self.before), after=fitted(self.after))


@dataclass(frozen=True)
class Baseline:
    """`settings` hold unless a study overrides them. So do `trial_settings`, in the inner fits of tuning."""

    estimator: str
    grid: dict[str, Axis] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    trial_settings: dict[str, Any] = field(default_factory=dict)


def baseline(name: str, task: str) -> Baseline:
    classifies = task == "classification"
    kind = "Classifier" if classifies else "Regressor"
    linear = f"sklearn.linear_model.{'LogisticRegression' if classifies else 'Ridge'}"
    match name:
        case "mlp":
            grid = {
                "hidden_layer_sizes": Axis([[16], [64]], [[4]], [[128]]),
                "alpha": Axis([10.0, 0.3, 0.01], [100.0], [3e-4]),
            }
            settings = {"solver": "lbfgs", "max_iter": 2000}
            return Baseline(f"sklearn.neural_network.MLP{kind}", grid, settings, {"max_iter": 200})
        case "svm":
            gamma = Axis([0.1, 0.5, 2.5], [0.004, 0.02], [6.0, 15.0, 40.0], per_feature=True)
            grid = {"C": Axis([0.3, 2.0, 15.0, 100.0], [0.05], [700.0, 5000.0]), "gamma": gamma}
            if not classifies:
                # A target with little noise needs a narrow tube and a weak penalty.
                grid["C"] = Axis([0.3, 3.0, 50.0, 1000.0], [0.03], [10_000.0])
                grid["epsilon"] = Axis([0.1, 0.01], [0.3], [0.001])
            # The lower cap ends the solver's crawl at a large C on noisy data, which tuning rejects anyway.
            caps = {"max_iter": 20_000_000}, {"max_iter": 200_000}
            return Baseline(f"sklearn.svm.{'SVC' if classifies else 'SVR'}", grid, *caps)
        case "random_forest":
            share = Axis(["sqrt", 0.6], after=[1.0]) if classifies else Axis(["sqrt", 1.0])
            return Baseline(f"sklearn.ensemble.RandomForest{kind}", {"max_features": share})
        case "gradient_boosting":
            grid = {
                "max_leaf_nodes": Axis([4, 31], [2], [63]),
                "min_samples_leaf": Axis([20, 5], [50], [2]),
                "max_iter": Axis([100, 500], [30], [1000]),
            }
            # Its own validation split fails on a class of one row, and would ignore groups and time.
            return Baseline(f"sklearn.ensemble.HistGradientBoosting{kind}", grid, {"early_stopping": False})
        case "knn":
            neighbours = Axis([31, 15, 7, 3, 1], [127, 63], counts_rows=True)
            grid = {"n_neighbors": neighbours, "weights": Axis(["uniform", "distance"])}
            return Baseline(f"sklearn.neighbors.KNeighbors{kind}", grid)
        case "linear":
            grid = {"C": Axis([0.01, 0.1, 1.0, 10.0, 100.0], [1e-4, 1e-3], [1e3, 1e4])}
            if not classifies:
                grid = {"alpha": Axis([100.0, 10.0, 1.0, 0.01, 1e-6], [1e4, 1e3], [1e-9])}
            return Baseline(linear, grid, {"max_iter": 10_000}, {"max_iter": 1000})
        case "dtw":
            return Baseline(linear)
        case "persistence":
            return Baseline("granubench.models.baselines.Persistence")
    raise KeyError(name)
