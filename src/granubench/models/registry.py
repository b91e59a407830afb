"""The models that a study can name. Light: a model's own module is imported only to fit it."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Family:
    """One of the papers' models, in a package with `estimators`, `options` and `warm`."""

    package: str
    class_prefix: str
    params_class: str

    @property
    def options(self) -> Any:
        return import_module(f"{self.package}.options")

    @property
    def params(self) -> Any:
        return getattr(self.options, self.params_class)

    def estimator_path(self, task: str) -> str:
        kind = "Classifier" if task == "classification" else "Regressor"
        return f"{self.package}.estimators.{self.class_prefix}{kind}"


FAMILIES = {
    "rbfn": Family("granubench.models.granular", "RBFN", "RBFNParams"),
    "hen": Family("granubench.models.granular", "HEN", "HENParams"),
    "sofpnn": Family("granubench.models.sofpnn", "SOFPNN", "Params"),
}
# Baselines that read one annotation of the dataset in place of its features.
READS = {"persistence": "last_known", "dtw": "dtw"}
BASELINES = ("mlp", "svm", "random_forest", "gradient_boosting", "knn", "linear", *READS)
MODELS = (*FAMILIES, *BASELINES)
