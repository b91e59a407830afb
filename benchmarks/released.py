"""Runs the same code on this source and on the released commit's, so that one run times both."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import Row, row

COMMIT = "972cf4c"
# A row's `against`. Such rows are printed, and left off the page.
# One with a `page_note` is shown there with that note, and with our time alone.
RELEASED = f"commit {COMMIT}"
ROOT = Path(__file__).parent.parent
_FITS = """
import json, sys, time
import numpy as np
import granubench
name, params, repeats, file = json.loads(sys.argv[1])
X, y = np.load(file).values()
model, times = getattr(granubench, name)(random_state=0, **params), []
model.fit(X[:: len(X) // 100], y[:: len(X) // 100])  # Imports, and compiles most kernels.
for _ in range(repeats):
    start = time.process_time()
    model.fit(X, y)
    times.append(time.process_time() - start)
error = np.mean((model.predict(X) - y) ** 2)
print(json.dumps({"times": times, "loss": model.loss_, "curve": model.curve_.tolist(), "error": error}))
"""
_folder = cache(tempfile.TemporaryDirectory)


@cache
def released_root() -> Path:
    """The released commit's files, in a folder that lasts as long as this process."""
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", COMMIT])
    subprocess.run(["tar", "-x", "-C", _folder().name], input=archive, check=True)
    return Path(_folder().name)


def both_sources() -> list[dict[str, str]]:
    """The variables with which a process imports this source, and those for the released one.

    For a command: `now, before = (run_process(command, **source) for source in both_sources())`.
    """
    before = {"PYTHONPATH": str(released_root() / "src"), "NUMBA_CACHE_DIR": str(released_root() / "kernels")}
    return [{"PYTHONPATH": str(ROOT / "src")}, before]


def run_script(script: str, *arguments: Any, **variables: str) -> Any:
    """What Python code prints last, as JSON, in a process of its own."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | variables).splitlines()[-1])


def now_and_released(script: str, *arguments: Any) -> list[Any]:
    """`run_script` on this source, and then on the released one."""
    return [run_script(script, *arguments, **source) for source in both_sources()]


def both_fits(name: str, params: dict[str, Any], X: np.ndarray, y: np.ndarray, repeats: int) -> list[Any]:
    """An estimator's `times`, `loss`, `curve` and mean squared training `error`, now and as released."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(file := Path(folder) / "rows.npz", X=X, y=y)
        return now_and_released(_FITS, json.dumps([name, params, repeats, str(file)]))


def against_released(work: str, fits: list[Any], target: str, **more: Any) -> Row:
    """A row for `both_fits`. Each side's quickest fit counts, as a busy machine slows it least."""
    now, before = fits
    losses = {"ours_loss": now["loss"], "peer_loss": before["loss"]}
    return row(work, RELEASED, min(now["times"]), min(before["times"]), target, **losses, **more)
