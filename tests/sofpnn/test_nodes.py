from dataclasses import replace
from itertools import combinations, combinations_with_replacement, pairwise, product

import numpy as np
import pytest

from granubench.granulation.hcm import apex_table
from granubench.models.sofpnn.layer import Layer, Problem
from granubench.models.sofpnn.network import layer_output, memberships, polynomial_terms
from granubench.models.sofpnn.spec import PRESETS
from granubench.models.sofpnn.structures import Space, count_nodes

PAPER = PRESETS["paper"]


def space(n_signals, all_signals=False, n_rows=1000, **settings):
    return Space(replace(PAPER, **settings), np.full(n_signals, 3), all_signals, n_rows)


def test_term_counts_of_table_1():
    counts = [[len(polynomial_terms(kind, n)) for n in (1, 2, 3)] for kind in (1, 2, 3, 4)]
    assert counts == [[1, 1, 1], [2, 3, 4], [3, 6, 10], [3, 4, 7]]


def test_triangles_have_flat_shoulders():
    grades = memberships(np.array([-9, 0.25, 2, 9]), np.array([0.0, 1, 5]), "triangular")
    np.testing.assert_allclose(grades.T, [[1, 0, 0], [0.75, 0.25, 0], [0, 0.75, 0.25], [0, 0, 1]])


def test_a_distant_value_belongs_to_the_nearest_gaussian():
    np.testing.assert_array_equal(
        memberships(np.array([-1e30, 1e30]), np.array([0.0, 1]), "gaussian"), np.eye(2)
    )


@pytest.mark.parametrize(
    ("chromosome", "structure"),
    [
        # Two inputs, Type 3; signals ⌊0.75·6⌋ = 4 with three functions, and ⌊0.25·6⌋ = 1 with two.
        ("100 101 110000000000000 010000000000000 10111", [3, 0, 2, 9, -1]),
        # One input takes all 30 bits. Type 4 of one input is the quadratic.
        ("011 111 111111111111111 111111111111111 01111", [3, 0, 10, -1, -1]),
        # A repeated input collapses.
        ("111 010 000000000000001 000000000000010 10000", [2, 0, 1, -1, -1]),
    ],
)
def test_chromosomes_decoded_by_hand(chromosome, structure):
    bits = np.array([[float(bit) for bit in chromosome.replace(" ", "")]])
    assert space(6).from_bits(bits).tolist() == [structure]


@pytest.mark.parametrize(("n_signals", "max_inputs", "size"), [(6, 2, 288), (30, 2, 7200), (30, 3, 137_120)])
def test_sizes_of_the_search(n_signals, max_inputs, size):
    nodes = space(n_signals, max_inputs=max_inputs)
    assert count_nodes(n_signals, nodes.settings) == size
    # Types 3 and 4 are the same for one input.
    assert len(nodes.every_point()) == size - 2 * n_signals


@pytest.mark.parametrize("seed", range(12))
def test_every_candidate_keeps_the_caps_and_is_listed(seed):
    rng = np.random.default_rng(seed)
    max_rules, n_rows = int(rng.integers(2, 28)), int(rng.integers(3, 120))
    nodes = space(5, all_signals=bool(seed % 2), n_rows=n_rows, max_inputs=3, max_rules=max_rules)
    listed = set(map(tuple, nodes.from_points(nodes.every_point())))
    drawn = np.vstack([nodes.from_points(rng.random((300, 8))), nodes.from_bits(rng.random((300, 41)))])
    assert set(map(tuple, drawn)) <= listed
    for kind, wide, *partitions in listed:
        functions = [2 + partition % 2 for partition in partitions if partition >= 0]
        assert np.prod(functions) <= max_rules
        assert np.prod(functions) * len(polynomial_terms(kind, 5 if wide else len(functions))) <= n_rows


def textbook_design(X, apexes, structure, shape):
    """Uncentred and unscaled, with firing strengths normalised after their product."""
    kind, wide, *partitions = structure
    inputs, grades = [partition // 2 for partition in partitions if partition >= 0], []
    for signal, partition in zip(inputs, partitions, strict=False):
        x, peaks = X[:, signal], apexes[signal, partition % 2, : 2 + partition % 2]
        if shape == "gaussian":
            grades.append(
                [np.exp(-((x - peak) ** 2) / (2 * (np.diff(peaks).mean() / 2) ** 2)) for peak in peaks]
            )
        else:
            falling = [np.clip((b - x) / (b - a), 0, 1) for a, b in pairwise(peaks)]
            grades.append(np.minimum([*falling, 1 + 0 * x], [1 + 0 * x, *(1 - np.array(falling))]))
    firing = np.array([np.prod(rule, axis=0) for rule in product(*grades)])
    variables = list(X.T if wide else X.T[inputs])
    pairs = {3: combinations_with_replacement(variables, 2), 4: combinations(variables, 2)}.get(kind, ())
    terms = [1, *(variables if kind > 1 else ()), *(a * b for a, b in pairs)]
    return np.array([strength * term for strength in firing / firing.sum(axis=0) for term in terms]).T


def layer_on(X, targets, n_fit, **settings):
    apexes, unbounded = apex_table(X.T, "hcm"), np.array([-np.inf, np.inf])
    return Layer(Problem(X.T.copy(), targets, n_fit, apexes, unbounded, replace(PAPER, **settings)), None)


@pytest.mark.parametrize("shape", ["triangular", "gaussian"])
@pytest.mark.parametrize("wide", [False, True])
def test_nodes_agree_with_lstsq(shape, wide):
    rng = np.random.default_rng(0)
    X = rng.random((1500, 4)) * [1, 2, 5, 3] + 1
    targets = np.array([np.sin(X).sum(axis=1), X[:, 0] * X[:, 3]]) + rng.normal(size=(2, 1500))
    layer = layer_on(X, targets, 1200, membership=shape, consequent="T*" if wide else "T", ridge=1e-11)
    structures = space(4, wide, max_inputs=3, max_coefficients=130).from_points(rng.random((25, 8)))
    assert set(structures[:, 0]) == {1, 2, 3, 4}
    nodes, passed_on = layer.fit(structures)
    outputs = np.array([layer_output(own, X.T, shape, layer.problem.output_bounds) for own in nodes])
    np.testing.assert_allclose(passed_on, outputs, atol=1e-8)
    for index, (structure, loss) in enumerate(zip(structures, layer.losses(structures), strict=True)):
        design = textbook_design(X, layer.problem.apexes, structure, shape)
        expected = (design @ np.linalg.lstsq(design[:1200], targets.T[:1200])[0]).T
        np.testing.assert_allclose(outputs[:, index], expected, atol=2e-3)
        assert loss == pytest.approx(np.mean((expected - targets)[:, 1200:] ** 2), rel=1e-4)


def test_shrinkage_draws_a_node_to_linear_regression():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3)) + 2
    y = X @ [1, -2, 3] + X[:, 0] ** 2 + rng.normal(size=200)
    design = np.column_stack([np.ones(200), X])
    (output,) = layer_on(X, y[None], 200, shrinkage=1e12).fit(np.array([[3, 1, 1, 4, -1]]))[1]
    np.testing.assert_allclose(output[0], design @ np.linalg.lstsq(design, y)[0], atol=1e-3)
