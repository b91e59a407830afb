"""Runs the same code on this source and on the released commit's, so that one run times both."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

COMMIT = "972cf4c"
# A row's `against`. Such rows are printed, and left off the page.
RELEASED = f"commit {COMMIT}"
ROOT = Path(__file__).parent.parent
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
    return [{"PYTHONPATH": str(root / "src")} for root in (ROOT, released_root())]


def run_script(script: str, *arguments: Any, **variables: str) -> Any:
    """What Python code prints last, as JSON, in a process of its own."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=os.environ | variables).splitlines()[-1])


def now_and_released(script: str, *arguments: Any) -> list[Any]:
    """`run_script` on this source, and then on the released one."""
    return [run_script(script, *arguments, **source) for source in both_sources()]
