"""One invocation of Snakemake: which study it runs, each rule's inputs, and its start and end."""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from granubench.core.dataset import Shape
from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.jobs import internals, resources
from granubench.jobs.lifetime import RUN_VARIABLE
from granubench.jobs.request import Request, read_request
from granubench.store.lock import hold_results, holding_results
from granubench.study import sources
from granubench.study.code_digest import code_of
from granubench.study.design import read_design
from granubench.study.plan import make_plan, stamp_digests
from granubench.study.records import Plan
from granubench.study.study_file import read_study
from granubench.upkeep import damage
from granubench.upkeep.owner import claim, require_owner

PLAN_VARIABLE = "GRANUBENCH_PLAN"


class Run:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self.workflow, self.interrupted, self.has_started = workflow, False, False
        self.damaged_fits: list[str] = []
        # For each stored file that is to be trained again, the stamp that asks for it.
        self.retraining: dict[str, Path] = {}
        os.environ[RUN_VARIABLE] = str(os.getpid())
        # A cluster job keeps to the plan that submitted it, whatever has been edited since.
        is_job = PLAN_VARIABLE in os.environ and internals.may_be_cluster_job(workflow)
        try:
            if is_job:
                self.plan = Plan.read(Path(os.environ[PLAN_VARIABLE]))
            else:
                self.request = read_request(workflow, config)
                self.plan = _plan(self.request)
            self.layout = self.plan.layout
            self.plan_file = str(self.layout.plan(self.plan.digest))
            self.scores_key, self.report_key = self.plan.stamps
            if not is_job and self.plan.fits and self.layout.results.is_dir():
                require_owner(self.layout, self.request.study)
                self._take_stock()
                atexit.register(self._point_to_report)
        except (UserError, OSError) as error:
            _refuse(error)

    def _take_stock(self) -> None:
        """Find what must be made again, though Snakemake would take it for done."""
        layout = self.layout
        # If the folder is in use or read-only, `start` says so. A dry run goes on.
        with suppress(UserError, OSError), holding_results(layout.results):
            if not self.request.is_dry_run:
                claim(layout, self.request.study)
            damage.discard_damaged_work(self.plan)
            self.damaged_fits = damage.damaged_fits(self.plan)
            for key in {*self.damaged_fits, *damage.fits_to_retry(self.plan, self.damaged_fits)}:
                version = layout.fits(key).stat().st_ctime_ns
                self.retraining[key] = layout.stamp("retrain", f"{key}/{version}")
            if self.retraining or not all(layout.fits(key).exists() for key in self.plan.fits):
                layout.forget("collect", "report", "status")
            damage.forget_incomplete_outputs(layout, self.scores_key)

    def _point_to_report(self) -> None:
        """Snakemake calls no handler when there is nothing to do."""
        if not self.has_started and self.layout.stamp("status", self.report_key).exists():
            print(f"Report: {self.layout.results / 'report.html'}", file=sys.stderr)

    def command(self, stage: str) -> Callable[[Any], list[str]]:
        """How a rule starts its job. As a function, Snakemake does not look for wildcards in it."""
        # -P keeps a user's `random.py` in the working folder from standing in for the real one.
        return lambda wildcards: [sys.executable, "-P", "-m", "granubench.jobs", stage, self.plan_file]

    def prepare_inputs(self, wildcards: Any) -> list[str]:
        source = self.plan.datasets[wildcards.key]
        fetched = [self.layout.stamp("fetch", source.name)] if source.download else []
        return _unless_done(self.layout.dataset(wildcards.key), fetched)

    def granulate_inputs(self, wildcards: Any) -> list[str]:
        dataset = self.layout.dataset(self.plan.folds[wildcards.key].dataset)
        return _unless_done(self.layout.folds(wildcards.key), [dataset])

    def train_inputs(self, wildcards: Any) -> list[str]:
        return _unless_done(self.layout.fits(wildcards.key), self.training_needs(wildcards))

    def training_needs(self, wildcards: Any) -> list[Path]:
        job = self.plan.fits[wildcards.key]
        needed = [self.layout.folds(job.folds), self.layout.dataset(self.plan.folds[job.folds].dataset)]
        if warm := job.method.training.warm:
            needed.append(
                self.layout.stamp("compile", f"{warm}-{code_of([warm], Path(self.plan.folder))[-1].digest}")
            )
        return needed

    @cached_property
    def collect_inputs(self) -> list[str]:
        fits = (self.retraining.get(key) or self.layout.fits(key) for key in self.plan.fits)
        return list(map(str, [*fits, *map(self.layout.facts, self.plan.datasets)]))

    def threads(self, wildcards: Any) -> int:
        return resources.threads(self._shape(wildcards))

    def memory(self, wildcards: Any, threads: int, attempt: int) -> int:
        return resources.memory_mb(self._shape(wildcards), attempt, threads)

    def runtime(self, wildcards: Any, threads: int, attempt: int) -> int:
        fits = 1
        if wildcards.key in self.plan.fits:
            folds = self.plan.folds[self.plan.fits[wildcards.key].folds]
            fits = -(-len(folds.seeds) * folds.protocol.n_splits_of(self._shape(wildcards)) // threads)
        return resources.minutes(self._shape(wildcards), attempt, fits)

    def report_memory(self, wildcards: Any, attempt: int) -> int:
        return (1500 + len(self.plan.fits)) * 2 ** (attempt - 1)

    def report_runtime(self, wildcards: Any, attempt: int) -> int:
        return (15 + len(self.plan.fits) // 20) * 2 ** (attempt - 1)

    def _shape(self, wildcards: Any) -> Shape:
        """Of the dataset behind a job of any stage."""
        key = self.plan.fits[wildcards.key].folds if wildcards.key in self.plan.fits else wildcards.key
        return self.plan.datasets[self.plan.folds[key].dataset if key in self.plan.folds else key].shape

    def start(self) -> None:
        self.has_started, lock = True, None
        try:
            lock = hold_results(self.layout.results)
            atexit.register(lock.release)
            if self.plan.fits:
                claim(self.layout, self.request.study)
            self.plan.write(Path(self.plan_file))
            sources.hand_over(self.plan.datasets.values())
            for key in self.damaged_fits:
                self.layout.fits(key).unlink(missing_ok=True)
        except (UserError, OSError) as error:
            if lock:
                lock.release()
            _refuse(error)
        internals.quieten_log()
        internals.lift_default_rate_limit(self.workflow)
        os.environ[PLAN_VARIABLE] = str(Path(self.plan_file).absolute())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._noting_interruption(signal.getsignal(number)))

    def _noting_interruption(self, handler: Any) -> Any:
        def note(number: int, frame: Any) -> None:
            self.interrupted = True
            handler(number, frame)

        return note if callable(handler) else handler

    def finish(self) -> None:
        """Report what did finish, if a failed job kept the rules from it, and print the scores."""
        if self.interrupted:
            print("Interrupted. Finished fits are kept, and the same command resumes.", file=sys.stderr)
            return
        if not self.plan.fits:
            return
        if why := self._why_unreported():
            print(f"Error: {why}", flush=True)
            if (self.layout.results / "provenance.json").exists():
                print(f"This run failed, so the earlier results in {self.layout.results} stay in place.")
            else:
                print("This run failed, and wrote no report. Finished fits are kept.")
        else:
            self._print_summary()
        print(f"Logs and tracebacks: {self.layout.work / 'logs'}", flush=True)

    def _why_unreported(self) -> str | None:
        if self.layout.stamp("report", self.report_key).exists():
            return None
        if self.layout.stamp("collect", self.scores_key).exists():
            return self._cause("report", self.report_key)  # Its rule has been tried.
        for stage in ("collect", "report"):
            job = subprocess.run([*self.command(stage)(None), ""], capture_output=True, check=False)
            output = job.stderr.decode(errors="replace").strip()
            with suppress(OSError):
                write_text(self.layout.log(stage, "last"), output)
            if job.returncode:
                return self._cause(stage, "", output.rpartition("\n")[2])
        return None

    def _cause(self, stage: str, key: str, last_words: str = "") -> str:
        note = self.layout.error(stage, key)
        cause = note.read_text(encoding="utf-8", errors="replace") if note.exists() else last_words
        return f"No report was written. {cause or f'The {stage} job was killed, or the disk is full.'}"

    def summarise(self) -> None:
        if self.layout.stamp("report", self.report_key).exists():
            self._print_summary()

    def _print_summary(self) -> None:
        from granubench.report.console import print_summary

        print_summary(self.layout.results)


def _plan(request: Request) -> Plan:
    if request.only_redraws:  # Redrawing needs no data, so it makes no plan.
        study, text = read_study(request.study)
        given = study.model_dump(include={"name", "seed", "time_limit"})
        return Plan(**given, study_text=text, folder=str(request.study.parent), digest="figures")
    damage.discard_damaged_facts(request.study)
    plan = make_plan(read_design(request.study), request.only)
    return plan.replace(stamps=stamp_digests(plan), retry_failed=request.retry_failed)


def _unless_done(output: Path, inputs: list[Path]) -> list[str]:
    """A finished job needs no input that has been deleted: making it again would rerun the job."""
    return [str(path) for path in inputs if path.exists() or not output.exists()]


def _refuse(error: Exception) -> NoReturn:
    """Leave at once: Snakemake would wrap any exception in a traceback."""
    print(f"Error: {error}", file=sys.stderr, flush=True)
    os._exit(2)
