"""IG_gSOFPNN's whole design on the gas furnace, against one `numpy.linalg.lstsq` node fit per candidate."""

import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.datasets import make_friedman1
from threadpoolctl import threadpool_limits

from granubench import SOFPNNRegressor
from granubench.datasets.load import load_catalogued
from granubench.models.sofpnn.layer import Bank
from granubench.models.sofpnn.network import polynomial_terms
from granubench.models.sofpnn.search import NodeObjective
from granubench.models.sofpnn.warm import warm
from granubench.tasks.series.dataset import build

TRAIN_ROWS = 148
SAMPLE = 1500
REPEATS = 3
FEW_ROWS = 1000


def measure() -> list[dict]:
    with threadpool_limits(1):
        compile_seconds = _seconds(warm)
        furnace = load_catalogued("gas_furnace", Path("data"), build)
        rows = [
            _against_lstsq(furnace.X, furnace.y, 2, "≥ 30×"),
            _against_lstsq(furnace.X, furnace.y, 3, "≥ 10×"),
        ]
        rows.append(_ten_times_the_rows())
    return [row | {"compile_seconds": compile_seconds} for row in rows]


def _seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _median_seconds(work: Callable[[], Any]) -> float:
    return median(_seconds(work) for _ in range(REPEATS))


def _design(X: np.ndarray, y: np.ndarray, n_train: int, max_inputs: int) -> SOFPNNRegressor:
    model = SOFPNNRegressor(preset="paper", max_inputs=max_inputs, random_state=0)
    return model.fit(X[:n_train], y[:n_train], validation=(X[n_train:], y[n_train:]))


def _against_lstsq(X: np.ndarray, y: np.ndarray, max_inputs: int, target: str) -> dict:
    candidates: list[tuple[Bank, np.ndarray]] = []
    score = NodeObjective.__call__

    def recording(objective: NodeObjective, proposals: np.ndarray) -> np.ndarray:
        candidates.extend((objective.layer.banks[0], node) for node in objective.decode(proposals))
        return score(objective, proposals)

    with patch.object(NodeObjective, "__call__", recording):
        model = _design(X, y, TRAIN_ROWS, max_inputs)
    sample = [candidates[i] for i in np.random.default_rng(0).choice(len(candidates), SAMPLE, replace=False)]
    ours = _median_seconds(lambda: _design(X, y, TRAIN_ROWS, max_inputs))
    peer = _median_seconds(lambda: [_lstsq_error(*node) for node in sample]) * len(candidates) / SAMPLE
    # The comparison of losses is on the node that our search chose.
    best = min(
        {(id(bank), node.tobytes()): (bank, node) for bank, node in candidates}.values(),
        key=lambda candidate: candidate[0].squared_errors(candidate[1][None])[0],
    )
    return {
        "work": f"IG_gSOFPNN, the paper's design, Max {max_inputs}, whole fit",
        "against": "one lstsq node fit per candidate",
        "ours_seconds": ours,
        "peer_seconds": peer,
        "ratio": peer / ours,
        "target": target,
        "ours_loss": model.loss_,
        "peer_loss": _lstsq_error(*best),
        "note": f"{len(candidates):,} candidates, {model.details_['distinct_nodes'].sum():,} distinct. "
        f"The baseline was timed on a random {SAMPLE:,} of the same candidates and scaled, with memberships "
        "precomputed and no search. Its loss is for the node that our search chose, fitted with no ridge.",
    }


def _lstsq_error(bank: Bank, structure: np.ndarray) -> float:
    """Build one node's design matrix in NumPy, fit it and score it."""
    partitions, n_signals = structure[2:][structure[2:] >= 0], len(bank.mean)
    table = bank.table[:, : bank.problem.targets.shape[1]]
    signals, target, all_grades = table[:n_signals], table[n_signals], table[n_signals + 1 :]
    grades = [all_grades[3 * partition :][: bank.designer.n_functions[partition]] for partition in partitions]
    firing = grades[0]
    for of_input in grades[1:]:
        firing = (firing[:, None] * of_input).reshape(-1, firing.shape[1])
    variables = signals if structure[1] else signals[partitions // 2]
    factors = np.vstack([np.ones(variables.shape[1]), variables])
    left, right = polynomial_terms(int(structure[0]), len(variables)).T
    design = (firing[:, None] * (factors[left] * factors[right])).reshape(-1, firing.shape[1]).T
    n = bank.problem.n_fit
    coefficients = np.linalg.lstsq(design[:n], target[:n])[0]
    return float(np.mean((design[n:] @ coefficients - target[n:]) ** 2)) * bank.target_scale**2


def _ten_times_the_rows() -> dict:
    X, y = make_friedman1(10 * FEW_ROWS, n_features=6, noise=1, random_state=0)
    models = {}
    seconds: dict[int, list[float]] = {FEW_ROWS: [], len(X): []}
    # The two sizes take turns, so that a busy moment of the machine slows both.
    for _, n in product(range(REPEATS), seconds):
        start = time.process_time()
        models[n] = _design(X[:n], y[:n], n // 2, 2)
        seconds[n].append(time.process_time() - start)
    (few, many), (peer, ours) = models.values(), map(median, seconds.values())
    return {
        "work": f"IG_gSOFPNN, the paper's design, Max 2, on {len(X):,} generated rows",
        "against": f"the same on {FEW_ROWS:,} rows",
        "ours_seconds": ours,
        "peer_seconds": peer,
        "ratio": ours / peer,
        "target": "≤ 10× the time",
        "ours_loss": many.loss_,
        "peer_loss": few.loss_,
        "note": "The ratio is of the larger fit's time to the smaller's. Distinct nodes fitted: "
        f"{many.details_['distinct_nodes'].sum():,} and {few.details_['distinct_nodes'].sum():,}.",
    }


if __name__ == "__main__":
    for row in measure():
        print("\n".join(f"{key:16} {value}" for key, value in row.items()), end="\n\n")
