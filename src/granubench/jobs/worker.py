"""Run fits in a process of their own, so that a crash or a hang costs one fit and not the job."""

import io
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# What a fault in the fit's own code raises. Any other signal came from outside, and may not come again.
_CRASH_SIGNALS = {signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL}
# A fork in one thread must not copy another's half-made pipe, or that worker's death would go unseen.
_STARTING = threading.Lock()


@dataclass(frozen=True)
class Failure:
    cause: str
    may_pass: bool


class Worker:
    """A forked process that calls `task(index)` on request. It is replaced when it dies."""

    def __init__(
        self, task: Callable[[int], Any], set_up: Callable[[], None], time_limit: float, quiet: bool = False
    ) -> None:
        self.task, self.set_up, self.time_limit, self.quiet = task, set_up, time_limit, quiet
        self.process: Any = None

    def run(self, index: int) -> Any:
        """The task's result, or a `Failure`."""
        try:
            if self.process is None:
                self._start()
                # Imports and compilation are not the fit's time.
                if failure := self.connection.recv():
                    self.stop()
                    return failure
            self.connection.send(index)
            if self.connection.poll(self.time_limit):
                return self.connection.recv()
            self.stop()
            return Failure(f"the fit passed its time limit of {self.time_limit:g} s", may_pass=True)
        except (EOFError, ConnectionError):
            self.process.join(5)
            code = self.process.exitcode
            self.stop()
            if code is None or code >= 0:
                return Failure(f"the fit ended its process with exit status {code}", may_pass=False)
            if -code in _CRASH_SIGNALS:
                return Failure(f"the fit crashed its process ({signal.Signals(-code).name})", may_pass=False)
            return Failure(f"the fit was killed by signal {-code}, perhaps for lack of memory", may_pass=True)

    def stop(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
            self.process = None

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        with _STARTING:
            self.connection, theirs = context.Pipe()
            process = context.Process(target=self._serve, args=(theirs, os.getpid()))
            process.start()
            self.process = process
            theirs.close()

    def _serve(self, connection: Any, parent: int) -> None:
        # Ctrl-C must end this process as a kill does, and never look like the fit's own exit.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if self.quiet:
            sys.stdout = sys.stderr = io.StringIO()
        threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
        failure = _attempt(self.set_up)
        connection.send(failure and Failure(failure.cause, may_pass=True))
        while True:
            connection.send(_attempt(self.task, connection.recv()))


def _attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except BaseException as error:
        traceback.print_exc()
        may_pass = isinstance(error, OSError | MemoryError | ImportError | KeyboardInterrupt)
        return Failure(f"{type(error).__name__}: {error}"[:2000], may_pass)


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
