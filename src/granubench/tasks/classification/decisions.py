"""From a classifier's scores to calibrated probabilities and an answer, as learned on held-out rows."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.deploy.folds import FOLDS, Fold, fit_on
from granubench.metrics.contract import Metric, Predictions
from granubench.models.method import Method
from granubench.tasks.classification.calibration import Calibration
from granubench.tasks.classification.thresholds import Goal, decided
from granubench.training.predictor import ClassScores, Predictor


@dataclass(frozen=True)
class Decider:
    """It answers by the `threshold` for the `positive` class, if it has one, or else the most probable class.

    One that `keeps_own` gives the estimator's answers, which class weights may have moved on purpose.
    """

    calibration: Calibration
    positive: int | None = None
    threshold: float | None = None
    keeps_own: bool = False

    def decide(self, scored: "Scored") -> tuple[np.ndarray, np.ndarray]:
        """Each row's class, and its probabilities."""
        probabilities = np.exp(self.calibration.log_probabilities(scored.ranking, scored.known))
        if self.threshold is not None and self.positive is not None:
            return decided(probabilities, self.positive, self.threshold), probabilities
        return scored.own if self.keeps_own else probabilities.argmax(axis=1), probabilities

    def answer(self, predictor: Predictor, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same from encoded inputs."""
        return self.decide(Scored.of_inputs(predictor, inputs, len(self.calibration.offsets), self.keeps_own))


class Scored(NamedTuple):
    """What predictors made of some rows: the classes' scores, which classes they knew, and their answers."""

    kind: str
    ranking: np.ndarray
    known: np.ndarray
    own: np.ndarray

    @classmethod
    def by(cls, predictor: Predictor, X: np.ndarray, n_classes: int) -> "Scored":
        return cls.of_inputs(predictor, predictor.encoder.transform(X), n_classes)

    @classmethod
    def of_inputs(
        cls, predictor: Predictor, inputs: np.ndarray, n_classes: int, answers: bool = True
    ) -> "Scored":
        assert predictor.seen is not None
        with warnings.catch_warnings():  # Calibration will turn such scores into probabilities.
            warnings.filterwarnings("ignore", "predict_proba gave")
            scores = predictor.class_scores(inputs, n_classes, only_ranking=True)
        known = np.broadcast_to(np.isin(np.arange(n_classes), predictor.seen), scores.ranking.shape)
        return cls(scores.kind, scores.ranking, known, predictor.predict(inputs) if answers else np.empty(0))

    def of(self, rows: np.ndarray) -> "Scored":
        return Scored(self.kind, self.ranking[rows], self.known[rows], self.own[rows])


@dataclass
class HeldOutScores:
    """Learns deciders from the folds.

    The estimator's own answers are kept if `metric` scores them above the most probable class.
    """

    method: Method
    dataset: Dataset
    folds: list[Fold]
    seed: int
    goal: Goal | None = None
    metric: Metric | None = None
    _scored: dict[tuple[int, str], Scored] = field(default_factory=dict)

    def decider(self, predictor: Predictor) -> Decider | None:
        """For the model of all rows. None if the held-out rows are too few to calibrate."""
        kind = Scored.by(predictor, self.dataset.X[:1], len(self.dataset.classes)).kind
        pooled = self._pooled(range(len(self.folds)), predictor.chosen, kind)
        decider = self._learn(*pooled) if pooled else None
        if self.goal:
            if not (pooled and decider):
                raise UserError("A threshold is chosen on held-out rows, and too few could be held out.")
            rows, scored = pooled
            own = self.dataset.y[rows] == decider.positive
            chances = decider.decide(scored)[1][own, decider.positive]
            self.goal.check_held(self.dataset, chances, self.dataset.groups[rows[own]])
        return decider

    def answers(self, is_calibrated: bool) -> np.ndarray:
        """For the folds' held rows, each by a decider that was learned without it."""
        answers = []
        for number, fold in enumerate(self.folds):
            scored = self._by(number, fold.predictor.chosen)
            given = scored.own.copy()
            if is_calibrated and len(self.folds) > 1:
                others = [other for other in range(len(self.folds)) if other != number]
                pooled = self._pooled(others, fold.predictor.chosen, scored.kind)
                if decider := pooled and self._learn(*pooled):
                    given = decider.decide(scored)[0]
            elif is_calibrated:
                part = np.unique(self.dataset.groups[fold.held], return_inverse=True)[1] % FOLDS
                for own in (part == each for each in np.unique(part)):
                    if decider := self._learn(fold.held[~own], scored.of(~own)):
                        given[own] = decider.decide(scored.of(own))[0]
            answers.append(given)
        return np.concatenate(answers)

    def _learn(self, rows: np.ndarray, scored: Scored) -> Decider | None:
        truth, positive = self.dataset.y[rows], self.dataset.positive_class
        if np.count_nonzero(np.bincount(truth[scored.known[np.arange(len(rows)), truth]]) > 1) < 2:
            return None
        scores = ClassScores(scored.ranking, scored.kind, None)
        decider = Decider(Calibration.fit(scores, scored.known, truth), positive)
        likeliest, probabilities = decider.decide(scored)
        if self.goal and positive is not None:
            groups = self.dataset.groups[rows]
            return replace(decider, threshold=self.goal.threshold(probabilities, truth, groups, positive))
        keeps_own = bool(self.method.class_weight or self.method.params.get("class_weight"))
        if (metric := self.metric) and not keeps_own:
            own, ours = (metric.of(Predictions(truth, p, positive=positive)) for p in (scored.own, likeliest))
            keeps_own = own > ours if metric.higher_is_better else own < ours
        return replace(decider, keeps_own=keeps_own)

    def _pooled(
        self, numbers: Iterable[int], chosen: dict[str, Any], kind: str
    ) -> tuple[np.ndarray, Scored] | None:
        """The held rows of these folds, and their scores. A fold that lacks classes may give another kind."""
        parts = [(self.folds[number].held, self._by(number, chosen)) for number in numbers]
        if not (parts := [(rows, scored) for rows, scored in parts if scored.kind == kind]):
            return None
        arrays = zip(*((rows, *scored[1:]) for rows, scored in parts), strict=True)
        rows, *columns = map(np.concatenate, arrays)
        return rows, Scored(kind, *columns)

    def _by(self, number: int, chosen: dict[str, Any]) -> Scored:
        """A fold's scores with these tuned values. It is refitted if need be, as others change the scale."""
        fold = self.folds[number]
        if (key := (number, repr(chosen))) not in self._scored:
            X, n_classes = self.dataset.X[fold.held], len(self.dataset.classes)
            if chosen == fold.predictor.chosen:
                self._scored[key] = Scored.by(fold.predictor, X, n_classes)
            else:
                settled = self.method.given(chosen).replace(tune={}, tuned_by=None)
                try:
                    with warnings.catch_warnings(action="ignore"):
                        twin = fit_on(settled, self.dataset, fold.fitted, self.seed)
                    self._scored[key] = Scored.by(twin, X, n_classes)
                except (ValueError, ArithmeticError):  # as in tuning: settings that do not suit these rows
                    self._scored[key] = self._by(number, fold.predictor.chosen)
        return self._scored[key]
