"""Tuned baselines against those of the released commit: the time of a first study, and their errors.

`python -m benchmarks.baselines MODEL…` compares the errors over the catalogue. See its `--help`.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.released import RELEASED, both_sources, now_and_released
from benchmarks.timing import Row, row, run_process
from granubench import Results
from granubench.datasets.catalogue import catalogue

FIVE_LINES = """name: mine
datasets:
  patients: {path: patients.csv, target: outcome}
experiments:
  first: {datasets: [patients], seeds: 1%s}
"""
# Compiles the kernels, which no measured run should pay for.
_WARM_UP = ", protocol: holdout"
# For each dataset and seed: the error of a tuned fit, its CPU seconds, and the values that it chose.
TUNED_FITS = """
import json, pkgutil, sys, time
from pathlib import Path
import numpy as np
from granubench.core.split import Split
from granubench.datasets.load import load_catalogued
from granubench.models.method import Method
from granubench.tasks.contract import TASKS
from granubench.training.predictor import train

model, most_rows, seeds, *names = sys.argv[1:]
fits = []
for name in names:
    data = load_catalogued(name, Path("data"))
    method = Method(model=model, tuned_by=TASKS[data.task].default_metric)
    method.build(data.task, 0)  # Importing and compiling are not timed.
    if method.training.warm:
        pkgutil.resolve_name(method.training.warm)()
    for seed in range(int(seeds)):
        order = np.random.default_rng(seed).permutation(len(data.y))
        fitted, held = np.split(order, [min(int(most_rows), len(order) // 2)])
        start = time.process_time()
        predictor = train(method, data, Split(seed, 0, "", seed, np.sort(fitted), held))
        seconds = time.process_time() - start
        misses = predictor.predict_from(data.X[held]) - data.y[held]
        error = np.mean(misses != 0) if data.classes else np.sqrt(np.mean(misses**2)) / data.y.std()
        fits.append(dict(dataset=name, task=data.task, error=error, seconds=seconds, chosen=predictor.chosen))
print(json.dumps(fits))
"""


def patients(n_rows: int, has_classes: bool) -> pd.DataFrame:
    """A generated table as users have them: rounded numbers, categories, blanks, and a noisy outcome."""
    rng = np.random.default_rng(0)
    z = rng.normal(size=(8, n_rows))
    ward, smokes = rng.integers(4, size=n_rows), rng.random(n_rows) < 0.3
    risk = z[0] + 0.8 * z[1] * z[2] + np.sin(2 * z[3]) + 0.4 * z[4] ** 2 + 0.3 * ward + 0.8 * smokes
    risk += 0.7 * rng.normal(size=n_rows)
    table = pd.DataFrame({f"test_{j}": (50 + 10 * values).round(j % 3) for j, values in enumerate(z)})
    table.loc[rng.random(n_rows) < 0.05, "test_1"] = np.nan
    table["ward"] = np.array(["north", "south", "east", "west"])[ward]
    table["smokes"] = np.where(smokes, "yes", "no")
    table["outcome"] = np.where(risk > 1.5, "ill", "well") if has_classes else risk.round(3)
    return table


def _study(table: pd.DataFrame, source: dict[str, str], more_keys: str = "") -> tuple[float, pd.Series]:
    """The CPU seconds of the whole run, and those of each method's fits."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table.to_csv(folder / "patients.csv", index=False)
        (folder / "study.yaml").write_text(FIVE_LINES % more_keys)
        command = [sys.executable, "-m", "granubench", "run", "study.yaml", "--cores", 1]
        usage = run_process(command, folder, PYTHONDONTWRITEBYTECODE="", **source)  # As in an installation.
        scores = Results(folder / "results" / "mine").scores
    return usage["cpu"], scores[scores.metric == "cpu_seconds"].groupby("method").value.sum()


def five_lines() -> list[Row]:
    """The README's study of one's own table, with one seed."""
    for source in both_sources():
        _study(patients(40, has_classes=False), source, _WARM_UP)
    rows = []
    for target, has_classes in (("two classes", True), ("a quantity", False)):
        table = patients(900, has_classes)
        (ours, fits), (theirs, their_fits) = (_study(table, source) for source in both_sources())
        shares = ", ".join(f"`{name}` {fits[name]:.1f} / {their_fits[name]:.1f}" for name in fits.index)
        work = f"The five-line study on 900 rows, for {target}"
        note = f"One run. Seconds in fits: {shares}."
        rows.append(row(work, RELEASED, ours, theirs, "3×", note, page_note="One run, report included."))
    return rows


def errors(model: str, names: list[str], most_rows: int, seeds: int) -> str:
    """A line for each task. An error is the share of wrong classes, or the RMSE in standard deviations."""
    now, before = map(pd.DataFrame, now_and_released(TUNED_FITS, model, most_rows, seeds, *names))
    lines = []
    for task, ours in now.groupby("task"):
        theirs = before.loc[ours.index]
        cells = [
            f"`{model}`",
            f"{task}, {ours.dataset.nunique()} sets",
            f"{ours.error.mean():.4f} / {theirs.error.mean():.4f}",
            f"{ours.error.mean() / theirs.error.mean() - 1:+.2%}",
            f"{(ours.chosen == theirs.chosen).sum()} of {len(ours)}",
            f"{ours.seconds.sum():.1f} / {theirs.seconds.sum():.1f}",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Tuned baselines' test errors, now and at {RELEASED}.")
    released = ["linear", "knn", "mlp", "svm", "random_forest", "gradient_boosting"]
    parser.add_argument("models", nargs="+", choices=released)
    parser.add_argument("--rows", type=int, default=400, help="train on half of a set, or this many rows")
    parser.add_argument("--classes", type=int, default=8, help="leave out sets with more classes")
    parser.add_argument("--seeds", type=int, default=1)
    given = parser.parse_args()
    names = [
        name
        for name, entry in catalogue().items()
        if not (entry.kind or entry.is_series) and (entry.classes or 0) <= given.classes
    ]
    print(f"Sets: {', '.join(names)}.\n")
    print("| model | task | mean error, ours / theirs | change | same choice | CPU seconds, ours / theirs |")
    print("|---|---|--:|--:|--:|--:|")
    for model in given.models:
        print(errors(model, names, given.rows, given.seeds), flush=True)


if __name__ == "__main__":
    main()
