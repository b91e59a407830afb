"""The stages other than training. Each imports only what it uses."""

import pkgutil
from pathlib import Path
from typing import Any

from granubench.errors import UserError
from granubench.files import write_text
from granubench.jobs.unchanged import require_unchanged
from granubench.study.damage import staged_hashes, write_facts
from granubench.study.layout import DATA, Layout

Plan = dict[str, Any]


def fetch(plan: Plan, name: str) -> None:
    from granubench.datasets import download

    download.fetch(name, DATA)
    write_text(Layout(plan["name"]).stamp("fetch", name), "")


def prepare(plan: Plan, key: str) -> None:
    from granubench.study import sources

    layout, source = Layout(plan["name"]), plan["datasets"][key]
    dataset = sources.load(source)
    require_unchanged(plan["code"][source["code"]])
    if "path" in source and sources.content_hash(Path(source["path"])) != source["sha256"]:
        raise UserError(f"{Path(source['path']).name} changed after this run began; run the study again")
    dataset.save(layout.dataset(key))
    write_facts(layout.facts(key), sources.facts(dataset, source))


def granulate(plan: Plan, key: str) -> None:
    from granubench.datasets.dataset import Dataset
    from granubench.study.folds import make_folds, write_folds

    layout, job = Layout(plan["name"]), plan["folds"][key]
    dataset = Dataset.load(layout.dataset(job["dataset"]))
    splits = make_folds(dataset, plan["datasets"][job["dataset"]]["name"], job)
    require_unchanged(plan["code"][job["code"]])
    write_folds(layout.folds(key), splits)


def compile_kernels(plan: Plan, key: str) -> None:
    pkgutil.resolve_name(f"granubench.models.{key.partition('-')[0]}.warm.warm")()
    write_text(Layout(plan["name"]).stamp("compile", key), "")


def collect(plan: Plan, key: str) -> None:
    from granubench.study import collect

    layout = Layout(plan["name"])
    layout.forget("collect", "report", "status")
    collect.collect(plan)
    if key:
        write_text(layout.stamp("collect", key), staged_hashes(layout))


def report(plan: Plan, key: str) -> None:
    from granubench.jobs.publish import publish

    layout = Layout(plan["name"])
    layout.forget("report", "status")
    publish(layout)
    if key:
        write_text(layout.stamp("report", key), "")


def redraw(plan: Plan, key: str) -> None:
    from granubench.report.build import build_report

    build_report(Layout(plan["name"]).results)


def status(plan: Plan, key: str) -> None:
    """Fail if any fit did, on this run or an earlier one, so that the exit status says so."""
    layout = Layout(plan["name"])
    failures = layout.results / "failures.csv"
    if len(failures.read_bytes().splitlines()) > 1:
        raise UserError(f"Some fits failed. The causes are in {failures} and in the report.")
    write_text(layout.stamp("status", key), "")
