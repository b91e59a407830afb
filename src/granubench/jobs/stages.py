"""What a job of each stage does. Each imports only what it uses."""

import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from granubench.core import own_code
from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.datasets.content import content_hash
from granubench.jobs.progress import Tally
from granubench.jobs.resources import is_large
from granubench.jobs.unchanged import require_unchanged
from granubench.jobs.worker import Failure, Worker
from granubench.store.layout import DATA
from granubench.study.records import Plan
from granubench.upkeep.damage import staged_hashes, write_facts


class Job(NamedTuple):
    """`key` names its stamp, and `items` are those of its batch."""

    plan: Plan
    key: str
    items: list[str]
    threads: int
    tally: Tally


def fetch(job: Job) -> None:
    from granubench.datasets import download

    _each(job, "fetch", lambda plan, name: download.fetch(name, DATA))


def prepare(job: Job) -> None:
    _each(job, "prepare", _prepare, is_large(job.plan.datasets[job.items[0]].shape))


def granulate(job: Job) -> None:
    source = job.plan.datasets[job.plan.folds[job.items[0]].dataset]
    _each(job, "granulate", _granulate, is_large(source.shape))


def _each(job: Job, stage: str, make: Callable[[Plan, str], object], is_alone: bool = False) -> None:
    """An item's fault is noted, and later jobs pass over that item.

    A job that fails holds up all that need it. So only one whose dataset `is_alone` in its jobs may, and is
    then tried again on a cluster, with more memory.
    """
    layout, passing = job.plan.layout, []

    def attempt(item: str) -> Failure | None:
        try:
            make(job.plan, item)
        except UserError as error:
            return Failure(str(error), may_pass=False)
        return None

    with closing(Worker(attempt, lambda: None, math.inf)) as worker:
        for item in job.items:
            if failure := worker.run(item):
                print(f"{item}: {failure.cause}", flush=True)
                write_text(layout.error(stage, item), failure.cause)
                passing += [failure.cause] * failure.may_pass
    if passing and is_alone:
        raise UserError(passing[0])
    write_text(layout.stamp(stage, job.key), "")


def _prepare(plan: Plan, key: str) -> None:
    from granubench.study import sources

    layout, source = plan.layout, plan.datasets[key]
    if source.download and layout.error("fetch", source.name).exists():
        return
    dataset = sources.load(source)
    require_unchanged(plan.code[source.code])
    if source.path and content_hash(Path(source.path)) != source.sha256:
        raise UserError(f"{Path(source.path).name} changed after this run began; run the study again")
    facts = sources.facts(dataset, source) | sources.quoted(dataset, source)
    dataset.save(layout.dataset(key))
    write_facts(layout.facts(key), facts)


def _granulate(plan: Plan, key: str) -> None:
    from granubench.core.dataset import Dataset
    from granubench.training import folds

    layout, job = plan.layout, plan.folds[key]
    if not layout.dataset(job.dataset).exists():
        return
    dataset = Dataset.load(layout.dataset(job.dataset))
    name = plan.datasets[job.dataset].name
    splits = [split for seed in job.seeds for split in job.protocol.splits(dataset, name, plan.seed, seed)]
    if job.method:
        folds.granulate(job.method, dataset, splits)
    require_unchanged(plan.code[job.code])
    folds.write_folds(layout.folds(key), splits)


def compile(job: Job) -> None:
    for warm in job.items:
        own_code.resolve(warm)()
    write_text(job.plan.layout.stamp("compile", job.key), "")


def train(job: Job) -> None:
    from granubench.jobs.train import train

    train(job.plan, job.items, job.threads, job.tally)
    write_text(job.plan.layout.stamp("train", job.key), "")


def collect(job: Job) -> None:
    from granubench.jobs import collect

    layout = job.plan.layout
    layout.forget("collect", "report", "status")
    collect.collect(job.plan)
    if job.key:
        write_text(layout.stamp("collect", job.key), staged_hashes(layout))


def report(job: Job) -> None:
    from granubench.jobs.publish import publish

    layout = job.plan.layout
    layout.forget("report", "status")
    publish(layout, job.threads)
    if job.key:
        write_text(layout.stamp("report", job.key), "")


def redraw(job: Job) -> None:
    from granubench.report.build import build_report

    build_report(job.plan.layout.results, job.threads)


def status(job: Job) -> None:
    """Fail if any fit did, on this run or an earlier one, so that the exit status says so."""
    layout = job.plan.layout
    failures = layout.results / "failures.csv"
    if len(failures.read_bytes().splitlines()) > 1:
        raise UserError(f"Some fits failed. The causes are in {failures} and in the report.")
    write_text(layout.stamp("status", job.key), "")


def summary(job: Job) -> None:
    from granubench.report.console import print_summary

    print_summary(job.plan.layout.results)
