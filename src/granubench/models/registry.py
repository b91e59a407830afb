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

    def optimizer_of(self, method: dict[str, Any]) -> str | None:
        """The optimiser behind a method's learner, if it has one. Families may give one name to two."""
        spec = method.get("learner_spec")
        return spec["optimizer"] if spec else self.options.OPTIMIZER_OF.get(method["learner"])

    def searches_of(self, method: dict[str, Any]) -> list[str]:
        """What that optimiser searches."""
        if always := self.options.ALWAYS_SEARCHES:
            return list(always)
        spec = method.get("learner_spec")
        return list(spec["searches"] if spec else self.options.SEARCHING_LEARNERS[method["learner"]].searches)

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
