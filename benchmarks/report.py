"""What a report costs. `python -m benchmarks.report [SOURCE]` also times another version's `src` folder."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.timing import Row, row, run_process

GRANUBENCH = [sys.executable, "-m", "granubench"]
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
REPORT = "import sys; from granubench.report.build import build_report; build_report(sys.argv[1])"
# A short search stores as much as a long one.
WIDE = {
    "datasets": ["iris", "wine", "seeds", "glass", "haberman", "ecoli", "heart_statlog", "breast_w"],
    "methods": [
        {"model": ["rbfn", "hen"], "learner": ["pinv", "ga", "jaya", "jaya_pinv"], "params": {"budget": 3000}}
    ],
}
TRIVIAL = {
    "datasets": ["iris"],
    "protocol": "holdout",
    "seeds": 1,
    "methods": [{"model": "rbfn", "learner": "pinv"}],
}


def measure(other_source: Path | None = None, repeats: int = 3) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(study: str, **experiments: dict) -> Path:
            (folder / "study.yaml").write_text(json.dumps({"name": study, "experiments": experiments}))
            run_process([*GRANUBENCH, "run", "study.yaml"], folder)
            return folder / "results" / study

        def timed(work: str, results: Path, kept: Path | None = None, target: str = "") -> Row:
            ours = median(_seconds(results, kept) for _ in range(repeats))
            if other_source is None:
                return {"work": work, "ours_seconds": ours, "target": target}
            theirs = median(_seconds(results, PYTHONPATH=str(other_source)) for _ in range(repeats))
            return row(work, other_source.as_posix(), ours, theirs, "") | {"target": target}

        rows = [timed("The report of one trivial fit", run("trivial", small=TRIVIAL))]
        results = run("wide", wide=WIDE)
        rows.append(timed("The report of 8 datasets × 8 methods × 15 splits", results, target="≤ 8 s"))
        run("wide", wide=WIDE, small=TRIVIAL)
        kept = shutil.copytree(results / ".work" / "figures", folder / "kept")
        run("wide", wide=WIDE, small=TRIVIAL | {"seeds": 2})
        return [
            *rows,
            timed("The same with a second, small experiment, after a change to that", results, kept),
        ]


def _seconds(results: Path, kept: Path | None = None, **variables: str) -> float:
    """A report's CPU time, imports included, with only the figures in `kept` to start from."""
    shutil.rmtree(results / ".work" / "figures", ignore_errors=True)
    if kept:
        shutil.copytree(kept, results / ".work" / "figures")
    return run_process([sys.executable, "-c", REPORT, results], **ONE_THREAD, **variables)["cpu"]


if __name__ == "__main__":
    for measured in measure(*(Path(source).absolute() for source in sys.argv[1:])):
        other = f", against {measured['peer_seconds']:.1f} s" if "peer_seconds" in measured else ""
        print(f"{measured['work']}: {measured['ours_seconds']:.1f} s{other}")
