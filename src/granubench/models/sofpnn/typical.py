"""Each rule's own rows, and its polynomial as seen from a typical one of them.

A polynomial is fitted about its apexes and the other inputs' means over all rows. Where inputs are
correlated no row is near that point, and the constant says nothing of any row.
"""

import numpy as np

from granubench.models.sofpnn.network import Network, Node, firing_strengths, layer_output, polynomial_terms


def with_rows(
    network: Network, X: np.ndarray, shape: str, input_bounds: np.ndarray, output_bounds: np.ndarray
) -> tuple[Network, list[list[np.ndarray]]]:
    """The network with `rows` and `typical` in its nodes, and each node's strongest rule on each row."""
    layers: Network = []
    strongest, signals = [], np.clip(X, *input_bounds).T
    for nodes in network:
        if layers:
            signals = layer_output(layers[-1], signals, shape, output_bounds)
        strongest.append([firing_strengths(node, signals, shape).argmax(axis=0) for node in nodes])
        layers.append([_summarised(*pair, signals) for pair in zip(nodes, strongest[-1], strict=True)])
    return layers, strongest


def about_typical(node: Node) -> tuple[np.ndarray, np.ndarray]:
    """The centres and coefficients of the same polynomials, each about its rule's typical row if known."""
    if "typical" not in node:
        return node["centres"], node["coefficients"]
    # A factor x - centre is (x - typical) + shift, and the first factor is the number 1.
    shifts = np.pad(node["typical"] - node["centres"], ((0, 0), (1, 0)))
    old, new = node["coefficients"], node["coefficients"].copy()
    for term, (left, right) in enumerate(polynomial_terms(node["type"], len(node["variables"]))):
        new[:, 0] += old[:, term] * shifts[:, left] * (shifts[:, right] if right else 1)
        if right:
            new[:, left] += old[:, term] * shifts[:, right]
            new[:, right] += old[:, term] * shifts[:, left]
    return node["typical"], new


def _summarised(node: Node, strongest: np.ndarray, signals: np.ndarray) -> Node:
    rows, typical = np.bincount(strongest, minlength=len(node["centres"])), node["centres"].copy()
    variables = signals[node["variables"]]
    for rule in np.flatnonzero(rows):
        typical[rule] = variables[:, strongest == rule].mean(axis=1)
    return node | {"rows": rows, "typical": typical}
