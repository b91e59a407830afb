"""What a kind of task declares."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import groupby
from pkgutil import resolve_name
from typing import Any, NamedTuple

from granubench.core.dataset import Dataset
from granubench.core.fits import Fit
from granubench.core.registry import Registry, instance_of
from granubench.core.split import Split
from granubench.core.strict import Section
from granubench.metrics.contract import METRICS, Metric, Predictions
from granubench.metrics.held_out import fold_scores_by_name
from granubench.protocols.contract import Protocol

_PLAIN_READING = "granubench.datasets.build.build"


class Scored(NamedTuple):
    """A fit's scores by metric. A fit that serves several writers has one of these for each `unit`."""

    fit: Fit
    unit: str
    scores: dict[str, float]


def score_folds(fits: Sequence[Fit], metrics: dict[str, Metric]) -> Iterator[Scored]:
    """Each metric's formula on each fit's test rows. One that the rows cannot define is left out."""
    for unit, together in groupby(fits, key=lambda fit: fit.unit):
        folds = list(together)
        columns = fold_scores_by_name(metrics, folds)
        for place, fit in enumerate(folds):
            yield Scored(
                fit, unit, {name: own[place] for name, own in columns.items() if not math.isnan(own[place])}
            )


@dataclass(frozen=True)
class DataKind:
    """Data that is no table: files of another format, or datasets that an experiment generates.

    Attributes
    ----------
    name : its key in a study file. For files, that key of an entry under `datasets` gives their path, and
        an entry of the catalogue has it as its `kind`.
    section : its keys in a study file.
    loader : the `module.function` that gives a `Dataset`. For files it takes their path, the
        view and the entry's other keys, and its code is in the digest of the rows. For generated data it
        takes the source's `spec`.
    no_model : why `granubench fit` refuses `{dataset}` in an experiment whose task has no `deployment`.
    views : for files, the protocols that can split them, each with the view that it needs: a name for one of
        the loader's ways of making rows.
    shape : for files, the `module.function` that gives about their `Shape`, so that planning need not read
        them. It takes the view, and their path or their entry in the catalogue.
    sources : for generated data, the `module.function` that gives each `Source` by its key, from the section.
    check : for generated data, a `module.function` that may add runs to check an experiment's methods. From
        the experiment's name, its design and the section, it gives None, or a design and its sources.
    """

    name: str
    section: type[Section]
    loader: str
    no_model: str
    views: Mapping[type[Protocol], str] = field(default_factory=dict)
    shape: str = ""
    sources: str = ""
    check: str = ""

    def view_for(self, protocol: Protocol) -> str | None:
        return next((view for kind, view in self.views.items() if isinstance(protocol, kind)), None)


@dataclass(frozen=True)
class Task:
    """What is asked of a method, and how its answer is scored. Metrics name the task that they belong to.

    Attributes
    ----------
    fitting : the module that says what one fit is. It has `fit(method, dataset, split, protocol)` and
        `trivial(dataset, split)`, which gives the arrays of the answer that needs no model.
    data : its own kind of data, if it does not learn from tables.
    takes_series : it is the task of every dataset whose rows are in time order. The experiment is still one
        of classification or regression, so this task has no metrics. `task_of` and `tasks_of` use it.
    reading : the `module.function` that makes a dataset of a table, as `datasets.build.build` does.
    framing : the `module.Class` that puts rows to an estimator, a `training.predictor.Framing`.
    preview : the `module.function` that gives what `granubench check` says of a dataset's first split, from
        a method, the dataset and that split.
    card_facts : the `module.function` that gives what a dataset's card gains from its fits' `info`.
    score : from one seed's fits and the metrics by name, their scores.
    shares_fits : one fit serves several units, and has a row of scores for each.
    predicts_numbers : on rows in time order, its predictions are forecasts of the target.
    training_metric : a metric that is also taken on the training rows, as `train_<name>`.
    weighted_metric : the default metric under class weights. A task that has none takes no class weights.
    line_up, line_up_control : the method entries of an experiment that lists none, and their control. An
        entry that would be refused on the experiment's datasets or metric is left out.
    figures, tables : `module.function`s that add its own to the report.
    findings : `module.function`s that give its own sentences for the verdicts, from an `Analysis`.
    headline : the same for the sentences that open the verdicts.
    dataset_findings : `module.function`s that give, from an `Analysis`, what follows each dataset's verdict,
        by dataset. The key "" is for a sentence on them all.
    console_rates : `module.function`s that give, from an `Experiment`, tables to print when a run ends. Each
        is a title and a frame of rates, with a row for each method.
    method_text, works : its sentences for the methods paragraph, from an `Experiment`, and each citation in
        them with its reference.
    deployment : the `module.Class` of its saved model, a `deploy.contract.SavedModel`, by the dataset's own
        task: `classification` or `regression`.
    """

    name: str
    default_metric: str = ""
    fitting: str = "granubench.training.fitting"
    data: DataKind | None = None
    takes_series: bool = False
    reading: str = _PLAIN_READING
    framing: str = "granubench.training.predictor.Framing"
    preview: str = ""
    card_facts: str = ""
    score: Callable[[Sequence[Fit], dict[str, Metric]], Iterable[Scored]] = score_folds
    shares_fits: bool = False
    predicts_numbers: bool = False
    training_metric: str | None = None
    weighted_metric: str | None = None
    line_up: tuple[Mapping[str, Any], ...] = ()
    line_up_control: str | None = None
    figures: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    headline: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    dataset_findings: tuple[str, ...] = ()
    console_rates: tuple[str, ...] = ()
    method_text: tuple[str, ...] = ()
    works: Mapping[str, str] = field(default_factory=dict)
    deployment: Mapping[str, str] = field(default_factory=dict)

    @property
    def fitter(self) -> Any:
        return import_module(self.fitting)

    @property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in METRICS.values() if metric.task == self.name}

    def usual_metric(self, is_weighted: bool) -> str:
        """Accuracy would reward the method, or the tuned values, that undo class weights best."""
        return self.weighted_metric if is_weighted and self.weighted_metric else self.default_metric

    def failed_fit(self, dataset: Dataset, split: Split, cause: str, will_retry: bool) -> Fit:
        arrays = self.fitter.trivial(dataset, split)
        return Fit(split.seed, split.fold, split.unit, arrays, {"will_retry": will_retry}, cause)

    def scored(self, fits: Sequence[Fit], also: str) -> Iterator[Scored]:
        """One method's fits, in all the built-in metrics and the one named, which may be a user's own."""
        metrics = self.metrics | ({} if METRICS[also].recorded else {also: METRICS[also]})
        for _, own in groupby(fits, key=lambda fit: fit.seed):
            for scored in self.score(list(own), metrics):
                yield scored._replace(scores=scored.scores | self._on_training_rows(scored.fit))

    def _on_training_rows(self, fit: Fit) -> dict[str, float]:
        if self.training_metric is None:
            return {}
        rows = Predictions(fit.arrays["train_truth"], fit.arrays["train_prediction"])
        return {f"train_{self.training_metric}": METRICS[self.training_metric].of(rows)}


TASKS: Registry[Task] = Registry("task", "granubench.tasks", instance_of(Task))


def data_kinds() -> dict[str, DataKind]:
    return {task.data.name: task.data for task in TASKS.values() if task.data}


def tasks_of(name: str, has_series: bool) -> list[Task]:
    """An experiment's task, and that of its series if it has any. Each adds to its line-up and its report."""
    return [TASKS[name], *(task for task in TASKS.values() if task.takes_series and has_series)]


def task_of(name: str, is_series: bool) -> Task:
    """The task that reads, fits and saves one dataset, in an experiment whose task is `name`."""
    return tasks_of(name, is_series)[-1]


def reading_of(is_series: bool) -> str:
    """A table's `reading`. It cannot depend on whether there are classes, which only reading shows."""
    return next((task.reading for task in TASKS.values() if task.takes_series and is_series), _PLAIN_READING)


def framing_of(dataset: Dataset) -> Any:
    """The `Framing` with which to train on it."""
    return resolve_name(task_of(dataset.task, dataset.series is not None).framing)()
