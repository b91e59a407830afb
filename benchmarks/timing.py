"""What all benchmarks share."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

Row = dict[str, Any]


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
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), cwd=folder, env=os.environ | variables, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    wall = time.perf_counter() - start
    return {"wall": wall, "cpu": usage.ru_utime + usage.ru_stime, "mb": usage.ru_maxrss / 1024}


def row(work: str, against: str, ours: float, peer: float, target: str, note: str = "", **more: Any) -> Row:
    """The ratio is the other's time over ours, unless the target is an upper bound on ours."""
    ratio = ours / peer if target.startswith("≤") else peer / ours
    times = {"ours_seconds": ours, "peer_seconds": peer, "ratio": ratio}
    return {"work": work, "against": against, **times, "target": target, "note": note, **more}
