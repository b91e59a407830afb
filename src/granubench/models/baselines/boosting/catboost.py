"""CatBoost, stopped early."""

from typing import Any

import catboost
import numpy as np
import pandas as pd

from granubench.models.baselines.boosting.base import BoostedClassifier, BoostedRegressor, Booster, Sample


class _CatBoost(Booster):
    rounds_key, library_error = "iterations", catboost.CatBoostError

    def _fitted(self, settings: dict[str, Any], rows: Sample, held: Sample | None = None) -> Any:
        if (
            "max_bin" in settings
        ):  # A study's own number of borders, by its other name, is the one that holds.
            settings = {key: value for key, value in settings.items() if key != "border_count"}
        if not held:  # Nobody reads the loss of each round.
            settings = {"metric_period": 1_000_000} | settings
        model = self.library_class(**settings, thread_count=1, verbose=False, allow_writing_files=False)
        return model.fit(self._pool(*rows), eval_set=self._pool(*held) if held else None)

    def _best_round(self, model: Any) -> int:
        return model.get_best_iteration() + 1

    def _outputs(self, method: str, X: np.ndarray) -> np.ndarray:
        return getattr(self.model_, method)(self._pool(X), thread_count=1)

    def _pool(self, X: np.ndarray, y: np.ndarray | None = None, weights: np.ndarray | None = None) -> Any:
        """Its categories must be whole numbers, so a blank one gets a code."""
        inputs: Any = X
        if self.categorical_:
            inputs = pd.DataFrame(X).fillna(dict.fromkeys(self.categorical_, -1))
            inputs = inputs.astype(dict.fromkeys(self.categorical_, int))
        return catboost.Pool(inputs, y, cat_features=self.categorical_, weight=weights, thread_count=1)


class CatBoostClassifier(_CatBoost, BoostedClassifier):
    library_class = catboost.CatBoostClassifier


class CatBoostRegressor(_CatBoost, BoostedRegressor):
    library_class = catboost.CatBoostRegressor
