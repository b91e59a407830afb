"""Gather the planned fits into a staged scores.csv, failures.csv and provenance.json."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from granubench.datasets.dataset import Dataset
from granubench.files import atomic, read_json, write_json
from granubench.results import FAILURE_COLUMNS, FORMAT_VERSION, SCORE_COLUMNS
from granubench.study.fits import Fit, read_fits
from granubench.study.fitting import failed_fit
from granubench.study.folds import read_folds
from granubench.study.layout import Layout
from granubench.study.metrics import score_folds
from granubench.study.provenance import environment
from granubench.study.verification import score_writers

_load_dataset = cache(Dataset.load)
Row = dict[str, Any]


def collect(plan: dict[str, Any]) -> None:
    """Whatever is missing is recorded as a failure, so that the rest can be reported."""
    layout = Layout(plan["name"])
    experiments: dict[str, Any] = {}
    with (
        _table(layout.staged / "scores.csv", SCORE_COLUMNS) as scores,
        _table(layout.staged / "failures.csv", FAILURE_COLUMNS) as failures,
    ):
        for name, experiment in plan["experiments"].items():
            experiments[name] = _collect_experiment(plan, name, experiment, scores, failures)
    study = {key: plan[key] for key in ("name", "seed", "study_text", "published", "claims", "not_run")}
    provenance = {"format_version": FORMAT_VERSION, **study, **environment(), "experiments": experiments}
    write_json(layout.staged / "provenance.json", provenance)


@contextmanager
def _table(path: Path, columns: list[str]) -> Iterator[Any]:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, columns, lineterminator="\n")
        writer.writeheader()
        yield writer


def _collect_experiment(plan: dict[str, Any], name: str, experiment: Row, scores: Any, failures: Any) -> Row:
    layout = Layout(plan["name"])
    datasets: Row = {}
    files: Row = {}
    for dataset, key in experiment["datasets"].items():
        place = {"experiment": name, "dataset": dataset}
        if why := _why_unavailable(plan, experiment, dataset):
            datasets[dataset] = {"unavailable": why}
            failures.writerow(place | {"cause": why, "will_retry": True})
            continue
        datasets[dataset], files[dataset] = read_json(layout.facts(key))["shown"], {}
        for method, jobs in experiment["fits"][dataset].items():
            fits = [fit for job in jobs for fit in _fits_of(plan, job) if fit.seed < experiment["seeds"]]
            finished = (layout.fits(job) for job in jobs if layout.fits(job).exists())
            files[dataset][method] = [path.relative_to(layout.results).as_posix() for path in finished]
            for fit in fits:
                if fit.failure:
                    which = {"method": method, "seed": fit.seed, "fold": fit.fold, "unit": fit.unit}
                    failures.writerow(place | which | {"cause": fit.failure, **fit.info})
            scores.writerows(place | row for row in _score_rows(experiment, method, fits))
    return experiment | {"datasets": datasets, "fits": files}


def _why_unavailable(plan: dict[str, Any], experiment: Row, dataset: str) -> str | None:
    """Why a dataset could not be fetched, read or split."""
    layout, key = Layout(plan["name"]), experiment["datasets"][dataset]
    if not layout.facts(key).exists():
        return _why_unread(layout, dataset, key)
    for jobs in experiment["fits"][dataset].values():
        for job in jobs:
            folds = plan["fits"][job]["folds"]
            if layout.fits(job).exists():
                continue
            if not layout.dataset(key).exists():
                return _why_unread(layout, dataset, key)
            if not layout.folds(folds).exists():
                return _cause(layout, "granulate", folds)
    return None


def _why_unread(layout: Layout, dataset: str, key: str) -> str:
    stage = ("fetch", dataset) if layout.error("fetch", dataset).exists() else ("prepare", key)
    return _cause(layout, *stage)


def _cause(layout: Layout, stage: str, key: str) -> str:
    note = layout.error(stage, key)
    if note.exists():
        return note.read_text(encoding="utf-8", errors="replace")
    return f"the {stage} job did not finish: it was killed, or could not write; see {layout.log(stage, key)}"


def _fits_of(plan: dict[str, Any], job: str) -> list[Fit]:
    layout = Layout(plan["name"])
    if layout.fits(job).exists():
        return read_fits(layout.fits(job))
    key = plan["fits"][job]["folds"]
    folds = plan["folds"][key]
    dataset, cause = _load_dataset(layout.dataset(folds["dataset"])), _cause(layout, "train", job)
    if not layout.log("train", job).exists():
        cause = f"the training job did not start; see {layout.work / 'logs'}"
    reached = {(fit.seed, fit.fold, fit.unit): fit for fit in _pending(layout.pending(job))}
    return [
        reached.get((split.seed, split.fold, split.unit))
        or failed_fit(dataset, split, folds["protocol"]["kind"], cause, will_retry=True)
        for split in read_folds(layout.folds(key))
    ]


def _pending(path: Path) -> list[Fit]:
    return read_fits(path) if path.exists() else []


def _score_rows(experiment: Row, name: str, fits: list[Fit]) -> Iterator[Row]:
    method = experiment["methods"][name]
    common = {
        "protocol": experiment["protocol"]["kind"],
        "optimistic": experiment["optimistic"],
        "method": name,
        "model": method["model"],
        "learner": method["learner"],
    }
    for fit, unit, metrics in _scored(experiment["task"], fits):
        if fit.failure:
            metrics = {"failed": 1} | {f"trivial_{metric}": value for metric, value in metrics.items()}
        metrics |= {key: fit.info[key] for key in ("loss", "cpu_seconds", "evaluations") if key in fit.info}
        sizes = {"n_train": len(fit.arrays["train_truth"]), "n_test": len(fit.arrays["test_truth"])}
        row = common | {"seed": fit.seed, "fold": fit.fold, "unit": unit} | sizes
        for metric, value in metrics.items():
            yield row | {"metric": metric, "value": float(value)}


def _scored(task: str, fits: list[Fit]) -> Iterator[tuple[Fit, str, dict[str, float]]]:
    if task == "verification":
        for _, folds in groupby(fits, key=lambda fit: fit.seed):
            yield from score_writers(list(folds))
    else:
        for (_, unit), together in groupby(fits, key=lambda fit: (fit.seed, fit.unit)):
            folds = list(together)
            yield from zip(folds, [unit] * len(folds), score_folds(task, folds), strict=True)
