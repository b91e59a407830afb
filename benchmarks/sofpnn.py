"""The paper's design against one `numpy.linalg.lstsq` node fit per candidate, and the defaults on classes."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

from benchmarks.released import against_released, both_fits
from benchmarks.timing import Row, cpu_seconds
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


def measure() -> list[Row]:
    with threadpool_limits(1):
        warm()
        furnace = load_catalogued("gas_furnace", Path("data"), build)
        return [
            _against_lstsq(furnace.X, furnace.y, 2, "≥ 30×"),
            _against_lstsq(furnace.X, furnace.y, 3, "≥ 10×"),
            _four_classes(500, 3, ""),
            _four_classes(20_000, 1, "≥ 2×"),
        ]


def _design(X: np.ndarray, y: np.ndarray, n_train: int, max_inputs: int) -> SOFPNNRegressor:
    model = SOFPNNRegressor(preset="paper", max_inputs=max_inputs, random_state=0)
    return model.fit(X[:n_train], y[:n_train], validation=(X[n_train:], y[n_train:]))


def _against_lstsq(X: np.ndarray, y: np.ndarray, max_inputs: int, target: str) -> Row:
    candidates: list[tuple[Bank, np.ndarray]] = []
    score = NodeObjective.__call__

    def recording(objective: NodeObjective, proposals: np.ndarray) -> np.ndarray:
        candidates.extend((objective.layer.banks[0], node) for node in objective.decode(proposals))
        return score(objective, proposals)

    with patch.object(NodeObjective, "__call__", recording):
        model = _design(X, y, TRAIN_ROWS, max_inputs)
    sample = [candidates[i] for i in np.random.default_rng(0).choice(len(candidates), SAMPLE, replace=False)]
    ours = cpu_seconds(lambda: _design(X, y, TRAIN_ROWS, max_inputs), REPEATS)
    peer = cpu_seconds(lambda: [_lstsq_error(*node) for node in sample], REPEATS) * len(candidates) / SAMPLE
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


def _four_classes(n_rows: int, repeats: int, target: str) -> Row:
    X, y = make_classification(n_rows, 20, n_informative=10, n_classes=4, random_state=1)
    fits = both_fits("SOFPNNClassifier", {}, X, y, repeats)
    note = f"Generated rows of 20 features, {'one run' if repeats == 1 else f'the quickest of {repeats}'}."
    work = f"`sofpnn` with its defaults on {n_rows:,} rows of 4 classes"
    return against_released(work, fits, target, note=note, page_note=note)
