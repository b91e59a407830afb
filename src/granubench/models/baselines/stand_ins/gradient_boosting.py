"""Histogram gradient boosting. One sequence of trees serves every number of rounds.

The bins and the loss are scikit-learn's. So is the rule by which a tree grows, but it is compiled here: on
the few rows of an inner fold, the library's time goes to Python objects and to bins that hold no row.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.extending import register_jitable
from sklearn.base import clone

from granubench.core.compiled import bare_kernel, inline
from granubench.models.baselines.stand_ins.base import StandIn

# `left` counts from the tree's root, and is 0 in a leaf. The right child follows the left.
_NODE = np.dtype([("value", "f8"), ("feature", "u4"), ("bin", "u2"), ("left", "u2")], align=True)
# Sums over the rows in one bin. Its `place` is 256 × the feature + the bin.
_BIN = np.dtype([("gradient", "f8"), ("hessian", "f8"), ("count", "u4"), ("place", "u4")], align=True)
# A node as it grows: its part of the ordered rows, its histogram, its sums, and its best split.
_GROWING = np.dtype(
    [(name, "i8") for name in ("start", "stop", "histogram", "n_bins", "place")]
    + [(name, "f8") for name in ("gradient", "hessian", "gain", "left_gradient", "left_hessian")]
)
_LEAST_HESSIAN = 1e-3
_MOST_LEAVES = 1024
# Of the trees that a fold keeps for later candidates.
_MOST_BYTES = 30_000_000


@dataclass
class _Trees:
    """In the order of rounds, and of classes within a round. `raw` is their sum on the training rows."""

    nodes: np.ndarray
    sizes: list[int]
    raw: np.ndarray


class _Boosting(StandIn):
    follows = frozenset(
        {"max_iter", "max_leaf_nodes", "min_samples_leaf", "learning_rate", "l2_regularization"}
        | {"early_stopping", "random_state"}
    )

    @classmethod
    def suits(cls, estimator: Any, n_rows: int) -> bool:
        is_small = (estimator.max_leaf_nodes or np.inf) <= _MOST_LEAVES
        return is_small and estimator.early_stopping is False and super().suits(estimator, n_rows)

    def _prepared(self, X: np.ndarray, y: np.ndarray, weights: np.ndarray | None) -> dict[str, Any]:
        """scikit-learn has no public way to its bins and its loss, so one round is fitted."""
        first = clone(self.estimator).set_params(max_iter=1, max_leaf_nodes=2).fit(X, y, weights)
        return {"first": first, "binned": _binned(first, X), "kept": {}}

    def _fit(self, y: np.ndarray, weights: np.ndarray | None) -> None:
        given, shared = self.estimator, self.shared
        first, kept = shared["first"], shared["kept"]
        rule = _rule(given, len(y))
        trees = kept.pop(rule, None) or _Trees(np.empty(0, _NODE), [], _start(first, len(y)))
        n_trees = given.max_iter * first.n_trees_per_iteration_
        if len(trees.sizes) < n_trees:
            _boost(trees, n_trees, first._loss, shared["binned"], y.astype(np.float64), weights, rule)
        kept[rule] = trees
        while sum(one.nodes.nbytes for one in kept.values()) > _MOST_BYTES:
            del kept[next(iter(kept))]
        self.nodes_, self.sizes_ = trees.nodes, np.array(trees.sizes[:n_trees])

    def _raw(self, X: np.ndarray) -> np.ndarray:
        """Of shape (rows, trees in a round)."""
        raw = _start(self.shared["first"], len(X))
        _add_trees(self.nodes_, self.sizes_, _binned(self.shared["first"], X), raw)
        return raw.T


class Regressor(_Boosting):
    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._in_units(self._once(self._raw, X)[:, 0])


class Classifier(_Boosting):
    def decision_function(self, X: np.ndarray) -> np.ndarray:
        raw = self._once(self._raw, X).copy()
        return raw[:, 0] if raw.shape[1] == 1 else raw

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.shared["first"]._loss.predict_proba(self.decision_function(X))

    def predict(self, X: np.ndarray) -> np.ndarray:
        logits = self.decision_function(X)
        return logits.argmax(axis=1) if logits.ndim == 2 else (logits > 0).astype(int)


def _rule(given: Any, n_rows: int) -> tuple[int, int, float, float]:
    """What decides the trees. All limits on the leaves that the rows cannot reach give the same ones."""
    least_rows = int(given.min_samples_leaf)
    sizes = min(int(given.max_leaf_nodes), max(n_rows // least_rows, 2)), least_rows
    return *sizes, float(given.l2_regularization), float(given.learning_rate)


def _binned(first: Any, X: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(first._bin_mapper.transform(X))


def _start(first: Any, n_rows: int) -> np.ndarray:
    """The sums before any tree, of shape (trees in a round, rows)."""
    return np.repeat(first._baseline_prediction.T, n_rows, axis=1)


def _boost(
    trees: _Trees,
    n_trees: int,
    loss: Any,
    binned: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray | None,
    rule: tuple[int, int, float, float],
) -> None:
    """Add rounds until there are so many trees."""
    raw, grown = trees.raw, [trees.nodes.tobytes()]
    gradients, hessians = np.empty((2, *raw.shape), np.float32)
    nodes, *workspace = _workspace(binned, rule[0])
    while len(trees.sizes) < n_trees:
        loss.gradient_hessian(y, raw.T, weights, gradients.T, hessians.T)
        for k in range(len(raw)):
            size = _grow(binned, gradients[k], hessians[k], raw[k], nodes, *workspace, *rule)
            trees.sizes.append(size)
            grown.append(nodes[:size].tobytes())
    trees.nodes = np.frombuffer(b"".join(grown), _NODE)


def _workspace(binned: np.ndarray, n_leaves: int) -> list[np.ndarray]:
    """The arrays of `_grow`, from `nodes` to `order`."""
    n_rows, n_features = binned.shape
    places = np.unique(binned + 256 * np.arange(n_features))
    # One entry is spare, as a loop writes an entry before it knows whether to keep it.
    histograms = np.empty((n_leaves, len(places) + 1), _BIN)
    nodes, growing = np.zeros(2 * n_leaves, _NODE), np.zeros(2 * n_leaves, _GROWING)
    return [nodes, growing, places, histograms, np.zeros(256 * n_features, _BIN), np.empty(n_rows, np.uint32)]


@bare_kernel
def _grow(
    binned: np.ndarray,
    gradients: np.ndarray,
    hessians: np.ndarray,
    raw: np.ndarray,
    nodes: np.ndarray,
    growing: np.ndarray,
    places: np.ndarray,
    histograms: np.ndarray,
    sums: np.ndarray,
    order: np.ndarray,
    most_leaves: int,
    least_rows: int,
    l2: float,
    learning_rate: float,
) -> int:
    """Grow a tree in `nodes`, best leaf first, and add it to `raw`. It returns the number of nodes.

    A histogram lists only the bins that hold a row of its node. `sums` has every bin, and is left at zero.
    """
    for row in range(len(order)):
        order[row] = row
    root = growing[0]
    root.start, root.stop, root.histogram, root.n_bins = 0, len(order), 0, len(places)
    root.gradient = root.hessian = 0.0
    _add_rows(binned, gradients, hessians, order, sums)
    for i in range(len(places)):
        own, total = histograms[0, i], sums[places[i]]
        own.gradient, own.hessian, own.count, own.place = (
            total.gradient,
            total.hessian,
            total.count,
            places[i],
        )
        total.gradient, total.hessian, total.count = 0.0, 0.0, 0
        if own.place < 256:
            root.gradient += own.gradient
            root.hessian += own.hessian
    nodes[0].value, nodes[0].left = 0.0, 0
    n_nodes, n_searched = 1, 0
    for n_leaves in range(1, most_leaves):
        for i in range(n_searched, n_nodes):
            _find_split(growing[i], histograms[growing[i].histogram], nodes[i].value, least_rows, l2)
        best, n_searched = 0, n_nodes
        for i in range(n_nodes):
            best = i if growing[i].gain > growing[best].gain else best
        parent, node, left, right = growing[best], nodes[best], growing[n_nodes], growing[n_nodes + 1]
        if parent.gain <= 0:
            break
        parent.gain, node.feature, node.bin, node.left = 0.0, parent.place >> 8, parent.place & 255, n_nodes
        middle = parent.start + _partition(order[parent.start : parent.stop], binned, node.feature, node.bin)
        left.start, left.stop, right.start, right.stop = parent.start, middle, middle, parent.stop
        left.gradient, right.gradient = parent.left_gradient, parent.gradient - parent.left_gradient
        left.hessian, right.hessian = parent.left_hessian, parent.hessian - parent.left_hessian
        for i in range(n_nodes, n_nodes + 2):
            nodes[i].value, nodes[i].left = _value(growing[i].gradient, growing[i].hessian, l2), 0
        n_nodes += 2
        is_left_smaller = middle - parent.start < parent.stop - middle
        small, large = (left, right) if is_left_smaller else (right, left)
        small.histogram, large.histogram = n_leaves, parent.histogram
        if n_leaves + 1 < most_leaves and large.stop - large.start >= 2 * least_rows:
            _add_rows(binned, gradients, hessians, order[small.start : small.stop], sums)
            whole = histograms[parent.histogram, : parent.n_bins]
            small.n_bins, large.n_bins = _divide(whole, sums, histograms[n_leaves])
    for i in range(n_nodes):
        if nodes[i].left == 0:
            nodes[i].value *= learning_rate
            for row in order[growing[i].start : growing[i].stop]:
                raw[row] += nodes[i].value
    return n_nodes


@inline
def _add_rows(
    binned: np.ndarray, gradients: np.ndarray, hessians: np.ndarray, rows: np.ndarray, sums: np.ndarray
) -> None:
    for row in rows:
        gradient, hessian = gradients[row], hessians[row]
        for feature in range(binned.shape[1]):
            total = sums[np.uint32(256 * feature + binned[row, feature])]
            total.gradient += gradient
            total.hessian += hessian
            total.count += 1


@inline
def _partition(rows: np.ndarray, binned: np.ndarray, feature: int, last_bin: int) -> int:
    """Put the rows that go left first, and count them."""
    n_left = 0
    for i in range(len(rows)):
        row = rows[i]
        rows[i], rows[n_left] = rows[n_left], row
        n_left += binned[row, feature] <= last_bin
    return n_left


@inline
def _divide(whole: np.ndarray, sums: np.ndarray, part: np.ndarray) -> tuple[int, int]:
    """Move `sums` into the histogram `part`, and leave the rest in `whole`. It returns their lengths."""
    n_part = n_rest = 0
    for i in range(len(whole)):
        own, taken, rest = whole[i], part[np.uint32(n_part)], whole[np.uint32(n_rest)]
        place, total = own.place, sums[own.place]
        gradient, hessian, count = total.gradient, total.hessian, total.count
        total.gradient, total.hessian, total.count = 0.0, 0.0, 0
        taken.gradient, taken.hessian, taken.count, taken.place = gradient, hessian, count, place
        rest.gradient, rest.hessian = own.gradient - gradient, own.hessian - hessian
        rest.count, rest.place = own.count - count, place
        n_part += count > 0
        n_rest += rest.count > 0
    return n_part, n_rest


@inline
def _find_split(node: Any, histogram: np.ndarray, value: float, least_rows: int, l2: float) -> None:
    """Give the node its best split, the first in a tie. Its gain is 0 if it has none."""
    n_rows, node.gain = node.stop - node.start, 0.0
    if n_rows < 2 * least_rows:
        return
    all_gradient, all_hessian, loss = node.gradient, node.hessian, node.gradient * value
    gradient, hessian, count, best = 0.0, 0.0, 0, 0.0
    for i in range(node.n_bins):
        own = histogram[i]
        gradient += own.gradient
        hessian += own.hessian
        count += own.count
        if count == n_rows:  # This feature's last bin.
            gradient, hessian, count = 0.0, 0.0, 0
        elif least_rows <= count <= n_rows - least_rows:
            gain = _gain(loss, gradient, hessian, all_gradient - gradient, all_hessian - hessian, l2)
            if gain > best and min(hessian, all_hessian - hessian) >= _LEAST_HESSIAN:
                best, node.place, node.left_gradient, node.left_hessian = gain, own.place, gradient, hessian
    node.gain = best


# Splits often tie but for rounding, so these two round exactly as scikit-learn does.
_exact = register_jitable(fastmath=False, error_model="numpy", forceinline=True)


@_exact
def _value(gradient: float, hessian: float, l2: float) -> float:
    return -gradient / (hessian + l2 + 1e-15)


@_exact
def _gain(
    loss: float, left: float, left_hessian: float, right: float, right_hessian: float, l2: float
) -> float:
    return loss - left * _value(left, left_hessian, l2) - right * _value(right, right_hessian, l2)


@bare_kernel
def _add_trees(nodes: np.ndarray, sizes: np.ndarray, binned: np.ndarray, raw: np.ndarray) -> None:
    root = 0
    for tree in range(len(sizes)):
        sums = raw[tree % len(raw)]
        for row in range(len(binned)):
            node = nodes[root]
            while node.left:
                node = nodes[root + node.left + (binned[row, node.feature] > node.bin)]
            sums[row] += node.value
        root += sizes[tree]


def warm() -> None:
    binned, raw, ones = np.zeros((2, 2), np.uint8), np.zeros((1, 2)), np.ones(2, np.float32)
    nodes, *workspace = _workspace(binned, 2)
    size = _grow(binned, ones, ones, raw[0], nodes, *workspace, 2, 1, 0.0, 0.1)
    _add_trees(np.frombuffer(nodes.tobytes(), _NODE), np.array([size]), binned, raw)
