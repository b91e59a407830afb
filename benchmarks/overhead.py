"""How much of a study's CPU time goes to its fits."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.timing import Row, run_process
from granubench import Results
from granubench.training.folds import read_folds

TRIVIAL = {
    "datasets": "iris",
    "protocol": "holdout",
    "seeds": 1,
    "methods": [{"model": "rbfn", "learner": "pinv"}],
}
EIGHT_BY_EIGHT = {
    "datasets": ["iris", "wine", "seeds", "glass", "haberman", "ecoli", "heart_statlog", "breast_w"],
    "protocol": {"kind": "cv", "folds": 3},
    "seeds": 5,
    "methods": [{"model": ["rbfn", "hen"], "learner": ["pinv", "ga", "jaya", "jaya_pinv"]}],
}
# Compiles the kernels, which no measured run should pay for.
_WARM_UP = EIGHT_BY_EIGHT | {"datasets": "iris", "protocol": "holdout", "seeds": 1}


class Spent(NamedTuple):
    """CPU seconds. `fits` counts each split's granules once, though every method's `cpu_seconds` has them."""

    total: float
    fits: float

    @property
    def outside(self) -> float:
        return self.total - self.fits


def run(experiment: dict) -> Spent:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "study.yaml").write_text(json.dumps({"name": "s", "experiments": {"e": experiment}}))
        command = [sys.executable, "-m", "granubench", "run", "study.yaml", "--cores", 2]
        usage = run_process(command, folder, PYTHONDONTWRITEBYTECODE="")  # As in an installation.
        return spent(folder / "results" / "s", usage["cpu"])


def spent(results: Path, total: float) -> Spent:
    scores = (
        Results(results).scores.set_index(["metric", "dataset", "method", "seed", "fold"]).value.sort_index()
    )
    plan = json.loads((results / ".work" / "plan.json").read_text())
    granules = {
        key: sum(
            split.granulation_seconds for split in read_folds(results / ".work" / "folds" / f"{key}.npz")
        )
        for key in plan["folds"]
    }
    counted_again = sum(granules[job["folds"]] for job in plan["fits"].values()) - sum(granules.values())
    return Spent(total, scores["cpu_seconds"].sum() - counted_again)


def measure() -> list[Row]:
    run(_WARM_UP)
    trivial, now = median(run(TRIVIAL).total for _ in range(3)), run(EIGHT_BY_EIGHT)
    work = "8 datasets × 8 methods × 15 splits: all but the fits, report included"
    return [
        {"work": "A study of one trivial fit, report included", "ours_seconds": trivial},
        {
            "work": work,
            "ours_seconds": now.outside,
            "note": f"The fits take {now.fits:.0f} s. One run, on 2 cores.",
        },
    ]
