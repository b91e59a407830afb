"""Refit one of a study's methods on all of a dataset's rows."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from granubench.datasets.dataset import Dataset
from granubench.deploy.model import Model
from granubench.errors import UserError, unknown
from granubench.files import slug
from granubench.results import Results
from granubench.stats.experiment import experiments_of
from granubench.study import sources
from granubench.study.code_digest import version
from granubench.study.design import Design
from granubench.study.encoding import Encoder
from granubench.study.layout import Layout
from granubench.study.plan import make_plan
from granubench.study.predictor import train
from granubench.study.splits import Split, derive_seed


def refit(design: Design, dataset_name: str, method_name: str | None, experiment_name: str | None) -> Model:
    """By default the best method of the first leak-free experiment that has the dataset."""
    name = _experiment(design, dataset_name, method_name, experiment_name)
    experiment = design["experiments"][name]
    source = design["datasets"][experiment["datasets"][dataset_name]]
    if source["view"]:
        raise UserError(f"fit makes models for tables, and {dataset_name} holds signatures")
    scores = _held_out_scores(design, name, dataset_name)
    if method_name is None:
        if not scores:
            raise UserError(
                f"There are no current leak-free scores for {dataset_name}. Run the study, or give --method."
            )
        method_name = next(iter(scores))
    method, dataset = experiment["methods"][method_name], sources.load(source)
    rows = np.arange(len(dataset.y))
    split = Split(0, 0, "", derive_seed(design["seed"], dataset_name, "refit"), rows, rows[:0])
    try:
        with threadpool_limits(1):
            predictor = train(method, dataset, split)
    except Exception as error:
        raise UserError(f"Fitting {method_name} failed: {type(error).__name__}: {error}") from error
    if method["model"] == "persistence":
        predictor = replace(predictor, encoder=_last_known(dataset))
    about = {
        "study": design["name"],
        "experiment": name,
        "dataset": dataset_name,
        "method": method_name,
        "rows": len(rows),
        "protocol": experiment["protocol"],
        "seeds": experiment["seeds"],
        "held_out": scores.get(method_name),
        "rank": [list(scores).index(method_name) + 1, len(scores)] if method_name in scores else None,
        "params": method["params"] | predictor.chosen,
        "card": dataset.card,
        "version": version("granubench"),
        "code_folder": design["folder"] if method["estimator"] else None,
    }
    low, high = np.fmin.reduce(dataset.X), np.fmax.reduce(dataset.X)
    return Model(
        predictor, dataset.recipe, dataset.target, dataset.features, dataset.classes, low, high, about
    )


def _experiment(design: Design, dataset: str, method: str | None, name: str | None) -> str:
    experiments = design["experiments"]
    if name is not None:
        if name not in experiments:
            raise UserError(unknown("experiment", name, experiments))
        experiments = {name: experiments[name]}
    for kind, wanted in (("dataset", dataset), ("method", method)):
        having = {key: e for key, e in experiments.items() if wanted is None or wanted in e[f"{kind}s"]}
        if not having:
            raise UserError(
                unknown(kind, wanted, (key for e in experiments.values() for key in e[f"{kind}s"]))
            )
        experiments = having
    return min(experiments, key=lambda key: experiments[key]["optimistic"])


def _held_out_scores(design: Design, name: str, dataset: str) -> dict[str, dict[str, Any]]:
    """Best first, the methods whose stored scores are leak-free, whole, and of the study as it stands now."""
    layout, planned = Layout(design["name"]), make_plan(design)["experiments"][name]
    if planned["optimistic"] or not (layout.results / "provenance.json").exists():
        return {}
    experiment = next((e for e in experiments_of(Results(layout.results)) if e.name == name), None)
    if experiment is None or dataset not in experiment.datasets:
        return {}
    if any(experiment.design[key] != planned[key] for key in ("metric", "seeds")):
        return {}
    means, measure = experiment.by_split(dataset).mean(), experiment.measure
    stored = experiment.design["fits"][dataset]
    current = [
        method
        for method, jobs in planned["fits"][dataset].items()
        if [layout.results / file for file in stored.get(method, [])] == list(map(layout.fits, jobs))
        and method not in experiment.failed(dataset)
        and np.isfinite(means[method])
    ]
    return {
        method: {"metric": measure.label, "value": float(means[method]), "text": measure.text(means[method])}
        for method in sorted(current, key=lambda method: -measure.sign * means[method])
    }


def _last_known(dataset: Dataset) -> Encoder:
    """Persistence on new rows reads the target's latest lag."""
    assert dataset.series is not None
    name = f"{dataset.target}(t-{dataset.series['horizon']})"
    if name not in dataset.features:
        raise UserError(
            "Persistence needs no model: its forecast is the last known value. Give another --method."
        )
    return Encoder([dataset.features.index(name)], [float(dataset.y[-1])], [None], [name])


def default_path(model: Model) -> Path:
    name = f"{slug(model.about['dataset'])}-{slug(model.about['method'])}.model"
    return Layout(model.about["study"]).results / "models" / name
