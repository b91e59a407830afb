"""What the user asked for, through `snakemake` or `granubench run`."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from granubench.core.errors import UserError, unknown
from granubench.jobs import internals
from granubench.study.study_file import (
    BUNDLED,
    ONLY_VARIABLE,
    RETRY_VARIABLE,
    STUDY_VARIABLE,
    locate,
    pipeline_folder,
)

_KEYS = ("only", "retry_failed")


class Request(NamedTuple):
    study: Path
    only: list[str]
    retry_failed: bool
    only_redraws: bool
    is_dry_run: bool


def read_request(workflow: Any, config: dict[str, Any]) -> Request:
    """`config` is the Snakefile's, in which Snakemake has merged the study file and `--config`."""
    given = internals.arguments(workflow)
    for key in given.config.keys() - _KEYS:
        raise UserError(f"--config: {unknown('key', key, _KEYS)}. Other settings go in the study file.")
    named = [*(given.targets & set(BUNDLED)), *given.configfiles]
    if len(named) > 1:
        raise UserError(f"Run one study at a time: {', '.join(BUNDLED)}, or one --configfile.")
    if not named and "experiments" in config:
        raise UserError("Name the study file on the command line, with --configfile.")
    default = Path(os.environ.get(STUDY_VARIABLE) or pipeline_folder() / "config.yaml")
    only = os.environ.get(ONLY_VARIABLE, "").splitlines()
    if "only" in given.config:
        only = str(given.config["only"]).split(",")
    retry = str(given.config.get("retry_failed", os.environ.get(RETRY_VARIABLE, False))).lower()
    if retry not in ("true", "false"):
        raise UserError(f"--config: retry_failed is true or false, not {retry!r}.")
    study = locate(named[0]) if named else default
    return Request(study, only, retry == "true", given.targets == {"figures"}, given.is_dry_run)
