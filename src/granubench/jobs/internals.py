"""Every use of Snakemake that its documentation does not promise. Each survives a change of name."""

import argparse
import logging
import sys
from contextlib import suppress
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


def quieten_log() -> None:
    """Of Snakemake's lines for each job, keep the count of steps done. The summary says why any failed."""
    noise = ("Select jobs", "Execute ", "Finished jobid", "RuleException:\nCalledProcessError")
    logging.getLogger("snakemake.logging").addFilter(lambda record: not str(record.msg).startswith(noise))
