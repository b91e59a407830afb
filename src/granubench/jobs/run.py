"""One invocation of Snakemake: which study it runs, what is out of date, and its start and end."""

import atexit
import gc
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from granubench.core.errors import UserError
from granubench.core.lifetime import RUN_VARIABLE, cancel_at_end, on_interruption
from granubench.jobs import client, internals
from granubench.jobs.display import Display
from granubench.jobs.request import Request, read_request, refuse
from granubench.jobs.rules import Rules
from granubench.results import damage, retraining
from granubench.results.lock import holding_results
from granubench.results.owner import claim, require_owner
from granubench.study.design import read_design
from granubench.study.plan import make_plan, with_reporting
from granubench.study.records import Plan
from granubench.study.study_file import read_study

_MOST_CAUSES = 5


class Run:
    """In a workflow of the user's own, it leaves the screen, Ctrl-C and the exit status to Snakemake."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self.workflow, self.held = internals.Workflow(workflow), ExitStack()
        self.is_ours, self.has_started, self.interrupted = self.workflow.is_ours, False, False
        os.environ[RUN_VARIABLE] = str(os.getpid())
        atexit.register(self.held.close)
        if self.workflow.is_submitted:
            self.rules, self.report = Rules(self.workflow, None), []
            self.workflow.when_planned(self._start_on_node)
            return
        if self.is_ours:
            on_interruption(self.held.close)
            gc.freeze()  # Snakemake's imports hold no garbage, and are slow to search for it.
        try:
            self.request = read_request(self.workflow, config)
            self.plan = _plan(self.request)
            self.layout = self.plan.layout
            if self.plan.fits:
                require_owner(self.layout, self.request.study)
        except (UserError, OSError) as error:
            refuse(error)
        self.rules, self.report = Rules(self.workflow, self.plan), [str(self.layout.results / "report.html")]
        if self.is_ours:
            internals.quieten_log(lambda: self.has_started, self.request.is_dry_run)
        self.workflow.when_planned(self._force_outdated)

    def _start_on_node(self) -> None:
        if self.workflow.is_in_cluster_job:
            self.workflow.keep_going()
            self.held.enter_context(self.rules.server)

    def _force_outdated(self) -> None:
        """Force the damaged or unfinished outputs that Snakemake would take for done, because they exist."""
        plan, layout = self.plan, self.layout
        self.workflow.add_hooks(onstart=self._start, onsuccess=self._succeed, onerror=self._fail)
        self.rules.is_forced, self.damaged = self.workflow.forced(), []
        if not (plan.fits and layout.results.is_dir()):
            return
        # If the folder is in use or read-only, `_start` says so. A dry run goes on.
        with suppress(UserError, OSError), holding_results(layout.results):
            if not self.request.is_dry_run:
                claim(layout, self.request.study)
            damage.discard_damaged_work(plan)
            self.damaged = damage.damaged_fits(plan)
        again = [*self.damaged, *retraining.unfinished(plan, self.damaged)]
        self.rules.unfinished = frozenset(map(layout.fits, again))
        self.workflow.force(self.rules.unfinished)
        # With failures, a run must reach its end to say so in its exit status.
        if not damage.is_reported(plan) or (self.is_ours and layout.has_failures):
            self.workflow.force([layout.results / "report.html"])
        elif self.is_ours and not self.request.is_dry_run:
            self.held.callback(self._point_to_report)

    def _point_to_report(self) -> None:
        """Snakemake calls no hook when there is nothing to do."""
        if not self.has_started and Path(self.report[0]).exists():
            print(f"Report: {self.report[0]}", file=sys.stderr)

    def _start(self) -> None:
        self.has_started, self.to_make, layout = True, self.workflow.to_make(), self.layout
        has_jobs = any(path.startswith((f"{layout.results}/", "data/")) for path in self.to_make)
        self.is_idle = self.request.only_touches or not (self.is_ours or has_jobs)
        if self.is_idle:
            return
        to_train = [key for key in self.plan.fits if str(layout.fits(key)) in self.to_make]
        try:
            self.held.enter_context(holding_results(layout.results))
            if self.plan.fits:
                claim(layout, self.request.study)
            for folder in (layout.progress, layout.errors):
                shutil.rmtree(folder, ignore_errors=True)
            self.plan.replace(on_cluster=not self.workflow.cores).write(layout.plan)
            if self.report[0] in self.to_make:
                damage.mark_unreported(layout)
            retraining.prepare(self.plan, to_train, self.damaged, self.rules.is_forced)
        except (UserError, OSError) as error:
            self.held.close()
            refuse(error)
        self.workflow.lift_default_rate_limit()
        self.held.enter_context(self.rules.server)
        if self.is_ours:
            self.display = Display(self.plan, self.to_make, self.workflow.cores)
            if self.plan.fits:
                self.held.enter_context(self.display)
            self._end_jobs_with_the_run()

    def _end_jobs_with_the_run(self) -> None:
        """Local jobs and SLURM's end with this process, however it ends. Snakemake must cancel any others."""
        name = self.workflow.slurm_name()
        self.watcher = cancel_at_end(name) if name else None
        if self.workflow.cores or name:
            # Snakemake's scheduler has since taken SIGTERM, at which it would wait for its jobs.
            on_interruption(self.held.close)
        else:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, self._let_snakemake_cancel)

    def _let_snakemake_cancel(self, *_: Any) -> None:
        self.interrupted = True
        raise KeyboardInterrupt

    def _succeed(self) -> None:
        if self.is_idle or not self.plan.fits:
            return
        if self.is_ours:
            self._stop_showing()
        if self.report[0] not in self.to_make:
            return
        if self.is_ours:
            self._run_job("summary")
        if self.layout.has_failures:
            print(f"Some fits failed: see {self.layout.results / 'failures.csv'}. {self._logs}", flush=True)
            if self.is_ours:
                sys.exit(1)

    def _fail(self) -> None:
        """Say why. If a failed job held up our report, write it from what there is."""
        if self.is_idle or not self.plan.fits:
            return
        if self.is_ours:
            self._stop_showing()
        if not (self.is_ours and self.report[0] in self.to_make):
            _say_causes(self.layout.errors)
            return
        why = None if damage.is_reported(self.plan) else self._why_unreported()
        if why is None:
            self._run_job("summary")
            _say_causes(self.layout.errors / "pick")
        elif (self.layout.results / "provenance.json").exists():
            print(f"Error: {why}\nThis run failed, so the earlier results in {self.layout.results} stay.")
        else:
            print(f"Error: {why}\nThis run failed, and wrote no report. Finished fits are kept.")
        print(self._logs, flush=True)

    def _stop_showing(self) -> None:
        if self.interrupted:
            on_interruption(self.held.close)
            signal.raise_signal(signal.SIGTERM)
        if self.watcher:  # Every job has ended.
            self.watcher.communicate(b"\n")
        self.display.sum_up()

    def _why_unreported(self) -> str | None:
        if (note := self.layout.error("report", "")).exists():
            return f"No report was written. {damage.read_note(note)}"
        job = self._run_job("salvage", capture_output=True)
        if not job.returncode:
            return None
        note, last_words = self.layout.error("salvage", ""), job.stderr.decode(errors="replace").strip()
        cause = damage.read_note(note) if note.exists() else last_words.rpartition("\n")[2]
        return f"No report was written. {cause or 'Its job was killed, or the disk is full.'}"

    @property
    def _logs(self) -> str:
        return f"Logs and tracebacks: {self.layout.work / 'logs'}"

    def _run_job(self, stage: str, **options: Any) -> "subprocess.CompletedProcess[bytes]":
        command = client.command(self.rules.server.address, stage, self.layout.plan, self.workflow.cores or 1)
        return subprocess.run(command, check=False, **options)


def _say_causes(notes: Path) -> None:
    for cause in list(dict.fromkeys(map(damage.read_note, sorted(notes.rglob("*.txt")))))[:_MOST_CAUSES]:
        print(f"Error: {cause}", flush=True)


def _plan(request: Request) -> Plan:
    if request.only_redraws:  # Redrawing needs no data, so it makes no plan.
        study, text = read_study(request.study)
        given = study.model_dump(include={"name", "seed", "time_limit"})
        return Plan(**given, study_text=text, folder=str(request.study.parent))
    damage.discard_damaged_summaries(request.study, request.text)
    plan = make_plan(read_design(request.study, request.text), request.only)
    return with_reporting(plan).replace(retry_failed=request.retry_failed)
