"""The time and memory that comparing all pairs of many methods takes."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Row, run_process
from benchmarks.workflow import GRANUBENCH
from tests.report.made_up import Study

DATASETS, SPLITS = 18, 6
REPORT = "import sys; from granubench.report.build import build_report; build_report(sys.argv[1])"


def from_predictions(folder: Path, methods: int) -> list[str]:
    study = Study(folder / "out")
    skills = {f"method{place}": skill for place, skill in enumerate(np.linspace(0.6, 0.9, methods))}
    study.classification("all", [f"set{place}" for place in range(DATASETS)], skills, folds=SPLITS // 2)
    study.write()
    return [sys.executable, "-c", REPORT, "out"]


def from_a_long_table(folder: Path, methods: int) -> list[str]:
    levels = {"dataset": range(DATASETS), "method": range(methods), "fold": range(SPLITS)}
    table = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    noise = np.random.default_rng(0).normal(0, 0.02, len(table))
    table = table.assign(value=0.6 + 0.3 * table["method"] / methods + noise, metric="accuracy", seed=0)
    table = table.assign(**{key: key + table[key].astype(str) for key in ("dataset", "method")})
    table.assign(protocol="cv", n_train=500, n_test=100).to_csv(folder / "scores.csv", index=False)
    return [*GRANUBENCH, "compare", "scores.csv", "--out", "out"]


def measure() -> list[Row]:
    rows = []
    for work, write, methods in (
        ("The report from stored predictions", from_predictions, 50),
        ("`compare` on a long table", from_a_long_table, 100),
    ):
        with tempfile.TemporaryDirectory() as name:
            used = run_process(write(Path(name), methods), Path(name))
            written = Path(name) / "out/comparisons.csv"
            rows.append(
                {
                    "work": f"{work}: {DATASETS} datasets × {methods} methods, all pairs",
                    "ours_seconds": used["cpu"],
                    "note": f"{used['mb']:.0f} MB of memory; comparisons.csv is "
                    f"{written.stat().st_size / 1e6:.0f} MB",
                }
            )
    return rows
