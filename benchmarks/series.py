"""`python -m benchmarks.series FOLDER [PART...]` measures forecasts.

It rewrites the tables of real series in docs/findings.md, and prints those of generated ones too.
FOLDER has tourism_monthly.csv, co2_monthly.csv and airline_passengers.csv.
"""

import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from granubench.core.dataset import Dataset
from granubench.core.split import Split
from granubench.datasets.load import load_catalogued
from granubench.datasets.spec import TableSpec
from granubench.models.method import Method
from granubench.reading.table import read_table
from granubench.tasks.series.dataset import build
from granubench.tasks.series.fitting import SeriesFraming
from granubench.tasks.series.level_choice import level_for
from granubench.tasks.series.paths import scored_predictions
from granubench.training.predictor import train
from tools.blocks import replace_block

LAGS, PATH_STEPS = 13, 24
# The months at the end of each series that are forecast one step ahead.
HELD = {"tourism": 18, "CO₂": 60, "airline": 24}
METHODS = {
    "linear": Method(model="linear", tuned_by="mse"),
    "rbfn+auto": Method(model="rbfn", learner="auto"),
    "rbfn": Method(model="rbfn", learner="jaya_pinv"),
    "hen": Method(model="hen", learner="jaya_pinv"),
    "sofpnn": Method(model="sofpnn", learner="ga"),
    "tsk": Method(model="tsk", learner="hybrid"),
    "persistence": Method(model="persistence"),
    "seasonal_naive": Method(model="seasonal_naive"),
}
GENERATED_SERIES, GENERATED_HELD, GENERATED_SEED = 30, 100, 1000


def as_dataset(columns: dict[str, np.ndarray], **keys: int) -> Dataset:
    return build(read_table(pd.DataFrame(columns)), TableSpec(path="series", target="y", **keys), {})


@cache
def monthly(folder: Path) -> dict[str, list[Dataset]]:
    values = {
        "tourism": [
            rows["value"] for _, rows in pd.read_csv(folder / "tourism_monthly.csv").groupby("series")
        ],
        "CO₂": [pd.read_csv(folder / "co2_monthly.csv")["co2"]],
        "airline": [pd.read_csv(folder / "airline_passengers.csv")["Passengers"]],
    }
    return {
        name: [as_dataset({"y": y.to_numpy(float)}, lags=LAGS, season=12) for y in own]
        for name, own in values.items()
    }


def last_held(dataset: Dataset, held: int, steps: int) -> Split:
    rows = np.arange(len(dataset.y))
    return Split(0, 0, "", 1, rows[:-held], rows[-held:], path_steps=steps)


def forecasts(method: Method, dataset: Dataset, held: int, steps: int = 1) -> np.ndarray:
    split = last_held(dataset, held, steps)
    predictor = train(method, dataset, split, SeriesFraming())
    return scored_predictions(method, dataset, predictor, split.test, steps)


def rmse(dataset: Dataset, predicted: np.ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - dataset.y[-len(predicted) :]) ** 2)))


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def one_step(folder: Path) -> str:
    """Each cell has the default, and in brackets the raw form. Both are relative to the default `linear`."""
    furnace = load_catalogued("gas_furnace", Path("data"), build)
    groups = monthly(folder) | {"furnace": [furnace]}
    held = HELD | {"furnace": len(furnace.y) - furnace.series.train_rows}

    @cache
    def error(name: str, group: str, follow: bool | None) -> float:
        method = METHODS[name].replace(follow_level=follow)
        return gmean([rmse(one, forecasts(method, one, held[group])) for one in groups[group]])

    def cell(name: str, group: str) -> str:
        default, raw = (error(name, group, follow) / error("linear", group, None) for follow in (None, False))
        return f"{default:.2f}" if METHODS[name].family.reads else f"{default:.2f} ({raw:.2f})"

    rows = [[f"`{name}`", *(cell(name, group) for group in groups)] for name in METHODS]
    rows[-1][-1] = ""  # The furnace has no season.
    rows.append(["RMSE of `linear`", *(f"{error('linear', group, None):.3g}" for group in groups)])
    return table(["method", *groups], rows)


def paths(folder: Path) -> str:
    """A path diverges if it leaves the range of its whole series by more than half that range."""
    groups, errors, diverged = monthly(folder), {}, dict.fromkeys(METHODS, 0)
    for name, method in METHODS.items():
        for group, datasets in groups.items():
            found = [(one, forecasts(method, one, PATH_STEPS, PATH_STEPS)) for one in datasets]
            errors[name, group] = np.array([rmse(*pair) for pair in found])
            for one, path in found:
                middle = (one.y.min() + one.y.max()) / 2
                diverged[name] += not (np.abs(path - middle) <= np.ptp(one.y)).all()
    rows = []
    for name in METHODS:
        ratios = [errors[name, group] / errors["seasonal_naive", group] for group in groups]
        cells = [f"{value:.2f}" for value in (*map(gmean, ratios), np.concatenate(ratios).max())]
        rows.append([f"`{name}`", *cells, str(diverged[name])])
    rows.append(
        ["RMSE of `seasonal_naive`", *(f"{gmean(errors['seasonal_naive', g]):.3g}" for g in groups), "", ""]
    )
    return table(["method", *groups, "worst series", "diverged"], rows)


def _pulled(random: np.random.Generator, rows: int, pull: float) -> np.ndarray:
    return lfilter([1], [1, -pull], random.normal(size=rows))


def _plant(random: np.random.Generator, rows: int, pull: float) -> dict[str, np.ndarray]:
    u = _pulled(random, rows, pull)
    return {"u": u, "y": lfilter([0, 1], [1, -0.9], u) + 0.1 * _pulled(random, rows, 0.9)}


KINDS: dict[str, Callable[[np.random.Generator, int], dict[str, np.ndarray]]] = {
    "noise": lambda random, rows: {"y": _pulled(random, rows, 0)},
    "autoregression, 0.8": lambda random, rows: {"y": _pulled(random, rows, 0.8)},
    "plant with a stationary input": lambda random, rows: _plant(random, rows, 0.7),
    "plant with a wandering input": lambda random, rows: _plant(random, rows, 1),
    "random walk": lambda random, rows: {"y": _pulled(random, rows, 1)},
    "trend and noise": lambda random, rows: {"y": 0.1 * np.arange(rows) + _pulled(random, rows, 0)},
}


def generated(folder: Path, steps: int = 1) -> str:
    """How often the level is followed, and the RMSE as a ratio to the same method's on raw values."""
    rows = []
    for kind, make in KINDS.items():
        rows.append([kind])
        for size in (100, 400):
            randoms = (np.random.default_rng([GENERATED_SEED, seed]) for seed in range(GENERATED_SERIES))
            datasets = [as_dataset(make(random, size + GENERATED_HELD), lags=3) for random in randoms]
            followed = [
                one for one in datasets if level_for(one, last_held(one, GENERATED_HELD, steps), None)
            ]
            rows[-1].append(f"{len(followed) / len(datasets):.0%}")
            for method in (METHODS["linear"], METHODS["rbfn"]):
                forms = method, method.replace(follow_level=False)
                errors = [
                    [rmse(one, forecasts(form, one, GENERATED_HELD, steps)) for form in forms]
                    for one in followed
                ]
                rows[-1].append(f"{np.prod([own / raw for own, raw in errors]) ** (1 / len(datasets)):.2f}")
    columns = [name for size in (100, 400) for name in (f"{size} rows: followed", "`linear`", "`rbfn`")]
    return table(["series", *columns], rows)


PARTS = {
    "one_step": one_step,
    "paths": paths,
    "generated": generated,
    "generated_paths": partial(generated, steps=PATH_STEPS),
}

if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[2:] or PARTS:
            print(text := PARTS[part](Path(sys.argv[1])), end="\n\n", flush=True)
            if part in ("one_step", "paths"):
                replace_block(Path(__file__).parents[1] / "docs" / "findings.md", part, text)
