"""What a run shows while it works: one bar in a terminal, and otherwise a plain line now and then.

Each job keeps a small file of how far it is. Files reach the run from a cluster's nodes too.
"""

import sys
import threading
import time
from collections.abc import Container
from contextlib import suppress
from statistics import fmean
from typing import Any, NamedTuple, Self

from granubench.core.files import read_json, write_json
from granubench.core.hashing import digest
from granubench.jobs import resources
from granubench.jobs.time_left import seconds_left, work_of
from granubench.markup.text import one_line
from granubench.study.layout import Layout
from granubench.study.records import Plan

_DOING = {
    "fetch": "downloading",
    "prepare": "reading data",
    "granulate": "splitting and granulating",
    "compile": "compiling kernels, once for this machine",
    "collect": "scoring",
    "draw": "drawing figures",
    "report": "writing the report",
}
# The gap between plain lines grows from the first to the second, as a tenth of the time so far.
_SECONDS_BETWEEN_LINES = (10, 600)


class JobState(NamedTuple):
    """`done` and `total` count fits. `seconds` is a core's time for a fit, or for a job that has none."""

    stage: str
    key: str
    done: int = 0
    total: int = 0
    seconds: float = 0.0
    has_ended: bool = False


class Tally:
    """Writes one job's progress to its file. If it cannot, the job goes on."""

    def __init__(self, layout: Layout, stage: str, key: str, threads: int = 1) -> None:
        self.path, self.state = layout.progress / f"{digest(stage, key)}.json", JobState(stage, key)
        self.threads, self.started_at, self.written_at = threads, time.monotonic(), 0.0
        self.fit_times: list[float] = []

    def __enter__(self) -> Self:
        self._write()
        return self

    def __exit__(self, *_: Any) -> None:
        seconds = self.threads * (time.monotonic() - self.started_at)
        if self.state.stage == "train":
            seconds = seconds / len(self.fit_times) if self.fit_times else 0.0
        self.state = self.state._replace(seconds=seconds, has_ended=True)
        self._write()

    def count(self, done: int, total: int, seconds: float | None = None) -> None:
        """`seconds` are those of the latest fit, unless it failed."""
        self.fit_times += [seconds] if seconds else []
        # Each worker's first fit may have paid for imports or compiling.
        later = self.fit_times[self.threads :]
        self.state = self.state._replace(done=done, total=total, seconds=fmean(later) if later else 0.0)
        if time.monotonic() - self.written_at > 0.5:
            self._write()

    def _write(self) -> None:
        self.written_at = time.monotonic()
        with suppress(OSError):
            write_json(self.path, self.state)


class Progress:
    """Fits done, what is running and the time left, from the jobs' progress files."""

    def __init__(self, plan: Plan, to_make: Container[str], cores: int | None) -> None:
        """`to_make` are the paths of the run's outputs. On a cluster there is no number of `cores`."""
        self.jobs = {
            (stage, key): work_of(plan, stage, key)
            for stage, key, path in plan.job_files()
            if str(path) in to_make
        }
        stored = (
            key for key in plan.fits if ("train", key) not in self.jobs and plan.layout.fits(key).exists()
        )
        self.n_stored, self.cores = sum(resources.n_fits(plan, key) for key in stored), cores
        self.names = {
            key: one_line(f"{method} on {dataset}")
            for experiment in (*plan.experiments.values(), *plan.checks.values())
            for dataset in experiment.datasets
            for method in experiment.methods
            for key in experiment.jobs_of(dataset, method)
        }
        self.running = ["starting"]
        self.seconds_working = 0.0

    def update(self, states: list[JobState], seconds: float) -> None:
        """`seconds` have passed since the last call."""
        doing = []
        for state in sorted(states, key=lambda one: (one.stage == "train", one.key)):
            if job := self.jobs.get((state.stage, state.key)):
                job.done, job.steps = state.done, state.total or job.steps
                job.measured, job.has_ended = state.seconds, state.has_ended
            if not state.has_ended:
                doing.append(self.names.get(state.key) or _DOING.get(state.stage))
        # Between jobs the next one's libraries are loaded.
        self.running = list(dict.fromkeys(filter(None, doing))) or ["loading libraries"]
        if self.seconds_working or any(state.stage == "train" for state in states):
            self.seconds_working += seconds

    @property
    def counts(self) -> tuple[int, int]:
        jobs = [job for (stage, _), job in self.jobs.items() if stage == "train"]
        return self.n_stored + sum(job.done for job in jobs), self.n_stored + sum(job.steps for job in jobs)

    @property
    def time_left(self) -> str:
        """Until the report is written. A cluster is taken to give as many cores as it has so far."""
        spent = sum(job.done * job.measured for job in self.jobs.values())
        if not spent or self.seconds_working < 1:
            return ""
        left = seconds_left(list(self.jobs.values()), self.cores or max(spent / self.seconds_working, 1))
        return f"about {duration(max(left, 1))} left" if left else ""

    def parts(self) -> list[str]:
        more = f" and {len(self.running) - 2} more" if self.running[2:] else ""
        parts = ["{:,} of {:,} fits".format(*self.counts), self.time_left, ", ".join(self.running[:2]) + more]
        return list(filter(None, parts))


class Display:
    def __init__(self, plan: Plan, to_make: Container[str], cores: int | None) -> None:
        self.layout, self.progress = plan.layout, Progress(plan, to_make, cores)
        self.started_at = self.read_at = self.printed_at = time.monotonic()
        self.bar = _bar()
        self.pause = 0.5 if cores and self.bar else 2.0
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self._follow, daemon=True)

    def __enter__(self) -> None:
        self._show()
        self.thread.start()

    def __exit__(self, *_: Any) -> None:
        self.stopping.set()
        self.thread.join(1)
        with suppress(OSError):
            if self.bar:
                self.bar.stop()

    def sum_up(self) -> None:
        self.__exit__()
        self._read()
        took = duration(time.monotonic() - self.started_at)
        print(f"{self.progress.parts()[0]} done, after {took}.\n", file=sys.stderr, flush=True)

    def _follow(self) -> None:
        shortest, longest = _SECONDS_BETWEEN_LINES
        while not self.stopping.wait(self.pause):
            self._read()
            gap = min(max((self.read_at - self.started_at) / 10, shortest), longest)
            if self.bar or self.read_at - self.printed_at >= gap:
                self._show()

    def _read(self) -> None:
        previous, self.read_at = self.read_at, time.monotonic()
        states = []
        for path in self.layout.progress.glob("[!.]*"):
            with suppress(OSError, ValueError, TypeError):
                states.append(JobState(*read_json(path)))
                if states[-1].has_ended:  # A long run then has no more to read.
                    path.unlink()
        self.progress.update(states, self.read_at - previous)

    def _show(self) -> None:
        text, self.printed_at = "; ".join(self.progress.parts()), time.monotonic()
        with suppress(OSError):
            if self.bar:
                done, total = self.progress.counts
                self.bar.update(self.bar.task_ids[0], description=text, completed=done, total=total)
                self.bar.start()
                self.bar.refresh()
            else:
                print(text, file=sys.stderr, flush=True)


def _bar() -> Any:
    if not sys.stderr.isatty():
        return None
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    console = Console(stderr=True)
    if not console.is_interactive:
        return None
    text = progress.TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    options: dict[str, Any] = {"auto_refresh": False, "transient": True, "redirect_stdout": False}
    bar = progress.Progress(progress.BarColumn(16), text, console=console, expand=True, **options)
    bar.add_task("")
    return bar


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s" if seconds >= 1 else "< 1 s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
