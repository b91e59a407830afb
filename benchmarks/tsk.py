"""`measure` times Jang's ANFIS against anfis-toolbox: the same 16 rules, first premises and 500 epochs.

`python -m benchmarks.tsk FOLDER` prints the speed and the error of free runs. FOLDER has tanks_train.csv.
"""

import json
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.made_plants import KINDS, excitation, response
from benchmarks.released import against_released, both_fits
from benchmarks.series import as_dataset, forecasts, rmse
from benchmarks.timing import Row, cpu_seconds, row
from granubench.core.split import Split
from granubench.datasets.load import load_catalogued
from granubench.models.method import Method
from granubench.models.tsk.spec import PRESETS
from granubench.models.tsk.warm import warm
from granubench.tasks.series.dataset import build
from granubench.tasks.series.fitting import SeriesFraming
from granubench.tasks.series.forecast import continued
from granubench.tasks.series.paths import scored_predictions
from granubench.training.predictor import train

N_ROWS = 500
SIMULATION, HYBRID = (
    Method(model="tsk", learner=one, follow_level=False) for one in ("simulation", "hybrid")
)
# No default was chosen on a plant with one of these seeds.
SEEDS, NOISES = (1001, 1002), (0.02, 0.1, 0.3)
TRAINING_STEPS, LONG_RUN = 1500, 20_000


def measure(peers_python: Path) -> list[Row]:
    data, epochs = load_catalogued("mackey_glass", Path("data"), build), PRESETS["anfis"].epochs
    X, y = data.X[:N_ROWS], data.y[:N_ROWS]
    fits = both_fits("TSKRegressor", {"preset": "anfis"}, X, y, 9)
    work = f"tsk, preset anfis, {epochs} epochs on {N_ROWS} rows of mackey_glass"
    with tempfile.TemporaryDirectory() as folder:
        np.savez(problem := Path(folder) / "problem.npz", X=X, y=y)
        script = Path(__file__).parent / "peers" / "anfis.py"
        theirs = json.loads(subprocess.check_output([peers_python, script, problem, str(epochs)]))
    return [
        row(
            work,
            "anfis-toolbox",
            median(fits[0]["times"]),
            theirs["seconds"],
            "≥ 100×",
            "The loss is the training mean squared error. The peer's step has a fixed learning rate.",
            ours_loss=fits[0]["error"],
            peer_loss=theirs["loss"],
        ),
        against_released(work, fits, "≤ 1.15×"),
    ]


def noise_multiples(kind: str, noise: float, seed: int) -> list[float]:
    """The RMSE of each learner's free run on new inputs, over that of the plant itself."""
    rng = np.random.default_rng(seed)
    exact = response(kind, u := excitation(2 * TRAINING_STEPS, rng), seed)
    dataset = as_dataset({"u": u, "y": exact + noise * exact.std() * rng.normal(size=len(u))}, lags=3)
    runs = (forecasts(method, dataset, TRAINING_STEPS, TRAINING_STEPS) for method in (SIMULATION, HYBRID))
    return [rmse(dataset, run) / rmse(dataset, exact[-TRAINING_STEPS:]) for run in runs]


def generated_plants() -> str:
    lines = ["| plant | " + " | ".join(f"noise of {noise:.0%}" for noise in NOISES) + " |"]
    lines.append("|---" + "|--:" * len(NOISES) + "|")
    for kind in KINDS:
        worst = (np.max([noise_multiples(kind, noise, seed) for seed in SEEDS], axis=0) for noise in NOISES)
        lines.append(
            f"| {kind} | " + " | ".join(f"{ours:.2f} ({theirs:.2f})" for ours, theirs in worst) + " |"
        )
    return "\n".join(lines)


def free_run_seconds(folder: Path) -> str:
    warm()
    tanks = pd.read_csv(folder / "tanks_train.csv")
    dataset = as_dataset(dict(tanks), lags=5)
    rows = np.arange(len(dataset.y))
    split = Split(0, 0, "", 1, rows, rows)
    predictor = train(SIMULATION, dataset, split, SeriesFraming())
    inputs = pd.DataFrame({"u": np.resize(tanks["u"], LONG_RUN)})
    long = as_dataset({name: np.resize(tanks[name], LONG_RUN + 5) for name in tanks}, lags=5)
    stepping = replace(predictor, estimator=SimpleNamespace(predict=predictor.estimator.predict))
    works = {
        "A fit on the cascaded tanks: 1,024 rows, 5 lags": lambda: train(
            SIMULATION, dataset, split, SeriesFraming()
        ),
        f"{LONG_RUN:,} steps of that model, scored in a study": lambda: scored_predictions(
            SIMULATION, long, predictor, np.arange(LONG_RUN), LONG_RUN
        ),
        "The same path from a table of inputs, as in `predict --steps`": lambda: continued(
            predictor, dataset.recipe, LONG_RUN, inputs
        ),
        "The same by one call of `predict` for each step, as other families run": lambda: continued(
            stepping, dataset.recipe, LONG_RUN, inputs
        ),
    }
    lines = (f"| {name} | {cpu_seconds(work, 3):#.2g} |" for name, work in works.items())
    return "\n".join(["| work | CPU seconds |", "|---|--:|", *lines])


if __name__ == "__main__":
    with threadpool_limits(1):
        print(free_run_seconds(Path(sys.argv[1])), generated_plants(), sep="\n\n")
