"""One invocation of Snakemake: which study it runs, each rule's inputs, and its start and end."""

import atexit
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from snakemake.cli import get_argument_parser

from granubench.errors import UserError, unknown
from granubench.files import read_json, write_json
from granubench.jobs import resources
from granubench.models.registry import FAMILIES
from granubench.study.code_digest import own_code
from granubench.study.design import read_design
from granubench.study.layout import Layout
from granubench.study.lock import hold_results
from granubench.study.plan import Plan, make_plan, stamp_digests
from granubench.study.study_file import (
    BUNDLED,
    ONLY_VARIABLE,
    STUDY_VARIABLE,
    locate,
    pipeline_folder,
    read_study,
)

PLAN_VARIABLE = "GRANUBENCH_PLAN"


class Run:
    def __init__(self, workflow: Any) -> None:
        self.workflow, self.interrupted = workflow, False
        # The Snakefile is read before Snakemake tells the workflow its targets.
        self.targets = set(map(str, get_argument_parser().parse_known_args()[0].targets))
        try:
            self.plan = self._plan(workflow)
        except UserError as error:
            _refuse(error)
        self.layout = Layout(self.plan["name"])
        self.plan_file = str(self.layout.plan(self.plan["digest"]))
        self.scores_key, self.report_key = self.plan["stamps"]
        if self.layout.stamp("status", self.report_key).exists():
            # Snakemake calls no handler when there is nothing to do.
            atexit.register(print, f"Report: {self.layout.results / 'report.html'}", file=sys.stderr)

    def _plan(self, workflow: Any) -> Plan:
        # A cluster job keeps to the plan that submitted it, whatever has been edited since.
        if workflow.remote_exec and PLAN_VARIABLE in os.environ:
            return read_json(Path(os.environ[PLAN_VARIABLE]))
        options = dict(workflow.config_settings.config)
        only = str(options.pop("only")).split(",") if "only" in options else None
        for key in options:
            raise UserError(
                f"--config: {unknown('key', key, ['only'])}. Other settings go in the study file."
            )
        path = self._study_file(workflow)
        if self.targets == {"figures"}:  # Redrawing needs no data, so it makes no plan.
            jobs: Plan = {"datasets": {}, "folds": {}, "fits": {}}
            return jobs | {"name": read_study(path)[0].name, "digest": "figures", "stamps": ("none", "none")}
        plan = make_plan(read_design(path), only or os.environ.get(ONLY_VARIABLE, "").splitlines())
        return plan | {"stamps": stamp_digests(plan)}

    def _study_file(self, workflow: Any) -> Path:
        named = [*(self.targets & set(BUNDLED)), *workflow.config_settings.configfiles]
        if len(named) > 1:
            raise UserError("Run one study at a time: papers, suite, or one --configfile.")
        if named:
            return locate(named[0])
        return Path(os.environ.get(STUDY_VARIABLE) or pipeline_folder() / "config.yaml")

    def command(self, stage: str) -> Callable[[Any], list[str]]:
        """How a rule starts its job. As a function, Snakemake does not look for wildcards in it."""
        # -P keeps a user's `random.py` in the working folder from standing in for the real one.
        return lambda wildcards: [sys.executable, "-P", "-m", "granubench.jobs", stage, self.plan_file]

    def prepare_inputs(self, wildcards: Any) -> list[str]:
        source = self.plan["datasets"][wildcards.key]
        fetched = [self.layout.stamp("fetch", source["name"])] if source["download"] else []
        return _unless_done(self.layout.dataset(wildcards.key), fetched)

    def granulate_inputs(self, wildcards: Any) -> list[str]:
        dataset = self.layout.dataset(self.plan["folds"][wildcards.key]["dataset"])
        return _unless_done(self.layout.folds(wildcards.key), [dataset])

    def train_inputs(self, wildcards: Any) -> list[str]:
        job = self.plan["fits"][wildcards.key]
        needed = [self.layout.folds(job["folds"]), self.layout.dataset(self._folds(wildcards)["dataset"])]
        if (family := FAMILIES.get(job["method"]["model"])) and job["method"]["learner"] not in (
            "pinv",
            "auto",
        ):
            kernels = f"{family.package.rpartition('.')[2]}-{own_code(f'{family.package}.warm').digest}"
            needed.append(self.layout.stamp("compile", kernels))
        return _unless_done(self.layout.fits(wildcards.key), needed)

    @cached_property
    def collect_inputs(self) -> list[str]:
        fits, facts = map(self.layout.fits, self.plan["fits"]), map(self.layout.facts, self.plan["datasets"])
        return list(map(str, [*fits, *facts]))

    def threads(self, wildcards: Any) -> int:
        return resources.threads(self._source(wildcards))

    def memory(self, wildcards: Any, threads: int, attempt: int) -> int:
        return resources.memory_mb(self._source(wildcards), attempt, threads)

    def runtime(self, wildcards: Any, threads: int, attempt: int) -> int:
        fits = 1
        if wildcards.key in self.plan["fits"]:
            folds = self._folds(wildcards)
            fits = -(-len(folds["seeds"]) * folds["protocol"].get("folds", 1) // threads)
        return resources.minutes(self._source(wildcards), attempt, fits)

    def report_memory(self, wildcards: Any, attempt: int) -> int:
        return (1500 + len(self.plan["fits"])) * 2 ** (attempt - 1)

    def report_runtime(self, wildcards: Any, attempt: int) -> int:
        return (15 + len(self.plan["fits"]) // 20) * 2 ** (attempt - 1)

    def _folds(self, wildcards: Any) -> dict[str, Any]:
        job = self.plan["fits"].get(wildcards.key)
        return self.plan["folds"].get(job["folds"] if job else wildcards.key, {"dataset": wildcards.key})

    def _source(self, wildcards: Any) -> dict[str, Any]:
        return self.plan["datasets"][self._folds(wildcards)["dataset"]]

    def start(self) -> None:
        try:
            self.lock = hold_results(self.layout.results)
            write_json(Path(self.plan_file), self.plan)
        except (UserError, OSError) as error:
            _refuse(error)
        logging.getLogger("snakemake.logging").addFilter(_is_news)
        _lift_default_rate_limit(self.workflow.scheduler)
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
        if self.plan["fits"] and not self.layout.stamp("report", self.report_key).exists():
            for stage in ("collect", "report"):
                if subprocess.call([*self.command(stage)(None), ""]):
                    return
        self.summarise()
        print(f"Logs and tracebacks: {self.layout.work / 'logs'}", flush=True)

    def summarise(self) -> None:
        if self.plan["fits"] and (self.layout.results / "report.html").exists():
            from granubench.report.console import print_summary

            print_summary(self.layout.results)


def _unless_done(output: Path, inputs: list[Path]) -> list[str]:
    """A finished job needs no input that has been deleted: making it again would rerun the job."""
    return [str(path) for path in inputs if path.exists() or not output.exists()]


def _lift_default_rate_limit(scheduler: Any) -> None:
    """Under a rate limit, each finished job leaves Snakemake a timer that reschedules every second, for good.

    After some hundred jobs they fill a core. No option lifts the limit; one that a user sets is kept.
    """
    limit = scheduler.job_rate_limiter
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        scheduler.job_rate_limiter = None


def _is_news(record: logging.LogRecord) -> bool:
    """Of Snakemake's lines for each job, keep the count of steps done. The summary says why any failed."""
    noise = ("Select jobs", "Execute ", "Finished jobid", "RuleException:\nCalledProcessError")
    return not str(record.msg).startswith(noise)


def _refuse(error: Exception) -> NoReturn:
    """Leave at once: Snakemake would wrap any exception in a traceback."""
    print(f"Error: {error}", file=sys.stderr, flush=True)
    os._exit(2)
