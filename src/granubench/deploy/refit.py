"""Choose which of a study's methods to refit on all of a dataset's rows, and the task's model for it."""

import pkgutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError, unknown
from granubench.core.files import is_intact
from granubench.core.hashing import slug
from granubench.core.split import derive_seed
from granubench.deploy.contract import NO_OPTIONS, About, Choice, Options, SavedModel, StudyScore
from granubench.metrics.contract import METRICS
from granubench.models.contract import FAMILIES
from granubench.results.reader import Results
from granubench.stats.experiment import experiments_of
from granubench.stats.measure import Measure
from granubench.stats.selection import score_of_choosing
from granubench.study import sources
from granubench.study.code_digest import version
from granubench.study.layout import Layout
from granubench.study.plan import make_plan
from granubench.study.records import Design, ExperimentDesign
from granubench.tasks.contract import TASKS, data_kinds, task_of
from granubench.training.conditions import is_unchanged
from granubench.training.ties import following


def refit(
    design: Design,
    dataset_name: str,
    method_name: str | None,
    experiment_name: str | None,
    options: Options = NO_OPTIONS,
) -> Any:
    """A `SavedModel` of the class that `model_class` gives."""
    kind = model_class(design, dataset_name, method_name, experiment_name)
    choice = choose(design, dataset_name, method_name, experiment_name, options.set_a_threshold)
    return kind.fit(choice, options)


def model_class(
    design: Design, dataset_name: str, method_name: str | None, experiment_name: str | None
) -> type[SavedModel]:
    """The one that the task declares as its `deployment`."""
    experiment = design.experiments[_experiment(design, dataset_name, method_name, experiment_name)]
    source = design.datasets[experiment.datasets[dataset_name]]
    if source.kind and not _has_own_model(experiment):
        raise UserError(data_kinds()[source.kind].no_model.format(dataset=dataset_name))
    task = task_of(experiment.task, source.shape.is_series)
    return pkgutil.resolve_name(task.deployment[source.shape.task])


def choose(
    design: Design,
    dataset_name: str,
    method_name: str | None,
    experiment_name: str | None,
    must_rank: bool = False,
) -> Choice:
    """By default the best method of the first leak-free experiment that has the dataset.

    Where a class is rare that is often a trivial method, which is passed over if the model `must_rank` rows.
    """
    name = _experiment(design, dataset_name, method_name, experiment_name)
    experiment = design.experiments[name]
    scores = _held_out_scores(design, name, dataset_name)
    unscored = [method for method in experiment.methods if method not in scores]
    ranking = [method for method, score in scores.items() if score]
    if method_name is None:
        if not is_unchanged(experiment.condition):
            raise UserError(
                f"Every condition of {name} changes its training rows, so the best method for the "
                "unchanged rows is not known. Add a noise of 0 or a fraction of 1, or give --method."
            )
        if unscored or not ranking:
            which = f" of {', '.join(unscored)}" if ranking else ""
            raise UserError(
                f"There are no current leak-free scores{which} on {dataset_name}, so the best method is not "
                "known. Run the study, or give --method."
            )
        method_name = min(ranking, key=lambda key: must_rank and experiment.methods[key].family.is_trivial)
    method, dataset = experiment.methods[method_name], _dataset(design, experiment.datasets[dataset_name])
    first_train = None
    if "group" in dataset.annotations or dataset.series:
        with suppress(UserError):  # Rows too few to split can still be fitted.
            splits = experiment.protocol.splits(dataset, dataset_name, design.seed, 0)
            dataset, first_train = following(dataset, splits), splits[0].train if dataset.series else None
    is_ranked = method_name in ranking and not unscored
    about = About(
        study=design.name,
        experiment=name,
        dataset=dataset_name,
        method=method_name,
        rows=len(dataset.y),
        protocol=experiment.protocol.model_dump(),
        model=method.model,
        seeds=experiment.seeds,
        held_out=scores.get(method_name),
        rank=(ranking.index(method_name) + 1, len(ranking)) if is_ranked else None,
        params=method.params,
        class_weight=method.class_weight,
        is_trivial=method.family.is_trivial,
        card=dataset.card,
        version=version("granubench"),
        code_folder=None if method.model in FAMILIES else design.folder,
    )
    seed = derive_seed(design.seed, dataset_name, "refit")
    metric, path_steps = METRICS[experiment.metric], experiment.protocol.path_steps
    return Choice(method, dataset, seed, about, metric, path_steps, first_train)


def _dataset(design: Design, key: str) -> Dataset:
    """Rows that are computed from a task's own kind of files are dear, so a run's are used if it left any."""
    source, prepared = design.datasets[key], design.layout.dataset(key)
    with suppress(OSError):
        if source.kind and is_intact(prepared):
            return Dataset.load(prepared)
    return sources.load(source)


def _has_fair_scores(experiment: ExperimentDesign) -> bool:
    """Whether its scores say how a model does on new rows, once it is trained on the dataset as it is."""
    return not experiment.optimistic and is_unchanged(experiment.condition)


def _has_own_model(experiment: ExperimentDesign) -> bool:
    """Whether its protocol sets a task of its own, and that task can save a model."""
    return bool(experiment.protocol.task and TASKS[experiment.protocol.task].deployment)


def _experiment(design: Design, dataset: str, method: str | None, name: str | None) -> str:
    experiments = design.experiments
    if name is not None:
        if name not in experiments:
            raise UserError(unknown("experiment", name, experiments))
        experiments = {name: experiments[name]}
    for kind, wanted in (("dataset", dataset), ("method", method)):
        having = {
            key: e for key, e in experiments.items() if wanted is None or wanted in getattr(e, f"{kind}s")
        }
        if not having:
            raise UserError(
                unknown(kind, wanted, (key for e in experiments.values() for key in getattr(e, f"{kind}s")))
            )
        experiments = having
    return min(
        experiments,
        key=lambda key: (not _has_fair_scores(experiments[key]), not _has_own_model(experiments[key])),
    )


def _held_out_scores(design: Design, name: str, dataset: str) -> dict[str, StudyScore | None]:
    """Best first, the leak-free scores of the study as it stands now. A failed method's is None.

    The best one's is corrected for having been chosen.
    """
    layout, planned = design.layout, make_plan(design).experiments[name]
    if not _has_fair_scores(planned) or not (layout.results / "provenance.json").exists():
        return {}
    experiment = next((e for e in experiments_of(Results(layout.results)) if e.name == name), None)
    if experiment is None or dataset not in experiment.datasets:
        return {}
    if (experiment.design.metric, experiment.design.seeds) != (planned.metric, planned.seeds):
        return {}
    measure = experiment.measure
    if not experiment.is_held_out:  # A training loss or a size says nothing of new rows.
        measure = Measure.named(TASKS[planned.task].default_metric)
    sample = experiment.sample(dataset, measure.name)
    means = pd.Series({method: sample.mean(method) for method in experiment.design.methods})
    stored = experiment.design.fits[dataset]
    scores: dict[str, StudyScore | None] = {}
    for method, mean in means.sort_values(ascending=not measure.higher_is_better, kind="stable").items():
        files = [layout.results / file for file in stored[method]]
        if method in planned.methods and method in experiment.failed(dataset):
            scores[method] = None
        elif files == list(map(layout.fits, planned.fits[dataset].get(method, []))) and np.isfinite(mean):
            scores[method] = StudyScore(metric=measure.label, value=mean, text=measure.text(mean))
    if len(ranking := [method for method, score in scores.items() if score]) > 1:
        fair = score_of_choosing(sample, ranking, measure.sign)
        if np.isfinite(fair) and (best := scores[ranking[0]]):
            scores[ranking[0]] = best.replace(
                value=float(fair), text=measure.text(fair), uncorrected=best.text
            )
    return scores


def default_path(about: About) -> Path:
    return Layout(about.study).results / "models" / f"{slug(about.dataset)}-{slug(about.method)}.model"
