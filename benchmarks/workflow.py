"""What the workflow costs: a large plan, and predicting many rows."""

import filecmp
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.released import RELEASED, both_sources
from benchmarks.timing import Row, row, run_process
from granubench.datasets.catalogue import catalogue

GRANUBENCH = [sys.executable, "-m", "granubench"]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        return [_dry_run(Path(name)), _predict(Path(name))]


def _write_study(folder: Path, name: str, experiment: dict, **more: object) -> str:
    (folder / f"{name}.yaml").write_text(json.dumps({"name": name, "experiments": {"e": experiment}, **more}))
    return f"{name}.yaml"


def _dry_run(folder: Path) -> Row:
    names = [name for name, entry in catalogue().items() if entry.task == "classification"][:20]
    methods = [{"model": "hen", "sweep": {"budget": list(range(1000, 1025))}}]
    design = {"datasets": names, "protocol": {"kind": "cv", "folds": 10}, "seeds": 10, "methods": methods}
    command = [*GRANUBENCH, "run", _write_study(folder, "large", design), "--dry-run"]
    seconds = median(run_process(command, folder)["wall"] for _ in range(3))
    return {
        "work": "Dry run of 20 datasets × 25 methods × 10 × 10 CV",
        "ours_seconds": seconds,
        "target": "seconds",
    }


def _predict(folder: Path) -> Row:
    frame = pd.DataFrame(np.random.default_rng(0).random((1_000_000, 10)).round(4)).add_prefix("x")
    frame.assign(label=np.where(frame.x0 > frame.x1, "a", "b"))[:1000].to_csv(
        folder / "train.csv", index=False
    )
    own = {"own": {"path": "train.csv", "target": "label"}}
    study = _write_study(folder, "many", {"datasets": "own", "methods": [{"model": "hen"}]}, datasets=own)
    frame.to_csv(folder / "new.csv", index=False)
    # The released commit fits the model, because it cannot open a later one.
    fit = [*GRANUBENCH, "fit", study, "--dataset=own", "--method=hen+jaya_pinv", "--out=m.model"]
    run_process(fit, folder, **both_sources()[1])

    def predict(out: str, source: int) -> dict[str, float]:
        command = [*GRANUBENCH, "predict", "m.model", "new.csv", f"--out={out}"]
        return run_process(command, folder, **both_sources()[source])

    first, before = predict("0.csv", 0), predict("before.csv", 1)
    now = sorted([first, predict("1.csv", 0), predict("now.csv", 0)], key=lambda run: run["cpu"])[1]
    is_same = filecmp.cmp(folder / "now.csv", folder / "before.csv", shallow=False)
    note = (
        "Ten inputs, from CSV to CSV. The median of three runs, against one. "
        f"The outputs {'are the same' if is_same else 'differ'}. "
        f"Peak memory {now['mb']:,.0f} MB, against {before['mb']:,.0f}."
    )
    shown = f"Ten inputs, from CSV to CSV. Peak memory {now['mb']:,.0f} MB."
    work = "`granubench predict` on 1,000,000 rows"
    return row(work, RELEASED, now["cpu"], before["cpu"], "≥ 4×, under 1 GB", note, page_note=shown)
