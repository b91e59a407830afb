"""A job ends with the run that started it, and a worker with its job, however that one ends."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable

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


def on_interruption(tidy: Callable[[], object]) -> None:
    """End the run at Ctrl-C or SIGTERM as a kill would, but with a line of explanation."""

    def leave(number: int, _: object) -> None:
        try:
            tidy()
            line = b"Interrupted. Finished fits are kept, and the same command resumes.\n"
            os.write(2, b"\r" * os.isatty(2) + line)  # Over the terminal's ^C.
        finally:
            os._exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, leave)


def cancel_at_end(job_name: str) -> "subprocess.Popen[bytes]":
    """Cancel the SLURM jobs of this name once this process has ended, which closes the watcher's input."""
    # The second time finds a job that was being submitted at that moment.
    script = 'read -r line || { scancel --me --name "$1"; sleep 2; scancel --me --name "$1"; }'
    quiet = subprocess.DEVNULL
    command = ["sh", "-c", script, "sh", job_name]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )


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
