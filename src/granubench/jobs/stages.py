"""The stages other than training. Each imports only what it uses."""

from pathlib import Path

from granubench.core import own_code
from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.datasets.content import content_hash
from granubench.jobs.unchanged import require_unchanged
from granubench.store.layout import DATA
from granubench.study.records import Plan
from granubench.upkeep.damage import staged_hashes, write_facts


def fetch(plan: Plan, name: str) -> None:
    from granubench.datasets import download

    download.fetch(name, DATA)
    write_text(plan.layout.stamp("fetch", name), "")


def prepare(plan: Plan, key: str) -> None:
    from granubench.study import sources

    layout, source = plan.layout, plan.datasets[key]
    dataset = sources.load(source)
    require_unchanged(plan.code[source.code])
    if source.path and content_hash(Path(source.path)) != source.sha256:
        raise UserError(f"{Path(source.path).name} changed after this run began; run the study again")
    dataset.save(layout.dataset(key))
    write_facts(layout.facts(key), sources.facts(dataset, source))


def granulate(plan: Plan, key: str) -> None:
    from granubench.core.dataset import Dataset
    from granubench.training import folds

    layout, job = plan.layout, plan.folds[key]
    dataset = Dataset.load(layout.dataset(job.dataset))
    name = plan.datasets[job.dataset].name
    splits = [split for seed in job.seeds for split in job.protocol.splits(dataset, name, plan.seed, seed)]
    if job.method:
        folds.granulate(job.method, dataset, splits)
    require_unchanged(plan.code[job.code])
    folds.write_folds(layout.folds(key), splits)


def compile_kernels(plan: Plan, key: str) -> None:
    own_code.resolve(key.rpartition("-")[0])()
    write_text(plan.layout.stamp("compile", key), "")


def collect(plan: Plan, key: str) -> None:
    from granubench.jobs import collect

    layout = plan.layout
    layout.forget("collect", "report", "status")
    collect.collect(plan)
    if key:
        write_text(layout.stamp("collect", key), staged_hashes(layout))


def report(plan: Plan, key: str) -> None:
    from granubench.jobs.publish import publish

    layout = plan.layout
    layout.forget("report", "status")
    publish(layout)
    if key:
        write_text(layout.stamp("report", key), "")


def redraw(plan: Plan, key: str) -> None:
    from granubench.report.build import build_report

    build_report(plan.layout.results)


def status(plan: Plan, key: str) -> None:
    """Fail if any fit did, on this run or an earlier one, so that the exit status says so."""
    layout = plan.layout
    failures = layout.results / "failures.csv"
    if len(failures.read_bytes().splitlines()) > 1:
        raise UserError(f"Some fits failed. The causes are in {failures} and in the report.")
    write_text(layout.stamp("status", key), "")
