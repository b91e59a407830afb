"""A fitted network, as plain arrays in the data's own units, and its output. It needs only NumPy.

A network is a list of layers, a layer is a list of nodes, and a node is a dict:

- `inputs`: the signals of the layer before (or the features) that its premises test;
- `apexes`: (inputs, 3), each input's apexes, padded with NaN;
- `type`: its polynomial's type in Table 1;
- `variables`: the signals that its polynomials use;
- `centres`: (rules, variables), each rule's granule, the v of §3.1;
- `coefficients`: (rules, terms), in the order of `polynomial_terms`. The constant is the M of §3.1.

For its printed rules it may also have `rows`, on how many each rule is the strongest; `typical`, those rows'
means, shaped as `centres`; and `is_shown`, which is false for a rule whose conclusion is to be left out.

Rules run through every combination of the inputs' functions, the last input's changing fastest.
"""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

Node = dict[str, Any]
Network = list[list[Node]]

CONSTANT, LINEAR, QUADRATIC, PAIRS = 1, 2, 3, 4
BLOCK_ROWS = 4096


@cache
def polynomial_terms(polynomial_type: int, n_variables: int) -> np.ndarray:
    """Table 1. Each term is a product of two factors: factor 0 is the number 1, and i is variable i − 1."""
    variables = range(1, n_variables + 1)
    terms = [(0, 0)]
    if polynomial_type != CONSTANT:
        terms += [(i, 0) for i in variables]
    if polynomial_type == QUADRATIC or (polynomial_type == PAIRS and n_variables == 1):
        terms += [(i, i) for i in variables]
    if polynomial_type in (QUADRATIC, PAIRS):
        terms += combinations(variables, 2)
    return np.array(terms)


def unpadded(apexes: np.ndarray) -> np.ndarray:
    return apexes[~np.isnan(apexes)]


def gaussian_width(apexes: np.ndarray) -> float:
    """Half the mean gap between apexes. The paper gives no width."""
    return float(apexes[-1] - apexes[0]) / (len(apexes) - 1) / 2


def memberships(values: np.ndarray, apexes: np.ndarray, shape: str) -> np.ndarray:
    """Grades of shape (functions, rows) that sum to 1 on each row, so that their products do too."""
    if len(apexes) == 1:
        return np.ones((1, len(values)))
    if shape == "triangular":
        return np.array([np.interp(values, apexes, peak) for peak in np.eye(len(apexes))])
    # The term in x² cancels on normalising. Without it, a distant value still tells the apexes apart.
    width = gaussian_width(apexes)
    peaks = (apexes[:, None] - apexes[0]) / width
    exponents = peaks * ((values - apexes[0]) / width - peaks / 2)
    grades = np.exp(exponents - exponents.max(axis=0))
    return grades / grades.sum(axis=0)


def firing_strengths(node: Node, signals: np.ndarray, shape: str) -> np.ndarray:
    """Shape (rules, rows), summing to 1 on each row. `signals` is (signals, rows)."""
    firing = np.ones((1, signals.shape[1]))
    for signal, apexes in zip(node["inputs"], node["apexes"], strict=True):
        grades = memberships(signals[signal], unpadded(apexes), shape)
        firing = (firing[:, None] * grades).reshape(-1, signals.shape[1])
    return firing


def node_output(node: Node, signals: np.ndarray, shape: str) -> np.ndarray:
    """Eq. 1: the rules' polynomials, weighted by normalised firing strength. `signals` is (signals, rows)."""
    n_rows, firing = signals.shape[1], firing_strengths(node, signals, shape)
    left, right = polynomial_terms(node["type"], len(node["variables"])).T
    variables = signals[node["variables"]]
    factors, output = np.ones((1 + len(variables), n_rows)), np.zeros(n_rows)
    for strength, centre, coefficients in zip(firing, node["centres"], node["coefficients"], strict=True):
        factors[1:] = variables - centre[:, None]
        output += strength * (coefficients @ (factors[left] * factors[right]))
    return output


def layer_output(nodes: list[Node], signals: np.ndarray, shape: str, bounds: np.ndarray) -> np.ndarray:
    """Each node's output, held within `bounds`: shape (nodes, rows)."""
    output = np.empty((len(nodes), signals.shape[1]))
    for start in range(0, signals.shape[1], BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        for index, node in enumerate(nodes):
            output[index, rows] = node_output(node, signals[:, rows], shape)
    return np.clip(output, *bounds, out=output)


def network_output(
    network: Network, X: np.ndarray, shape: str, input_bounds: np.ndarray, output_bounds: np.ndarray
) -> np.ndarray:
    """The mean of the last layer's nodes on each row of `X`."""
    output = np.empty(len(X))
    for start in range(0, len(X), BLOCK_ROWS):
        signals = np.ascontiguousarray(np.clip(X[start : start + BLOCK_ROWS], *input_bounds).T)
        for nodes in network:
            signals = layer_output(nodes, signals, shape, output_bounds)
        output[start : start + BLOCK_ROWS] = signals.mean(axis=0)
    return output


def sources(node: Node) -> list[int]:
    """The signals that a node reads."""
    return np.union1d(node["inputs"], node["variables"]).tolist()


def pruned(network: Network, n_outputs: int) -> Network:
    """Only the last layer's first `n_outputs` nodes, and those that feed them."""
    layers = [network[-1][:n_outputs]]
    for earlier in reversed(network[:-1]):
        used = sorted({signal for node in layers[0] for signal in sources(node)})
        layers[0] = [
            node | {key: np.searchsorted(used, node[key]) for key in ("inputs", "variables")}
            for node in layers[0]
        ]
        layers.insert(0, [earlier[signal] for signal in used])
    return layers
