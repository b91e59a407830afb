"""One process a run imports the libraries, and forks a process for each local job.

Importing costs seconds, and forking milliseconds. Snakemake still decides what runs when: see `client.py`.
"""

import gc
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from granubench.jobs.client import JOB_COMMAND, SERVER_VARIABLE
from granubench.jobs.lifetime import end_with
from granubench.jobs.unchanged import changed_files


class Server:
    """The run's side. If no socket can be made, each job imports for itself."""

    def __init__(self, plan_file: str) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.folder = ""
        with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
            self.folder = tempfile.mkdtemp(prefix="granubench-")  # Only this user can enter it.
            listener.bind(address := str(Path(self.folder, "jobs")))
            listener.listen(socket.SOMAXCONN)
            number = listener.fileno()
            command = [*JOB_COMMAND, "serve", plan_file, str(number)]
            quiet = subprocess.DEVNULL
            self.process = subprocess.Popen(
                command, stdin=quiet, stdout=quiet, stderr=quiet, pass_fds=[number]
            )
            os.environ[SERVER_VARIABLE] = address

    def kill(self) -> None:
        """Its jobs end with it."""
        if self.process:
            self.process.kill()

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


def serve(plan_file: str, descriptor: int) -> NoReturn:
    from granubench.jobs.job import Jobs
    from granubench.jobs.preload import preload

    listener, jobs, server = socket.socket(fileno=descriptor), Jobs(Path(plan_file)), os.getpid()
    children: set[int] = set()
    planned_code = {name: hashed for files in jobs.plan.code.values() for name, hashed in files.items()}
    n_modules, is_as_planned = 0, True

    def stop(*_: object) -> None:
        # The CPU time of a child counts as the run's only once it has been waited for.
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        os._exit(0)

    signal.signal(signal.SIGTERM, stop)
    while True:
        with listener.accept()[0] as client:
            message, streams, *_ = socket.recv_fds(client, 2**16, 2)
            if not message:
                continue
            stage, _, key, threads = os.fsdecode(message).split("\0")
            with suppress(Exception):  # The job meets the same error, and records it.
                preload(jobs.plan, stage, jobs.items(stage, key))
            # An edit that was imported would stay here even if it were undone, and pass for the planned code.
            if len(sys.modules) != n_modules:
                n_modules = len(sys.modules)
                is_as_planned = is_as_planned and not changed_files(planned_code)
            gc.freeze()  # A collection in the child would copy every page.
            if not (child := os.fork()):
                try:
                    signal.signal(signal.SIGTERM, signal.SIG_DFL)
                    end_with(server)
                    listener.close()
                    os.register_at_fork(after_in_child=client.close)
                    _write_to(streams)
                    if is_as_planned:
                        status = jobs.run(stage, key, int(threads))
                    else:
                        status = subprocess.call([*JOB_COMMAND, stage, plan_file, key, threads])
                    client.send(b"%d" % bool(status))
                finally:
                    os._exit(0)
            children.add(child)
            for stream in streams:
                os.close(stream)
        children -= {child for child in children if os.waitpid(child, os.WNOHANG)[0]}


def _write_to(streams: list[int]) -> None:
    """Python's streams are opened anew, as they remember what kind of file they had."""
    for number, stream in enumerate(streams, start=1):
        os.dup2(stream, number)
    sys.stdout, sys.stderr = (
        os.fdopen(number, "w", buffering=1, encoding=sys.stdout.encoding, errors="backslashreplace")
        for number in (1, 2)
    )
