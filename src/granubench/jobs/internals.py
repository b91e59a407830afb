"""Every use of Snakemake that its documentation does not promise. Each survives a change of name."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from typing import Any, NamedTuple

from granubench.study.study_file import BUNDLED

_CHANGED = (AttributeError, ImportError, TypeError)


class Arguments(NamedTuple):
    targets: set[str]
    configfiles: list[str]
    config: dict[str, Any]
    is_dry_run: bool


def arguments(workflow: Any) -> Arguments:
    """What Snakemake was asked to do. The Snakefile is read before the workflow is told its targets."""
    try:
        from snakemake.cli import get_argument_parser

        parsed, settings = get_argument_parser().parse_known_args()[0], workflow.config_settings
        files = list(map(str, settings.configfiles))
        return Arguments(set(map(str, parsed.targets)), files, dict(settings.config), parsed.dryrun)
    except _CHANGED:
        return _documented_arguments()


def _documented_arguments() -> Arguments:
    """From the command line alone."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", default=[])
    parser.add_argument("--config", "-C", nargs="*", default=[])
    parser.add_argument("--dry-run", "--dryrun", action="store_true")
    parsed, rest = parser.parse_known_args(sys.argv[1:])
    config = dict(entry.partition("=")[::2] for entry in parsed.config)
    targets = {word for word in rest if not word.startswith("-")} & {"all", "figures", *BUNDLED}
    return Arguments(targets, parsed.configfile, config, parsed.dry_run or "-n" in rest)


def may_be_cluster_job(workflow: Any) -> bool:
    return bool(getattr(workflow, "remote_exec", True))


def lift_default_rate_limit(workflow: Any) -> None:
    """Under a rate limit, each finished job leaves Snakemake a timer that reschedules every second, for good.

    After some hundred jobs they fill a core. No option lifts the limit; one that a user sets is kept.
    """
    with suppress(*_CHANGED):
        limit = workflow.scheduler.job_rate_limiter
        if limit and (limit.max_jobs, limit.timespan) == (100, 1):
            workflow.scheduler.job_rate_limiter = None


def local_cores(workflow: Any) -> int | None:
    """The cores that jobs share, or None if jobs go to a cluster."""
    with suppress(*_CHANGED):
        if workflow.resource_settings.nodes is not None:
            from snakemake.cli import parse_args

            with redirect_stderr(io.StringIO()):  # It names the profiles once more.
                if parse_args(None)[1].executor not in (None, "local", "dryrun", "touch"):
                    return None
        return workflow.resource_settings.cores or 1
    return os.cpu_count() or 1


def slurm_job_name(workflow: Any) -> str | None:
    """The name that SLURM's plugin gives to all jobs of this run, and to no other."""
    with suppress(*_CHANGED):
        executor = workflow.scheduler._executor
        if type(executor).__module__ == "snakemake_executor_plugin_slurm":
            return str(executor.run_uuid)
    return None


def quieten_log(is_running: Callable[[], bool], is_dry_run: bool) -> None:
    """The run shows its own progress, and says why it failed. Snakemake's log file still has every line."""
    noise = (
        "Building DAG",
        "Using shell",
        "Provided ",
        "Rules claiming",
        "Conda environments",
        "SLURM run ID",
    )
    failed = ("RuleException:\nCalledProcessError", "Exiting because", "WorkflowError:\nAt least one job")
    logger = logging.getLogger("snakemake.logging")

    def is_shown(record: logging.LogRecord) -> bool:
        text = str(record.msg)
        if is_running():
            return record.levelno > logging.INFO and not text.startswith(failed)
        return not text.startswith(noise) and (is_dry_run or not text.startswith("Job stats"))

    if not logger.isEnabledFor(logging.DEBUG):
        for handler in logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(is_shown)
