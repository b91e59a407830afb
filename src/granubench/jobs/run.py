"""One invocation of Snakemake: which study it runs, what is left to do, and its start and end."""

import atexit
import gc
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NoReturn

from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.jobs import internals
from granubench.jobs.batches import make_batches, read_batches, write_batches
from granubench.jobs.client import SERVER_VARIABLE
from granubench.jobs.display import Display
from granubench.jobs.lifetime import RUN_VARIABLE, cancel_at_end, on_interruption
from granubench.jobs.request import Request, read_request
from granubench.jobs.rules import Rules
from granubench.jobs.server import Server
from granubench.store.lock import hold_results, holding_results
from granubench.study import sources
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
        self.cores: int | None
        self.held = ExitStack()
        os.environ[RUN_VARIABLE] = str(os.getpid())
        os.environ.pop(SERVER_VARIABLE, None)
        try:
            # A cluster job keeps to the plan that submitted it, whatever has been edited since.
            if PLAN_VARIABLE in os.environ and internals.may_be_cluster_job(workflow):
                self.plan, self.cores = Plan.read(Path(os.environ[PLAN_VARIABLE])), None
                self.batches = read_batches(self.plan)
            else:
                self._prepare(config)
        except (UserError, OSError) as error:
            _refuse(error)
        self.layout, self.rules = self.plan.layout, Rules(self.plan, self.batches, self.cores)

    def _prepare(self, config: dict[str, Any]) -> None:
        on_interruption(self.held.close)
        gc.freeze()  # Snakemake's imports hold no garbage, and are slow to search for it.
        self.request, self.cores = read_request(self.workflow, config), internals.local_cores(self.workflow)
        internals.quieten_log(lambda: self.has_started, self.request.is_dry_run)
        self.plan = _plan(self.request)
        layout = self.plan.layout
        if self.plan.fits and layout.results.is_dir():
            require_owner(layout, self.request.study)
            atexit.register(self._point_to_report)
            # If the folder is in use or read-only, `start` says so. A dry run goes on.
            with suppress(UserError, OSError), holding_results(layout.results):
                self._take_stock()
                return
        self.batches = make_batches(self.plan, cores=self.cores)

    def _take_stock(self) -> None:
        """Find what must be made again, though Snakemake would take it for done."""
        plan, layout = self.plan, self.plan.layout
        if not self.request.is_dry_run:
            claim(layout, self.request.study)
        damage.discard_damaged_work(plan)
        self.damaged_fits = damage.damaged_fits(plan)
        again = {*self.damaged_fits, *damage.fits_to_retry(plan, self.damaged_fits)}
        self.batches = make_batches(plan, again, self.cores)
        # The files say what is done. These stamps only tell Snakemake that a job of this run has ended.
        layout.forget("fetch", "prepare", "granulate", "train")
        if any(self.batches.values()):
            layout.forget("collect", "report", "status")
        damage.forget_incomplete_outputs(layout, plan.stamps[0])

    def _point_to_report(self) -> None:
        """Snakemake calls no handler when there is nothing to do."""
        if not self.has_started and self.plan.layout.stamp("status", self.plan.stamps[1]).exists():
            print(f"Report: {self.plan.layout.results / 'report.html'}", file=sys.stderr)

    def start(self) -> None:
        self.has_started, layout = True, self.layout
        atexit.register(self.held.close)
        try:
            self.held.callback(hold_results(layout.results).release)
            if self.plan.fits:
                claim(layout, self.request.study)
            for folder in (layout.progress, layout.work / "errors"):
                shutil.rmtree(folder, ignore_errors=True)
            self.plan.write(Path(self.rules.plan_file))
            write_batches(self.plan, self.batches)
            sources.hand_over(self.plan.datasets.values())
            for key in self.damaged_fits:
                layout.fits(key).unlink(missing_ok=True)
        except (UserError, OSError) as error:
            self.held.close()
            _refuse(error)
        internals.lift_default_rate_limit(self.workflow)
        os.environ[PLAN_VARIABLE] = str(Path(self.rules.plan_file).absolute())
        self.server = Server(self.rules.plan_file)
        self.held.callback(self.server.stop)
        self.display = Display(self.plan, self.batches, on_cluster=not self.cores)
        if self.plan.fits:
            self.display.start()
            self.held.callback(self.display.stop)
        self._end_jobs_with_the_run()

    def _end_jobs_with_the_run(self) -> None:
        """Local jobs and SLURM's end with this process, however it ends. Snakemake must cancel any others."""
        name = internals.slurm_job_name(self.workflow)
        self.watcher = cancel_at_end(name) if name else None
        if self.cores or name:
            on_interruption(self._abandon)
        else:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._let_snakemake_cancel)

    def _abandon(self) -> None:
        self.server.kill()
        self.held.close()

    def _let_snakemake_cancel(self, *_: Any) -> None:
        self.interrupted = True
        raise KeyboardInterrupt

    def finish(self, has_failed: bool) -> None:
        """Print the scores and verdicts. If a failed job held up the report, write that first."""
        if self.interrupted:
            on_interruption(self._abandon)
            signal.raise_signal(signal.SIGTERM)
        if self.watcher:  # Every job has ended.
            self.watcher.communicate(b"\n")
        if not self.plan.fits:
            return
        why = self._why_unreported() if has_failed else None
        self.display.stop()
        self.display.sum_up()
        if why:
            print(f"Error: {why}", flush=True)
            if (self.layout.results / "provenance.json").exists():
                print(f"This run failed, so the earlier results in {self.layout.results} stay in place.")
            else:
                print("This run failed, and wrote no report. Finished fits are kept.")
        elif has_failed or self.layout.stamp("report", self.rules.report_key).exists():
            self._run_job("summary")
        if has_failed:
            print(f"Logs and tracebacks: {self.layout.work / 'logs'}", flush=True)

    def _why_unreported(self) -> str | None:
        if self.layout.stamp("report", self.rules.report_key).exists():
            return None
        if self.layout.stamp("collect", self.rules.scores_key).exists():
            return self._cause("report", self.rules.report_key)  # Its rule has been tried.
        for stage in ("collect", "report"):
            job = self._run_job(stage, capture_output=True)
            output = job.stderr.decode(errors="replace").strip()
            with suppress(OSError):
                write_text(self.layout.log(stage, "last"), output)
            if job.returncode:
                return self._cause(stage, "", output.rpartition("\n")[2])
        return None

    def _run_job(self, stage: str, **options: Any) -> "subprocess.CompletedProcess[bytes]":
        command = [*self.rules.command(stage)(None), "", str(self.cores or 1)]
        return subprocess.run(command, check=False, **options)

    def _cause(self, stage: str, key: str, last_words: str = "") -> str:
        note = self.layout.error(stage, key)
        cause = note.read_text(encoding="utf-8", errors="replace") if note.exists() else last_words
        return f"No report was written. {cause or f'The {stage} job was killed, or the disk is full.'}"


def _plan(request: Request) -> Plan:
    if request.only_redraws:  # Redrawing needs no data, so it makes no plan.
        study, text = read_study(request.study)
        given = study.model_dump(include={"name", "seed", "time_limit"})
        return Plan(**given, study_text=text, folder=str(request.study.parent), digest="figures")
    damage.discard_damaged_facts(request.study)
    plan = make_plan(read_design(request.study), request.only)
    return plan.replace(stamps=stamp_digests(plan), retry_failed=request.retry_failed)


def _refuse(error: Exception) -> NoReturn:
    """Leave at once: Snakemake would wrap any exception in a traceback."""
    print(f"Error: {error}", file=sys.stderr, flush=True)
    os._exit(2)
