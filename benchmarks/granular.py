"""RBFN and HEN against EvoRBF, against mealpy with a NumPy loss, and against themselves on larger tasks."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from benchmarks.released import against_released, both_fits
from benchmarks.timing import Row, cpu_seconds, row, run_process
from granubench import HENClassifier, RBFNClassifier
from granubench.datasets.load import load_catalogued
from granubench.models.granular.objective import NetworkObjective
from granubench.models.granular.warm import warm
from granubench.optimizers.driver import minimize
from granubench.optimizers.jaya import Jaya

BUDGET = 30_000
MODELS = {"rbfn": RBFNClassifier, "hen": HENClassifier}
# The method, the dataset, the peer, the evaluations on which the peer is timed, and the target.
CONTESTS = [
    ("rbfn+jaya_pinv", "iris", "evorbf", 3000, "≥ 100×"),
    ("rbfn+jaya_pinv", "waveform", "evorbf", 500, "≥ 600×"),
    ("hen+jaya_pinv", "waveform", "mealpy", 1000, "≥ 200×"),
    ("hen+jaya", "waveform", "mealpy", 1000, "≥ 200×"),
    ("hen+jaya_full", "waveform", "mealpy", 1000, "≥ 8×"),
    ("rbfn+jaya_full", "waveform", "mealpy", 3000, "≥ 2×"),
    ("rbfn+jaya_pinv", "letter", "evorbf", 50, "≥ 100×, under 2 GB"),
]
FIT = """
from benchmarks.granular import MODELS, rows_of
MODELS[{model!r}](random_state=0).fit(*rows_of({dataset!r}, {n_rows}))
"""


def measure(peers_python: Path) -> list[Row]:
    warm()
    return [*(one for contest in CONTESTS for one in _contest(peers_python, *contest)), *_more_rows()]


def rows_of(name: str, n_rows: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """A dataset, or as many rows as are asked for, drawn from it with a little noise."""
    data = load_catalogued(name, Path("data"))
    if n_rows is None:
        return data.X, data.y
    rng = np.random.default_rng(0)
    drawn = rng.integers(len(data.y), size=n_rows)
    return data.X[drawn] + rng.normal(0, 0.1, (n_rows, data.X.shape[1])), data.y[drawn]


def _contest(
    peers_python: Path, method: str, dataset: str, peer: str, evaluations: int, target: str
) -> list[Row]:
    model, learner = method.split("+")
    X, y = rows_of(dataset)
    is_long = learner == "jaya_full" or dataset == "letter"
    fits = both_fits(MODELS[model].__name__, {"learner": learner}, X, y, 3 if is_long else 9)
    ours, granules = median(fits[0]["times"]), MODELS[model](random_state=0).granulate(X, y)
    with tempfile.TemporaryDirectory() as folder:
        problem = Path(folder) / "problem.npz"
        np.savez(problem, X=_scaled(X), y=y, **granules)
        script = Path(__file__).parent / "peers" / "networks.py"
        command = [peers_python, script, problem, "evorbf" if peer == "evorbf" else method, str(evaluations)]
        theirs = json.loads(
            subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1]
        )
    early = np.interp(evaluations, *fits[0]["curve"])
    note = f"Peer timed once on {evaluations:,} evaluations and scaled; our loss by then was {early:.3f}."
    if dataset == "letter":
        note += f" Peak memory {_peak_mb(model, dataset, None):,.0f} MB."
    against = "EvoRBF" if peer == "evorbf" else "mealpy + NumPy"
    work = f"`{method}` on {dataset}, {len(granules['centers'])} units"
    losses = {"ours_loss": fits[0]["loss"], "peer_loss": theirs["loss"]}
    return [
        row(work, against, ours, theirs["seconds"], target, note, **losses),
        against_released(work, fits, "≤ 1.15×"),
    ]


def _scaled(X: np.ndarray) -> np.ndarray:
    return 1 + (X - X.min(axis=0)) / np.ptp(X, axis=0)


def _peak_mb(model: str, dataset: str, n_rows: int | None) -> float:
    return run_process([sys.executable, "-c", FIT.format(model=model, dataset=dataset, n_rows=n_rows)])["mb"]


def _set_up_and_search(n_rows: int) -> tuple[float, float]:
    X, y = rows_of("waveform", n_rows)
    layer = HENClassifier(learner="pinv", random_state=0).fit(X, y).hidden_layer()
    arguments: Any = (layer, _scaled(X), np.eye(3)[y], 1e-6, ["widths"], BUDGET)
    objective, rng = NetworkObjective(*arguments), np.random.default_rng(0)
    search = cpu_seconds(lambda: minimize(Jaya(9, rng), objective, 9, BUDGET), 9)
    return cpu_seconds(lambda: NetworkObjective(*arguments), 3), search


def _more_rows() -> list[Row]:
    small, large = _set_up_and_search(5000), _set_up_and_search(50_000)
    peak = _peak_mb("hen", "waveform", 50_000)
    return [
        row("HEN's search at 50,000 rows", "at 5,000", large[1], small[1], "≤ 1.2×"),
        row(
            "Its set-up at 50,000 rows",
            "at 5,000",
            large[0],
            small[0],
            "≤ 11×",
            f"A whole fit peaks at {peak:,.0f} MB.",
        ),
    ]
