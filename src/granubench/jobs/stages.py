"""What the job of each rule does. Each imports only what it uses."""

import sys
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from granubench.core import own_code
from granubench.core.errors import UserError, unknown
from granubench.core.files import write_json, write_text
from granubench.datasets.content import content_hash
from granubench.jobs.display import Tally
from granubench.study.code_digest import require_unedited
from granubench.study.layout import DATA
from granubench.study.records import Plan

# A server and its jobs serve one run, which has one plan.
read_plan = cache(Plan.read)


class Job(NamedTuple):
    plan: Plan
    key: str
    threads: int
    tally: Tally


def run_job(stage: str, plan_file: str, threads: str, key: str = "") -> int:
    """The exit status. A job that fails leaves a note of why, for the report."""
    plan = read_plan(Path(plan_file))
    note = plan.layout.error(stage, key)
    try:
        note.unlink(missing_ok=True)
        with Tally(plan.layout, stage, key, int(threads)) as tally:
            globals()[stage](Job(plan, key, int(threads), tally))
    except Exception as error:
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        with suppress(OSError):
            print(
                cause if isinstance(error, UserError | OSError) else traceback.format_exc(), file=sys.stderr
            )
        with suppress(OSError):
            write_text(note, cause)
        return 1
    finally:
        with suppress(OSError):
            sys.stdout.flush()
    return 0


def fetch(job: Job) -> None:
    from granubench.datasets import download

    download.fetch(next(one.name for one in job.plan.datasets.values() if one.download == job.key), DATA)


def prepare(job: Job) -> None:
    from granubench.study import sources

    layout, source = job.plan.layout, job.plan.datasets[job.key]
    dataset = sources.load(source)
    require_unedited(job.plan.code[source.code])
    if source.path and content_hash(Path(source.path)) != source.sha256:
        raise UserError(f"{Path(source.path).name} changed after this run began; run the study again")
    summary = sources.summary_of(dataset, source).replace(quoted=sources.quoted(dataset, source))
    dataset.save(layout.dataset(job.key))
    summary.write(layout.dataset_summary(job.key))


def granulate(job: Job) -> None:
    from granubench.core.dataset import Dataset
    from granubench.tasks.contract import framing_of
    from granubench.training import folds

    plan, wanted = job.plan, job.plan.folds[job.key]
    dataset, name = Dataset.load(plan.layout.dataset(wanted.dataset)), plan.datasets[wanted.dataset].name
    splits = [
        wanted.condition.thinned(dataset, split)
        for seed in wanted.seeds
        for split in wanted.protocol.splits(dataset, name, plan.seed, seed)
    ]
    if wanted.method:
        for split in splits:
            folds.granulate(
                wanted.method, wanted.condition.noisy(dataset, split), [split], framing_of(dataset)
            )
    require_unedited(plan.code[wanted.code])
    folds.write_folds(plan.layout.folds(job.key), splits)


def compile(job: Job) -> None:
    for warm in job.plan.kernels[job.key]:
        own_code.resolve(warm)()
    write_json(job.plan.layout.kernels(job.key), job.plan.kernels[job.key])


def train(job: Job) -> None:
    from granubench.jobs.train import train

    train(job.plan, job.key, job.threads, job.tally)


def collect(job: Job) -> None:
    from granubench.jobs.collect import scored

    scored(job.plan, job.plan.scores[job.key]).write(job.plan.layout.scores(job.key))


def draw(job: Job) -> None:
    from granubench.jobs.publish import draw

    draw(job.plan, job.key, job.threads)


def report(job: Job) -> None:
    from granubench.jobs.publish import publish

    publish(job.plan)


def salvage(job: Job) -> None:
    from granubench.jobs.publish import salvage

    salvage(job.plan, job.threads)


def pick(job: Job) -> None:
    """The report has written the file, if the study has it."""
    results = job.plan.layout.results
    if not (results / job.key).is_file():
        others = (path.relative_to(results).as_posix() for path in (results / job.key).parent.glob("[!.]*.*"))
        raise UserError(f"{results}: {unknown('file', job.key, sorted(others))}")


def paper(job: Job) -> None:
    from granubench.report.paper.build import build_paper
    from granubench.results.reader import Results

    for note in build_paper(Results(job.plan.layout.results)):
        print(note, file=sys.stderr)


def redraw(job: Job) -> None:
    from granubench.report.build import build_report

    build_report(job.plan.layout.results, job.threads)


def summary(job: Job) -> None:
    from granubench.report.console import print_summary

    print_summary(job.plan.layout.results)
