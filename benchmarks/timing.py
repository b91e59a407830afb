"""What all benchmarks share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

Row = dict[str, Any]
LAUNCHER = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
wall, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps({"wall": wall, "cpu": usage.ru_utime + usage.ru_stime, "mb": usage.ru_maxrss / 1024}))
"""


def cpu_seconds(work: Callable[[], Any], repeats: int = 5) -> float:
    """The median of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def run_process(command: Sequence[Any], folder: Path | None = None, **variables: str) -> dict[str, float]:
    """The wall and CPU seconds of a command with its children, and the peak memory of the largest."""
    # A child's peak memory starts from its parent's, so a small process stands between.
    launched = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    return json.loads(subprocess.check_output(launched, cwd=folder, env=os.environ | variables))


def row(work: str, against: str, ours: float, peer: float, target: str, note: str = "", **more: Any) -> Row:
    """The ratio is the other's time over ours, unless the target is an upper bound on ours."""
    ratio = ours / peer if target.startswith("≤") else peer / ours
    times = {"ours_seconds": ours, "peer_seconds": peer, "ratio": ratio}
    return {"work": work, "against": against, **times, "target": target, "note": note, **more}
