"""`python -m benchmarks.readable [DATASET...]` scores `readable` against `linear` and sizes its rules."""

import sys
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from granubench.core.dataset import Dataset
from granubench.core.split import Split, dealt, shuffled_ranks
from granubench.datasets.load import load_catalogued
from granubench.models.method import Method
from granubench.training.predictor import Predictor, train

# The last five of these helped to choose the model's design.
DATASETS = ("auto_mpg", "concrete", "yacht", "airfoil", "energy", "machine_cpu", "diabetes", "wine_quality")
CLASS_DATASETS = ("breast_w", "seeds", "ionosphere", "ecoli")
FOLDS = 10


def cross_validated(method: Method, data: Dataset) -> tuple[np.ndarray, list[Predictor]]:
    """Each fold's RMSE, or its percentage of wrong classes, and its fit."""
    ranks = shuffled_ranks(data.groups, data.labels, np.random.default_rng(0))
    errors, predictors = [], []
    for fold, (fitted, held) in enumerate(dealt(ranks % FOLDS, FOLDS)):
        predictor = train(method, data, Split(0, fold, "", fold, fitted, held))
        misses = predictor.predict(predictor.encoder.transform(data.X[held])) - data.y[held]
        errors.append(100 * np.mean(misses != 0) if data.classes else np.sqrt(np.mean(misses**2)))
        predictors.append(predictor)
    return np.array(errors), predictors


def line(name: str) -> str:
    data, start = load_catalogued(name, Path("data")), time.process_time()
    ours, predictors = cross_validated(Method(model="readable"), data)
    seconds = (time.process_time() - start) / FOLDS
    theirs, _ = cross_validated(Method(model="linear", tuned_by="accuracy" if data.classes else "rmse"), data)
    fits, unit = [predictor.estimator.rules_ for predictor in predictors], "%" * bool(data.classes)
    cells = (
        f"`{name}`",
        f"{ours.mean():#.3g}{unit}",
        f"{theirs.mean():#.3g}{unit}",
        (ours < theirs).sum(),
        max(map(len, fits)),
        max(len(rule["conditions"]) for rules in fits for rule in rules),
        max(1 + len(rule["inputs"]) for rules in fits for rule in rules),
        f"{seconds:.1f}",
    )
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    print("| dataset | `readable` | `linear` | folds won | rules | conditions | terms | CPU s a fit |")
    print("|---" + "|--:" * 7 + "|")
    with threadpool_limits(1):
        for dataset in sys.argv[1:] or DATASETS + CLASS_DATASETS:
            print(line(dataset), flush=True)
