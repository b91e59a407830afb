"""Measures the modelling of plants, and rewrites the table of real plants in docs/findings.md.

`python -m benchmarks.plants coverage` checks intervals along the paths of generated plants.
`python -m benchmarks.plants records FOLDER PEERS_PYTHON` runs the command line on the files of `PLANTS`,
which have the columns u and y, with SysIdentPy beside it.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.made_plants import KINDS, excitation, response
from benchmarks.series import as_dataset, table
from granubench import load
from granubench.deploy.contract import About, Choice
from granubench.models.method import Method
from granubench.tasks.series.protocols import FREE_RUN
from granubench.tasks.series.saved_model import NumberSeriesModel
from tools.blocks import replace_block

SIMULATORS = {
    "tsk+simulation": Method(model="tsk", learner="simulation"),
    "linear": Method(model="linear", tuned_by="mse"),
}
SEEDS, ROWS, NEW_ROWS, LAGS, NOISE = range(2000, 2002), 1000, 2000, 3, 0.1


class Plant(NamedTuple):
    """`known` are the first outputs of a test record that a run is given. `per_volt` gives the `unit`."""

    train: str
    tests: dict[str, str]
    lags: int
    has_present_input: bool
    known: int
    unit: str
    per_volt: float


PLANTS = (
    Plant("tanks_train.csv", {"Cascaded tanks": "tanks_test.csv"}, 5, False, 5, "V", 1),
    Plant(
        "silverbox_train.csv",
        {"Silverbox, multisine": "silverbox_multisine.csv", "Silverbox, arrow": "silverbox_arrow.csv"},
        lags=3,
        has_present_input=True,
        known=50,
        unit="mV",
        per_volt=1000,
    ),
)


def covered(truth: pd.Series, path: pd.DataFrame) -> float:
    return float(truth.reset_index(drop=True).between(path.lower_y, path.upper_y).mean())


def coverage_of(method: Method, kind: str, seed: int) -> float:
    """The readings have noise of a share `NOISE` of the output's spread."""
    rng = np.random.default_rng(seed)
    u = excitation(ROWS + NEW_ROWS, rng)
    y = response(kind, u, seed)
    y += NOISE * y.std() * rng.normal(size=len(y))
    dataset = as_dataset({"u": u[:ROWS], "y": y[:ROWS]}, lags=LAGS)
    model = NumberSeriesModel.fit(Choice(method, dataset, seed, About(method=kind), path_steps=FREE_RUN))
    return covered(pd.Series(y[ROWS:]), model.forecast(NEW_ROWS, pd.DataFrame({"u": u[ROWS:]})))


def coverage() -> str:
    def cell(method: Method, kind: str) -> str:
        shares = 100 * np.array([coverage_of(method, kind, seed) for seed in SEEDS])
        return ", ".join(f"{share:.0f}" for share in shares)

    rows = [[kind, *(cell(method, kind) for method in SIMULATORS.values())] for kind in KINDS]
    return table(["plant", *(f"`{name}`" for name in SIMULATORS)], rows)


def measured(plant: Plant, data: Path, peers_python: str, work: Path) -> Iterator[list[str]]:
    """The study, the choice of a method and the fit see the training record alone."""

    def granubench(*arguments: str) -> None:
        subprocess.run([sys.executable, "-m", "granubench", *arguments], cwd=work, check=True)

    lags = {"y": plant.lags, "u": list(range(not plant.has_present_input, plant.lags + 1))}
    study = {
        "name": "plant",
        "datasets": {"plant": {"path": str(data / plant.train), "target": "y", "lags": lags}},
        "experiments": {"free_run": {"datasets": ["plant"], "protocol": "simulation"}},
    }
    (work / "study.yaml").write_text(json.dumps(study))
    granubench("run", "study.yaml")
    granubench("fit", "study.yaml", "--dataset", "plant", "--out", "plant.model")
    settings = map(str, (plant.lags, int(plant.has_present_input), plant.known))
    files = (data / name for name in (plant.train, *plant.tests.values()))
    script = Path(__file__).parent / "peers" / "narx.py"
    peer = json.loads(subprocess.check_output([peers_python, script, *settings, *files]))
    for (name, file), theirs in zip(plant.tests.items(), peer["errors"], strict=True):
        record = pd.read_csv(data / file)
        record.assign(y=record.y[: plant.known]).to_csv(work / "inputs.csv", index=False)
        truth = record.y[plant.known :]
        granubench("predict", "plant.model", "inputs.csv", "--steps", str(len(truth)), "--out", file)
        path = pd.read_csv(work / file)
        ours = np.sqrt(np.mean((path.predicted_y - truth.to_numpy()) ** 2))
        errors = (f"{plant.per_volt * error:.3f} {plant.unit}" for error in (ours, theirs))
        yield [name, f"`{load(work / 'plant.model').about.method}`", *errors, f"{covered(truth, path):.0%}"]


def records(folder: str, peers_python: str) -> str:
    rows: list[list[str]] = []
    for plant in PLANTS:
        with tempfile.TemporaryDirectory() as work:
            rows += measured(plant, Path(folder).resolve(), peers_python, Path(work))
    return table(
        ["test record", "the study's choice", "its RMSE", "SysIdentPy", "inside the 90% interval"], rows
    )


if __name__ == "__main__":
    part, *arguments = sys.argv[1:]
    with threadpool_limits(1):
        print(text := coverage() if part == "coverage" else records(*arguments))
    if part == "records":
        replace_block(Path(__file__).parents[1] / "docs" / "findings.md", part, text)
