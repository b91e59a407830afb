"""`granubench compare` on a table as large as that of Fernández-Delgado et al. (2014)."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Row, run_process

DATASETS, METHODS, MISSING = 121, 179, 449


def measure() -> list[Row]:
    random = np.random.default_rng(0)
    skill, ease = -random.exponential(6, METHODS), random.uniform(55, 100, (DATASETS, 1))
    scores = (ease + skill + random.normal(0, 5, (DATASETS, METHODS))).clip(0, 100).round(1)
    scores.flat[random.choice(scores.size, MISSING, replace=False)] = np.nan
    table = pd.DataFrame(scores).rename(index="set {}".format, columns="method {}".format)
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder) / "table.csv", index_label="dataset")
        command = [Path(sys.executable).with_name("granubench"), "compare", "table.csv", "--out", "out"]
        used = run_process(command, Path(folder))
        page = (Path(folder) / "out/report.html").stat().st_size
    return [
        {
            "work": f"`compare` on made-up scores of {METHODS} methods on {DATASETS} datasets, all pairs",
            "ours_seconds": used["cpu"],
            "target": "≤ 60 s",
            "note": f"{used['mb']:.0f} MB of memory; the report is {page / 1e6:.1f} MB",
        }
    ]
