"""A study with every name resolved, checked as a whole."""

from pathlib import Path
from typing import Any

from granubench.datasets.catalogue import catalogue
from granubench.errors import UserError, unknown
from granubench.study import sources
from granubench.study.grids import has_choice, tuning_grid, tuning_metric
from granubench.study.layout import Layout
from granubench.study.method_entries import expand
from granubench.study.metric_names import DEFAULT_METRIC, METRICS
from granubench.study.schema import OPTIMISTIC_PROTOCOLS, SIGNATURE_VIEWS, Experiment, Study
from granubench.study.study_file import read_study

MAX_FITS = 2_000_000

# Plain JSON: the study's own top-level keys, `study_text` and `folder`; `datasets`, each source by its key;
# and `experiments`, as `Results.provenance` has them but for `datasets`, which maps names to keys.
Design = dict[str, Any]


def read_design(path: Path) -> Design:
    try:
        study, text = read_study(path)
        design = study.model_dump(mode="json", include={"name", "seed", "time_limit", "published", "claims"})
        design |= {"study_text": text, "folder": str(path.parent), "datasets": {}, "experiments": {}}
        for name, experiment in study.experiments.items():
            design["experiments"][name] = _resolve(study, experiment, f"experiments.{name}", design)
        _check_references(study, design["experiments"])
        if (fits := sum(map(count_fits, design["experiments"].values()))) > MAX_FITS:
            raise UserError(f"the study has {fits:,} fits, and the limit is {MAX_FITS:,}")
    except UserError as error:
        raise UserError(f"{path.name}: {error}") from None
    return design


def count_fits(experiment: dict[str, Any]) -> int:
    """Under `per_writer`, for each writer."""
    splits = experiment["seeds"] * experiment["protocol"].get("folds", 1)
    return len(experiment["datasets"]) * len(experiment["methods"]) * splits


def _resolve(study: Study, experiment: Experiment, where: str, design: Design) -> dict[str, Any]:
    kind, folder = experiment.protocol.kind, Path(design["folder"])
    keys: dict[str, str] = {}
    for name in experiment.datasets:
        if name in keys:
            raise UserError(f"{where}.datasets: {name!r} is listed twice")
        keys[name] = _add_dataset(study, name, experiment, where, design)
    used = [design["datasets"][key] for key in keys.values()]
    if len({source["task"] for source in used}) > 1:
        tasks = ", ".join(f"{source['name']} is {source['task']}" for source in used)
        raise UserError(f"{where}.datasets: an experiment has one task, but {tasks}")
    task = "verification" if kind == "svc2004" else used[0]["task"]
    methods = expand(experiment.methods, used[0]["task"], folder, f"{where}.methods")
    models = {method["model"] for method in methods.values()}
    if "persistence" in models and not (task == "regression" and all(s["is_series"] for s in used)):
        raise UserError(
            f"{where}.methods: persistence forecasts a numeric series; list it with such data only"
        )
    if "dtw" in models and kind != "svc2004":
        raise UserError(f"{where}.methods: dtw verifies signatures, under the protocol svc2004")
    metric = experiment.metric or DEFAULT_METRIC[task]
    if METRICS[metric].task != task:
        suitable = ", ".join(name for name in METRICS if METRICS[name].task == task)
        raise UserError(f"{where}.metric: {metric!r} is no metric of {task}; choose from: {suitable}")
    for method in methods.values():
        if has_choice(tuning_grid(method, used[0]["task"])):
            method["tuned_by"] = tuning_metric(metric)
    if experiment.control and experiment.control not in methods:
        raise UserError(f"{where}.control: {unknown('method', experiment.control, methods)}")
    return experiment.model_dump(include={"description", "control", "alpha", "rope", "seeds"}) | {
        "task": task,
        "metric": metric,
        "protocol": experiment.protocol.settings(),
        "optimistic": kind in OPTIMISTIC_PROTOCOLS,
        "methods": methods,
        "datasets": keys,
    }


def _add_dataset(study: Study, name: str, experiment: Experiment, where: str, design: Design) -> str:
    spec, protocol = study.datasets.get(name), experiment.protocol
    if spec is None and name not in catalogue():
        raise UserError(f"{where}.datasets: {unknown('dataset', name, [*study.datasets, *catalogue()])}")
    is_signatures = sources.is_signatures(name, spec)
    view = SIGNATURE_VIEWS.get(protocol.kind) if is_signatures else None
    if protocol.kind != "resubstitution" and is_signatures != (protocol.kind in SIGNATURE_VIEWS):
        raise UserError(
            f"{where}.protocol: {name} cannot be run under {protocol.kind!r}; "
            "svc2004 and per_writer are the protocols for signatures, and for nothing else"
        )
    key = next((k for k, s in design["datasets"].items() if (s["name"], s["view"]) == (name, view)), None)
    if key is None:
        try:
            key, source = sources.describe(name, spec, view, Path(design["folder"]), Layout(study.name))
        except UserError as error:
            raise UserError(f"datasets.{name}: {error}") from None
        design["datasets"][key] = source
    source = design["datasets"][key]
    if source["is_series"] and protocol.kind == "cv":
        raise UserError(
            f"{where}.protocol: {name} is a time series, and shuffled folds would train on its future; "
            "use holdout or rolling"
        )
    if not source["is_series"] and (protocol.kind == "rolling" or protocol.train_rows):
        raise UserError(f"{where}.protocol: rolling and train_rows are for time series, and {name} is none")
    if max(protocol.settings().get("folds", 0) - 1, protocol.train_rows or 0) >= source["rows"]:
        raise UserError(f"{where}.protocol: {name} has only {source['rows']} rows, too few for this split")
    return key


def _check_references(study: Study, experiments: dict[str, Any]) -> None:
    for section in ("published", "claims"):
        for index, entry in enumerate(getattr(study, section)):
            for experiment, dataset, method in entry.references():
                if experiment not in experiments:
                    raise UserError(f"{section}[{index}]: {unknown('experiment', experiment, experiments)}")
                for kind, name in (("dataset", dataset), ("method", method)):
                    valid = experiments[experiment][f"{kind}s"]
                    if name is not None and name not in valid:
                        problem = unknown(f"{kind} in {experiment}:", name, valid)
                        raise UserError(f"{section}[{index}]: {problem}")
