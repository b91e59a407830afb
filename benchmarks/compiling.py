"""What a first run on a machine spends on compiling."""

import tempfile

from benchmarks.released import RELEASED, both_sources, run_script
from benchmarks.timing import Row, row
from granubench.study.design import read_design
from granubench.study.study_file import pipeline_folder

WARM = """
import pkgutil, sys, time
functions = list(map(pkgutil.resolve_name, sys.argv[1:]))
start = time.process_time()
for function in functions:
    function()
print(time.process_time() - start)
"""
PACKAGES = {"granular": "RBFN and HEN", "sofpnn": "the SOFPNN", "tsk": "TSK"}


def measure() -> list[Row]:
    experiments = read_design(pipeline_folder() / "config.yaml").experiments.values()
    warm = sorted({method.training.warm for one in experiments for method in one.methods.values()} - {""})
    # The released commit's baselines had no kernels.
    released = [name for name in warm if ".baselines." not in name]
    turns = [list(map(_seconds, (warm, released), both_sources())) for _ in range(2)]
    now, before = map(min, zip(*turns, strict=True))
    work, note = "Compiling for the default study", "Once for each CPU model. The quicker of two runs."
    rows = [row(work, RELEASED, now, before, "≥ 2×", note, page_note=note)]
    for package, models in PACKAGES.items():
        seconds = _seconds([f"granubench.models.{package}.warm.warm"], {})
        rows.append({"work": f"Compiling for every learner of {models}", "ours_seconds": seconds})
    return rows


def _seconds(functions: list[str], source: dict[str, str]) -> float:
    """The second run loads what the first one compiled."""
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run_script(WARM, *functions, **source | {"NUMBA_CACHE_DIR": cache}) for _ in range(2))
    return cold - warm
