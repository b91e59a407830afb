"""A method trained on some rows: its encoding, its tuning and its estimator."""

import pkgutil
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.seeding import seed_globals
from granubench.core.split import Split
from granubench.models.class_weights import class_weights, weighted_choice
from granubench.models.method import Method
from granubench.models.probabilities import NEAR_CERTAIN, unsaturated
from granubench.training.encoding import Encoder
from granubench.training.ties import dependence, following

# By name, so that an edit to tuning or to a metric reruns only the methods that are tuned.
_TUNE = "granubench.training.tuning.tune"


class ClassScores(NamedTuple):
    """Arrays of shape (rows, all classes).

    `ranking` is higher for a likelier class. Its `kind` is `probabilities`, `margins` or `labels`. Near 0 and
    1 it keeps probabilities apart, so only `probabilities` are the estimator's own, if it has any.
    """

    ranking: np.ndarray
    kind: str
    probabilities: np.ndarray | None

    @property
    def are_probabilities(self) -> bool:
        return self.kind == "probabilities" and np.array_equal(self.ranking, self.probabilities)  # type: ignore[arg-type]


@dataclass
class Predictor:
    """`seen` lists the classes that were in training; the estimator knows them as 0, 1, 2…

    `class_weights`, if the fit did not take them, multiply those classes' probabilities in `predict`.
    """

    estimator: Any
    encoder: Encoder
    seen: np.ndarray | None
    chosen: dict[str, Any]
    evaluations: int
    unconverged: bool = False
    class_weights: np.ndarray | None = None

    def predict_from(self, X: np.ndarray) -> np.ndarray:
        """For rows like those of `Dataset.X`: numbers in the target's units, or indices of classes."""
        return self.encoder.restored(X, self.outputs(self.encoder.transform(X)))

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """The same from encoded inputs."""
        if self.encoder.changes_target:
            raise ValueError("this predictor needs the features to restore its target: use predict_from")
        return self.outputs(inputs)

    def outputs(self, inputs: np.ndarray) -> np.ndarray:
        """The estimator's own answers, checked."""
        if self.class_weights is not None and self.seen is not None:
            return self.seen[weighted_choice(self.estimator.predict_proba(inputs), self.class_weights)]
        predicted = np.asarray(self.estimator.predict(inputs), dtype=np.float64)
        if predicted.shape not in ((len(inputs),), (len(inputs), 1)):
            raise ValueError(f"predict returned shape {predicted.shape} for {len(inputs)} rows")
        if not np.isfinite(predicted).all():
            raise FloatingPointError("predict returned NaN or infinity")
        if self.seen is None:
            return predicted.ravel()
        if not np.isin(predicted, np.arange(len(self.seen))).all():
            raise ValueError("predict returned values that are not among the training labels")
        return self.seen[predicted.ravel().astype(int)]

    def class_scores(self, inputs: np.ndarray, n_classes: int, only_ranking: bool = False) -> ClassScores:
        """With `only_ranking`, probabilities are computed only where the ranking is made of them."""
        assert self.seen is not None
        claimed = None
        has_margin = hasattr(self.estimator, "decision_function") and len(self.seen) == 2
        if hasattr(self.estimator, "predict_proba") and not (only_ranking and has_margin):
            claimed = np.asarray(self.estimator.predict_proba(inputs), dtype=np.float64)
        is_valid = claimed is not None and _are_probabilities(claimed)
        # A margin ranks two classes' rows without saturating; probabilities compare better among more.
        if has_margin or (claimed is None and hasattr(self.estimator, "decision_function")):
            kind, own = "margins", np.asarray(self.estimator.decision_function(inputs))
            own = np.column_stack([-own, own]) if own.ndim == 1 else own
        elif claimed is not None:
            kind, own = "probabilities" if is_valid else "margins", self._kept_apart(claimed, inputs)
        else:
            kind, own = "labels", (self.predict(inputs)[:, None] == self.seen).astype(float)
        if np.isnan(own).any():
            raise FloatingPointError("the class scores have NaN in them")
        probabilities = self._over_all(claimed, n_classes) if claimed is not None and is_valid else None
        return ClassScores(self._over_all(own, n_classes), kind, probabilities)

    def _over_all(self, own: np.ndarray, n_classes: int) -> np.ndarray:
        """A class that was not in training has the lowest score, which for probabilities is 0."""
        scores = np.full((len(own), n_classes), min(own.min(), 0.0))
        scores[:, self.seen] = own
        return scores

    def _kept_apart(self, probabilities: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        if not 0 <= probabilities.min() < NEAR_CERTAIN:
            return probabilities
        with np.errstate(divide="ignore"):
            has_logs = hasattr(self.estimator, "predict_log_proba")
            logs = self.estimator.predict_log_proba(inputs) if has_logs else np.log(probabilities)
        return unsaturated(probabilities, np.asarray(logs, dtype=np.float64))


def _are_probabilities(claimed: np.ndarray) -> bool:
    """Fuzzy memberships that do not sum to 1 rank the classes, and are no probabilities."""
    if claimed.ndim == 2 and claimed.min() >= 0 and np.abs(claimed.sum(axis=1) - 1).max() < 1e-4:
        return True
    warnings.warn(
        "predict_proba gave rows that are negative or do not sum to 1, so no metric takes them for "
        "probabilities",
        stacklevel=1,
    )
    return False


def inputs_of(method: Method, dataset: Dataset, encoder: Encoder, rows: np.ndarray) -> np.ndarray:
    if reads := method.family.reads:
        return dataset.annotations[reads][rows, None]
    return encoder.transform(dataset.X[rows])


def predictions_on(method: Method, dataset: Dataset, predictor: Predictor, rows: np.ndarray) -> np.ndarray:
    if method.family.reads:
        return predictor.predict(inputs_of(method, dataset, predictor.encoder, rows))
    return predictor.predict_from(dataset.X[rows])


class Framing:
    """How a task puts a dataset's rows to an estimator. Here each row stands alone, as in a plain table."""

    def encoder(self, method: Method, dataset: Dataset, split: Split) -> Encoder:
        """From the split's training rows."""
        if dataset.series:
            raise TypeError("a series is no plain table: give its task's framing, `framing_of(dataset)`")
        return Encoder.fit(dataset, split.train)

    def predictions(
        self, method: Method, dataset: Dataset, predictor: Predictor, rows: np.ndarray, path_steps: int
    ) -> np.ndarray:
        """What is scored on these rows, in tuning and in the test. `path_steps` is the split's."""
        return predictions_on(method, dataset, predictor, rows)

    def told(self, method: Method, dataset: Dataset, encoder: Encoder, rows: np.ndarray) -> dict[str, Any]:
        """What else the estimator's `fit` is given about these rows, if its family is `told` so."""
        return {}

    def info(self, method: Method, dataset: Dataset, predictor: Predictor) -> dict[str, Any]:
        """What it adds to a fit's `info`."""
        return {}

    def arrays(self, dataset: Dataset, split: Split) -> dict[str, np.ndarray]:
        """What it adds to the `arrays` of every fit on the split, even one that failed."""
        return {}


PLAIN = Framing()


def train(
    method: Method, dataset: Dataset, split: Split, framing: Framing = PLAIN, shows_test_rows: bool = False
) -> Predictor:
    """Tune and fit on the split's training rows. It sees no other row, unless `shows_test_rows`."""
    dataset = following(dataset, [split])
    encoder = framing.encoder(method, dataset, split)
    chosen, inner_evaluations = {key: values[0] for key, values in method.tune_values.items()}, 0
    if method.tuned_by:
        tune = pkgutil.resolve_name(_TUNE)
        chosen, inner_evaluations = tune(method, dataset, split, encoder, framing)
    extras = framing.told(method, dataset, encoder, split.train)
    if split.granules:
        extras["granules"] = split.granules
    if shows_test_rows and "validation" in method.family.told:
        held, truth = split.test, encoder.targets(dataset.X[split.test], dataset.y[split.test])
        if dataset.classes:
            seen = np.unique(dataset.y[split.train])
            held = held[np.isin(truth, seen)]
            truth = np.searchsorted(seen, dataset.y[held])
        extras["validation"] = (inputs_of(method, dataset, encoder, held), truth)
    predictor = fit_predictor(method, dataset, encoder, split.train, split.random_state, chosen, extras)
    predictor.evaluations += inner_evaluations
    return predictor


def fit_predictor(
    method: Method,
    dataset: Dataset,
    encoder: Encoder,
    rows: np.ndarray,
    random_state: int,
    tuned: dict[str, Any],
    extras: dict[str, Any],
    shared: dict[str, Any] | None = None,
) -> Predictor:
    """An inner fit of tuning has `shared`, which lasts as long as its fold."""
    seed_globals(random_state)
    seen, y = None, encoder.targets(dataset.X[rows], dataset.y[rows])
    if dataset.classes:
        seen, y = np.unique(y, return_inverse=True)
    estimator = method.build(dataset.task, random_state, tuned)
    if shared is not None:
        estimator = method.family.for_trial(estimator, dataset.task, len(rows), shared)
    extras = extras | {
        key: tie for key, tie in dependence(dataset, rows).items() if key in method.family.told
    }
    if method.family.encodes_itself:
        encoder = encoder.collapsed(dataset)
        names = (dataset.features[column] for column in encoder.columns)
        extras["categorical"] = [output for output, name in enumerate(names) if name in dataset.categories]
    weights = None
    if method.class_weight:
        weights = class_weights(method.class_weight, dataset.classes, dataset.y[rows])
        if method.weighs == "rows":
            extras, weights = extras | {method.family.weight_argument(estimator): weights[y]}, None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        estimator.fit(inputs_of(method, dataset, encoder, rows), y, **extras)
    for warning in caught:
        if method.estimator or "sklearn" not in Path(warning.filename).parts:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    # By name, since other libraries than scikit-learn have a class of their own.
    kinds = {kind.__name__ for warning in caught for kind in warning.category.__mro__}
    evaluations = int(getattr(estimator, "n_evaluations_", 0))
    return Predictor(estimator, encoder, seen, tuned, evaluations, "ConvergenceWarning" in kinds, weights)
