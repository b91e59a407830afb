"""`granubench run`: Snakemake in this process, so that a signal to the command reaches the run."""

import errno
import io
import logging
import os
import signal
import sys
from contextlib import redirect_stderr
from typing import Any, NoReturn

from granubench.core.errors import UserError, unknown
from granubench.core.lifetime import end_with, on_interruption
from granubench.jobs.__main__ import limit_threads_and_gc

# From `granubench.run`: its process, and the file with the text of a study that was given as a dictionary.
CALLER_VARIABLE, TEXT_VARIABLE = "GRANUBENCH_CALLER_PID", "GRANUBENCH_STUDY_TEXT"
_OUR_OPTIONS = ("--only", "--retry-failed")


def launch(
    study: str, cores: str | None, only: list[str], profile: str | None, retry_failed: bool, others: list[str]
) -> NoReturn:
    on_interruption(lambda: None)
    if caller := os.environ.pop(CALLER_VARIABLE, None):  # Restarting a notebook's kernel ends its run.
        end_with(int(caller), signal.SIGTERM)
    limit_threads_and_gc()
    from granubench.jobs import request
    from granubench.study import study_file

    pipeline = study_file.pipeline_folder()
    profiles = pipeline / "workflow" / "profiles"
    arguments = ["--snakefile", str(pipeline / "Snakefile"), "--workflow-profile", str(profiles / "default")]
    if profile:
        arguments += ["--profile", str(profiles / "slurm") if profile == "slurm" else profile]
    if cores or not profile:
        arguments += ["--cores", cores or "all"]
    os.environ[request.STUDY_VARIABLE] = str(study_file.locate(study))
    os.environ[request.ONLY_VARIABLE] = "\n".join(only)
    os.environ[request.RETRY_VARIABLE] = str(retry_failed)
    _snakemake([*others, *arguments])


def _snakemake(arguments: list[str]) -> NoReturn:
    sys.argv[1:] = arguments  # The Snakefile reads them there.
    from snakemake import cli
    from snakemake.exceptions import print_exception

    logging.raiseExceptions = False  # Each line of a log on a full disk would print a traceback.
    logging.getLogger("snakemake.logging").addFilter(_is_shown)
    try:
        with redirect_stderr(io.StringIO()) as said:  # All of Snakemake's usage, or which profiles it read.
            parser, parsed = cli.parse_args(arguments)
    except SystemExit as leaving:
        if not leaving.code:
            raise
        print(f"Error: {_mistake(cli.get_argument_parser(), said.getvalue())}", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        raise UserError(str(error)) from None
    try:
        sys.exit(0 if cli.args_to_api(parsed, parser) else 1)
    except Exception as error:
        print_exception(error)
        sys.exit(1)


def _is_shown(record: logging.LogRecord) -> bool:
    """The Snakefile quietens the rest, once it is read."""
    text = str(record.msg)
    if os.strerror(errno.ENOSPC) in text and record.levelno >= logging.ERROR:
        record.msg = "Error: the disk is full. Finished fits are kept, and the same command resumes."
    return "Assuming unres" not in text


def _mistake(parser: Any, said: str) -> str:
    message = said.rpartition("error: ")[2].strip()
    if "invalid choice: 'slurm'" in message:
        return (
            "SLURM needs the extra `slurm`. "
            "Run pip install 'PATH[slurm]', where PATH is granubench's checkout or wheel."
        )
    if not message.startswith("unrecognized arguments: -"):
        return message
    known = [word.strip("[]|") for word in parser.format_usage().split() if word.lstrip("[").startswith("--")]
    given = message.split()[2].partition("=")[0]
    return unknown("option", given, [*_OUR_OPTIONS, *known]).partition("; choose from")[0]
