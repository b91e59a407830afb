"""`python -m granubench.jobs STAGE PLAN KEY [THREADS]` runs one job of a plan."""

import gc
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.jobs.lifetime import RUN_VARIABLE, end_with

# One thread a process, set before any library reads it: sums then have one order on any number of cores.
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main(stage: str, plan_file: str, key: str, threads: str = "1") -> int:
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    from granubench.jobs import stages
    from granubench.study.records import Plan

    plan = Plan.read(Path(plan_file))
    note = plan.layout.error(stage, key)
    note.unlink(missing_ok=True)
    try:
        if stage == "train":
            from granubench.jobs.train import train

            train(plan, key, int(threads))
        else:
            getattr(stages, stage)(plan, key)
    except Exception as error:
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        print(cause if isinstance(error, UserError | OSError) else traceback.format_exc(), file=sys.stderr)
        with suppress(OSError):
            write_text(note, cause)
        return 1
    return 0


if __name__ == "__main__":
    if RUN_VARIABLE in os.environ:
        end_with(int(os.environ[RUN_VARIABLE]))
    # A short job would spend much of its time collecting garbage among imports, and taking them down again.
    gc.set_threshold(200_000)
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)
