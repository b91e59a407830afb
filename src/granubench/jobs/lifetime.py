"""A job ends with the run that started it, and a worker with its job, however that one ends."""

import ctypes
import os
import signal
import sys
import threading
import time

# The process of Snakemake that starts a job: the run's own, or on a cluster the one on the job's node.
RUN_VARIABLE = "GRANUBENCH_RUN_PID"
_PR_SET_PDEATHSIG = 1


def end_with(process: int) -> None:
    is_parent = os.getppid() == process
    # Linux can do it even while compiled code holds the interpreter, which would stall a thread.
    if is_parent and sys.platform == "linux":
        is_set = ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)) == 0
        if is_set and os.getppid() == process:
            return
    threading.Thread(target=_watch, args=(process, is_parent), daemon=True).start()


def _watch(process: int, is_parent: bool) -> None:
    while os.getppid() == process if is_parent else _exists(process):
        time.sleep(0.5)
    os._exit(1)


def _exists(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError:
        return False
    return True
