"""Run fits in a process of their own, so that a crash or a hang costs one fit and not the job."""

# The libraries for this fall short. loky has no time limit for a task, and one crash fails all pending tasks.
# Pebble handles both, but by polling, and its busy workers go on when their parent is killed.

import io
import multiprocessing
import os
import re
import resource
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from granubench.jobs.lifetime import end_with

# What a fault in the fit's own code raises. Any other signal came from outside, and may not come again.
_CRASH_SIGNALS = {signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL}
# Libraries wrap a failed allocation in errors of their own.
_NO_MEMORY = re.compile(r"MemoryError|bad_alloc|out of memory|can't (allocate|start new thread)", re.I)
# A fork in one thread must not copy another's half-made pipe, or that worker's death would go unseen.
_STARTING = threading.Lock()
_LONGEST_WAIT = 2**31 // 1000  # Seconds, or 24 days: the most that the system's poll takes.


@dataclass(frozen=True)
class Failure:
    cause: str
    may_pass: bool


class Worker:
    """A forked process that calls `task(request)`. It is replaced when it dies."""

    def __init__(
        self, task: Callable[[Any], Any], set_up: Callable[[], None], time_limit: float, quiet: bool = False
    ) -> None:
        self.task, self.set_up, self.time_limit, self.quiet = task, set_up, time_limit, quiet
        self.process: Any = None

    def run(self, request: Any) -> Any:
        """The task's result, or a `Failure`."""
        try:
            if self.process is None:
                self._start()
                # Imports and compilation are not the fit's time.
                if failure := self.connection.recv():
                    self.close()
                    return failure
            self.connection.send(request)
            if self.connection.poll(min(self.time_limit, _LONGEST_WAIT)):
                return self.connection.recv()
            self.close()
            return Failure(f"the fit passed its time limit of {self.time_limit:g} s", may_pass=True)
        except (EOFError, ConnectionError):
            self.process.join(5)
            code = self.process.exitcode
            self.close()
            return _death(code)

    def close(self) -> None:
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
        end_with(parent)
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
        may_pass = may_pass or bool(_NO_MEMORY.search(traceback.format_exc()))
        return Failure(f"{type(error).__name__}: {error}"[:2000], may_pass)


def _death(code: int | None) -> Failure:
    if code is None or code >= 0:
        cause = f"the fit ended its process with exit status {code}"
    elif -code in _CRASH_SIGNALS:
        cause = f"the fit crashed its process ({signal.Signals(-code).name})"
    else:
        return Failure(f"the fit was killed by signal {-code}, perhaps for lack of memory", may_pass=True)
    # Compiled code that is refused memory crashes, aborts or exits, just as faulty code does.
    limits = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
    if limits := limits - {resource.RLIM_INFINITY}:
        return Failure(f"{cause}, perhaps for lack of memory: the limit is {min(limits) >> 20:,} MB", True)
    return Failure(cause, may_pass=False)
