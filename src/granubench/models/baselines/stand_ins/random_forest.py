"""Random forests. Each input is sorted once, for every tree of every candidate.

The trees grow by scikit-learn's rule from its samples of the rows, but their nodes draw other features.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from granubench.core.compiled import bare_kernel, inline
from granubench.models.baselines.stand_ins.base import StandIn

# `left` is 0 in a leaf, and the right child follows it. `start` and `stop` are its part of the ordered rows.
_NODE = np.dtype([("threshold", "f8"), *((name, "u4") for name in ("feature", "left", "start", "stop"))])


class _Forest(StandIn):
    """A row adds its `amount` to one of the `outputs`: 1 to its class, or its target to the only one.

    The Gini impurity is the squared error of these outputs, so both tasks have one rule.
    """

    follows = frozenset({"max_features", "n_estimators", "random_state"})
    # Every search for a split reads a bit for each row.
    most_rows = 4000

    def _prepared(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> dict[str, Any]:
        columns = np.ascontiguousarray(X.T, np.float32)
        by_rank = columns.argsort(axis=1)
        ranks = by_rank.argsort(axis=1).astype(np.uint32)
        return {"sorted": (columns, by_rank.astype(np.uint32), ranks), "targets": self._targets(y)}

    def _targets(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's output and amount."""
        raise NotImplementedError

    def _fit(self, y: np.ndarray, weights: np.ndarray | None) -> None:
        given, shared, n_rows = self.estimator, self.shared, len(y)
        n_drawn = (
            DecisionTreeRegressor(max_features=given.max_features).fit(shared["X"][:1], [0]).max_features_
        )
        rng = np.random.RandomState(given.random_state)
        chances = None if weights is None else weights / weights.sum()
        self.trees_ = []
        for seed in rng.randint(np.iinfo(np.int32).max, size=given.n_estimators):
            rng.seed(seed)
            counts = np.bincount(rng.choice(n_rows, n_rows, p=chances), minlength=n_rows)
            self.trees_.append(_tree(shared["sorted"], shared["targets"], counts, n_drawn, seed))

    def _means(self, X: np.ndarray) -> np.ndarray:
        """Of shape (rows, outputs)."""
        outputs, amounts = self.shared["targets"]
        X, sums = np.ascontiguousarray(X, np.float32), np.zeros((len(X), outputs.max() + 1))
        for tree in self.trees_:
            _add_tree(*tree, outputs, amounts, X, sums)
        return sums / len(self.trees_)


class Classifier(_Forest):
    def _targets(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return y.astype(np.uint32), np.ones(len(y))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._once(self._means, X).copy()

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


class Regressor(_Forest):
    def _targets(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.zeros(len(y), np.uint32), y.astype(np.float64)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._in_units(self._once(self._means, X)[:, 0])


def _tree(
    inputs: tuple[np.ndarray, ...],
    targets: tuple[np.ndarray, ...],
    counts: np.ndarray,
    n_drawn: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes, the ordered rows and the weights of a tree whose sample has each row `counts` times."""
    order, weights = np.flatnonzero(counts).astype(np.uint32), counts.astype(np.float64)
    nodes, features = np.zeros(2 * len(order), _NODE), np.arange(len(inputs[0]))
    sums, marks = np.zeros((2, targets[0].max() + 1)), np.zeros(len(counts) // 64 + 1, np.uint64)
    _grow(*inputs, *targets, weights, order, nodes, features, sums, marks, int(n_drawn), int(seed))
    return nodes, order, weights


@bare_kernel
def _grow(
    columns: np.ndarray,
    by_rank: np.ndarray,
    ranks: np.ndarray,
    outputs: np.ndarray,
    amounts: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    nodes: np.ndarray,
    features: np.ndarray,
    sums: np.ndarray,
    marks: np.ndarray,
    n_drawn: int,
    seed: int,
) -> None:
    """Split nodes until they are pure. Each draws `n_drawn` features, or more until one varies in it."""
    np.random.seed(seed)  # noqa: NPY002
    nodes[0].stop, n_nodes, whole, left = len(order), 1, sums[0], sums[1]
    for at in range(len(nodes)):
        if at == n_nodes:
            break
        node = nodes[at]
        rows = order[node.start : node.stop]
        weight, is_pure = 0.0, True
        whole.fill(0.0)
        for row in rows:
            weight += weights[row]
            whole[outputs[row]] += weights[row] * amounts[row]
            is_pure &= outputs[row] == outputs[rows[0]] and amounts[row] == amounts[rows[0]]
        if is_pure:  # One row speaks for all.
            node.stop = node.start + 1
            continue
        best = -1.0
        for drawn in range(len(features)):
            if drawn >= n_drawn and best >= 0:
                break
            other = drawn + int(np.random.random() * (len(features) - drawn))  # noqa: NPY002
            feature, features[other] = features[other], features[drawn]
            features[drawn] = feature
            for row in rows:
                marks[ranks[feature, row] >> 6] |= np.uint64(1) << np.uint64(ranks[feature, row] & 63)
            score, threshold = _best_cut(
                marks, by_rank[feature], columns[feature], outputs, amounts, weights, whole, weight, left
            )
            if score > best:
                best, node.feature, node.threshold = score, feature, threshold
        if best < 0:
            continue
        n_left = 0
        for i in range(len(rows)):
            row = rows[i]
            rows[i], rows[n_left] = rows[n_left], row
            n_left += columns[node.feature, row] <= node.threshold
        nodes[n_nodes].start, nodes[n_nodes].stop = node.start, node.start + n_left
        nodes[n_nodes + 1].start, nodes[n_nodes + 1].stop = node.start + n_left, node.stop
        node.left, n_nodes = n_nodes, n_nodes + 2


@inline
def _best_cut(
    marks: np.ndarray,
    by_rank: np.ndarray,
    values: np.ndarray,
    outputs: np.ndarray,
    amounts: np.ndarray,
    weights: np.ndarray,
    whole: np.ndarray,
    weight: float,
    left: np.ndarray,
) -> tuple[float, float]:
    """The best score and threshold of one feature, or a score of -1 if it is constant.

    `marks` has a bit at the rank of each row of the node, so reading them sorts the rows. It is left at zero.
    A cut's score is, over both sides, the sum of the outputs' squared sums divided by the side's weight.
    """
    left_weight = left_squares = right_squares = 0.0
    for output in range(len(whole)):
        left[output] = 0.0
        right_squares += whole[output] * whole[output]
    best, threshold, previous = -1.0, 0.0, np.inf
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            row = by_rank[np.uint64(64 * word) + trailing_zeros(bits)]  # type: ignore[call-arg]
            bits &= bits - np.uint64(1)
            value = np.float64(values[row])
            if value > previous:
                score = left_squares / left_weight + max(right_squares, 0.0) / (weight - left_weight)
                if score > best:
                    best, threshold = score, (previous + value) / 2
            output, amount, previous = outputs[row], weights[row] * amounts[row], value
            left_squares += amount * (amount + 2 * left[output])
            right_squares += amount * (amount - 2 * (whole[output] - left[output]))
            left[output] += amount
            left_weight += weights[row]
    return best, threshold


@bare_kernel
def _add_tree(
    nodes: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    outputs: np.ndarray,
    amounts: np.ndarray,
    X: np.ndarray,
    sums: np.ndarray,
) -> None:
    for i in range(len(X)):
        node = nodes[0]
        while node.left:
            node = nodes[node.left + (X[i, node.feature] > node.threshold)]
        rows, weight = order[node.start : node.stop], 0.0
        for row in rows:
            weight += weights[row]
        for row in rows:
            sums[i, outputs[row]] += amounts[row] * weights[row] / weight


def warm() -> None:
    Regressor(RandomForestRegressor(1), {}).fit(np.eye(2), np.arange(2.0)).predict(np.eye(2))
