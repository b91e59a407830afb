"""A saved model that predicts a class, with calibrated probabilities and perhaps a threshold."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.deploy.conformal import DEFAULT_LEVEL
from granubench.deploy.contract import NO_OPTIONS, Choice, Options
from granubench.deploy.folds import ENOUGH_ROWS, Fold, held_rows
from granubench.deploy.model import NO_FOLDS, Answers, Model, PageParts, note_on
from granubench.metrics.contract import METRICS, Predictions
from granubench.models.class_weights import weighted_choice
from granubench.tasks.classification.decisions import Decider, HeldOutScores, Scored
from granubench.tasks.classification.performance import Performance
from granubench.tasks.classification.thresholds import Goal, judges_answers
from granubench.tasks.contract import TASKS


@dataclass(frozen=True, kw_only=True)
class ClassModel(Model):
    """Without a `decider` it gives the estimator's own answers and probabilities.

    `performance` is None if no rows could be held out.
    """

    decider: Decider | None = None
    performance: Performance | None = None

    # Fitting.

    @classmethod
    def check(cls, options: Options) -> None:
        Goal.of(options.threshold, options.sensitivity)
        if options.ceiling is not None:
            raise UserError("--ceiling is for a target that is a number.")
        super().check(options)

    @classmethod
    def fit(cls, choice: Choice, options: Options = NO_OPTIONS) -> Self:
        if goal := Goal.of(options.threshold, options.sensitivity):
            goal.check(choice.dataset)
            if choice.method.family.is_trivial:
                raise UserError(
                    f"{choice.about.method} gives every row the same score, so no threshold can tell rows "
                    "apart. Give another --method."
                )
        return super().fit(choice, options)

    def learn_from_folds(self, choice: Choice, options: Options) -> Self:
        method, dataset, seed, _, metric, *_ = choice
        goal = Goal.of(options.threshold, options.sensitivity)
        # The most probable class is the best answer by accuracy, and need not be by another metric.
        if metric and (metric.name == TASKS[dataset.task].default_metric or not judges_answers(metric)):
            metric = None
        scores = HeldOutScores(method, dataset, self.folds, seed, goal, metric)
        decider = scores.decider(self.predictor)
        if not self.folds:
            return self.with_summary([NO_FOLDS.format("calibrated probabilities")])
        performance = Performance.of(dataset, held_rows(self.folds), scores.answers(decider is not None))
        performance = performance.replace(is_trivial=method.family.is_trivial, goal=goal and goal.text)
        if decider:
            threshold = self._own_threshold(decider, dataset) if decider.keeps_own else decider.threshold
            keeps_own = bool(decider.keeps_own)
            performance = performance.replace(calibrated=True, keeps_own=keeps_own, threshold=threshold)
        return replace(self, decider=decider, performance=performance).with_summary(performance.sentences())

    def _own_threshold(self, decider: Decider, dataset: Dataset) -> float | None:
        """The calibrated probability at which the estimator's own answer turns, if there is a single one."""
        if len(dataset.classes) != 2:
            return None
        X = dataset.X[:: max(len(dataset.X) // ENOUGH_ROWS, 1)]
        answers, probabilities = decider.decide(Scored.by(self.predictor, X, 2))
        is_positive = answers == decider.positive
        yes, no = probabilities[is_positive, decider.positive], probabilities[~is_positive, decider.positive]
        return float(yes.min() + no.max()) / 2 if len(yes) and len(no) and yes.min() >= no.max() else None

    # Predicting.

    @property
    def has_probabilities(self) -> bool:
        return bool(self.decider) or hasattr(self.predictor.estimator, "predict_proba")

    def why_no_interval(self, level: float = DEFAULT_LEVEL) -> str:
        return f"Intervals are for numbers, and {self.target} is a class."

    def answers(self, X: np.ndarray, level: float) -> Answers:
        inputs, notes, probabilities = self.predictor.encoder.transform(X), [], None
        if decider := self.decider:
            predicted, probabilities = decider.answer(self.predictor, inputs)
            rule = "the method's own answer"
            if decider.threshold is not None and decider.positive is not None:
                rule = f"{self.classes[decider.positive]} has the threshold {decider.threshold}"
            is_other = probabilities[np.arange(len(X)), predicted] < probabilities.max(axis=1)
            notes.append(note_on(is_other, f"not the most probable class: {rule}"))
        else:
            predicted = self.predictor.predict(inputs)
            if self.has_probabilities:
                probabilities = np.zeros((len(X), len(self.classes)))
                probabilities[:, self.predictor.seen] = self.predictor.estimator.predict_proba(inputs)
        are_numbers = all(re.fullmatch(r"0|-?[1-9]\d{0,14}", label) for label in self.classes)
        labels = np.array(self.classes).astype(int) if are_numbers else np.array(self.classes, dtype=object)
        columns = {f"predicted_{self.target}": labels[predicted]}
        if probabilities is not None:
            columns |= {f"probability_{label}": probabilities[:, i] for i, label in enumerate(self.classes)}
        return Answers(columns, notes)

    # Its page.

    def page_parts(self) -> PageParts:
        return PageParts(
            "granubench.tasks.classification",
            partial(_one_less_auc, len(self.classes)),
            self.table_columns(),
            self.target,
            loss_is_share=True,
            remarks=self._remarks(),
            names={"answers_second": self._answers_second},
        )

    def _remarks(self) -> tuple[str, ...]:
        decider, remarks = self.decider, []
        if decider:
            if decider.keeps_own:
                answers = ""
            elif decider.threshold is None:
                answers = ", and near a boundary may give another class than the one that scores highest"
            else:
                answers = ". Its threshold applies to those, and often gives another class than the likeliest"
            remarks.append(
                "What follows is the model before calibration, so granubench predict gives other "
                f"probabilities{answers}."
            )
        if self.predictor.class_weights is not None and (not decider or decider.keeps_own):
            remarks.append(
                "Each class's probability is multiplied by the class's weight before one is chosen."
            )
        return tuple(remarks)

    def _answers_second(self, margins: np.ndarray, chances: np.ndarray) -> np.ndarray:
        weights = self.predictor.class_weights
        answers = weighted_choice(
            np.column_stack([1 - chances, chances]), np.ones(2) if weights is None else weights
        )
        if self.decider:
            ranking = np.column_stack([-margins, margins])
            scored = Scored("margins", ranking, np.ones(ranking.shape, dtype=bool), answers)
            answers = self.decider.decide(scored)[0]
        return answers == 1


def _one_less_auc(n_classes: int, fold: Fold, X: np.ndarray, y: np.ndarray) -> float:
    """Accuracy would not move where a rare class is never the answer."""
    inputs = fold.predictor.encoder.transform(X)
    scores = fold.predictor.class_scores(inputs, n_classes, only_ranking=True).ranking
    return 1 - METRICS["roc_auc"].of(Predictions(y, scores.argmax(axis=1), scores=scores))
