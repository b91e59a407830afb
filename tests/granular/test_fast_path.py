"""The compiled paths against the plain NumPy equations, and those against cases worked by hand."""

import math
from dataclasses import replace

import numba
import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher
from scipy.special import lambertw
from sklearn.datasets import load_diabetes, load_iris, load_wine, make_blobs
from sklearn.linear_model import Ridge

from granubench.core import compiled
from granubench.core.errors import UserError
from granubench.granulation.kmeans import granulate
from granubench.models.granular import cholesky, compact, direct, loss, table
from granubench.models.granular.layer import Form, HiddenLayer
from granubench.models.granular.objective import NetworkObjective
from granubench.models.granular.readout import read_out

NAMES = [
    "radial",
    "additive",
    "featurewise",
    "information",
    "mamta_hanman",
    "sigmoid",
    "hanman",
    "recursive",
    "shannon",
    "hanman_membership",
    "adaptive",
    "hesitancy",
]
FORMS = [
    *map(Form, NAMES),
    Form("mamta_hanman", rho=5),
    Form("sigmoid", alpha=1.5, gamma=0.8, rho=2.5),
    Form("adaptive", alpha=2, steps=3),
    Form("recursive", steps=4),
]
RIDGE = 1e-6


def problem(form, loader=load_iris, copies=1):
    X, y = loader(return_X_y=True)
    X = 1 + (X - X.min(axis=0)) / np.ptp(X, axis=0)
    X, y = np.tile(X, (copies, 1)), np.tile(y, copies)
    targets = y[:, None] / y.std() / 2 if loader is load_diabetes else np.eye(3)[y]
    found = granulate(X, targets.argmax(axis=1), 12 if loader is load_diabetes else 3, seed=0)
    layer = HiddenLayer(
        form, found["centers"], found["variances"], np.ones(len(found["centers"])), np.ones(X.shape[1])
    )
    return layer, X, targets


def reference(objective, point, X, targets):
    """From the residuals themselves, with scikit-learn's ridge regression."""
    layer, weights = objective.decode(point)
    hidden = layer(X)
    hidden = (hidden - hidden.mean(axis=0)) / np.sqrt(hidden.var(axis=0) + 1e-10)
    if weights is None:
        weights = (
            Ridge(RIDGE * len(X), solver="svd").fit(hidden, targets).coef_.T.reshape(hidden.shape[1], -1)
        )
    residuals = targets - targets.mean(axis=0) - hidden @ weights
    return (residuals**2).sum() / len(X) + RIDGE * (weights**2).sum()


def box(n_variables, count=20):
    """Random points, random corners, and the two extreme corners."""
    rng = np.random.default_rng(1)
    inside, corners = rng.random((count, n_variables)), rng.integers(2, size=(count // 2, n_variables))
    return np.vstack([inside, corners, np.zeros(n_variables), np.ones(n_variables)])


x, c, variance, s = 1.5, 1.2, 0.04, 2.0
P = math.exp(-s * (x - c) ** 2 / (2 * variance))
G = math.exp(-((math.sqrt(s) * abs(x - c) / math.sqrt(variance)) ** 3))
BY_HAND = {
    "radial": math.exp(-s * (x - c) ** 2 / variance),
    "additive": P,
    "featurewise": P,
    "information": x * P,
    "mamta_hanman": x * G,
    "sigmoid": 1 / (1 + math.exp(-x * G)),
    "hanman": x * math.exp(-x * P),
    "recursive": x * math.exp(-x * math.exp(-x * P)),
    "hanman_membership": P * math.exp(-x * P),
    "shannon": x * math.log(x * P),
    "adaptive": x * P * math.exp(-x * P),
    "hesitancy": x * (1 - P * math.exp(-x * P) - (1 - P) * math.exp(-x * (1 - P))),
}


@pytest.mark.parametrize("name", NAMES)
def test_one_unit_by_hand(name):
    layer = HiddenLayer(Form(name), np.array([[c]]), np.array([[variance]]), np.array([s]), np.ones(1))
    assert layer(np.array([[x]])).item() == pytest.approx(BY_HAND[name], rel=1e-12)


def test_the_recursion_starts_at_eq_14_and_ends_at_lamberts_w():
    def unit(steps):
        form = Form("recursive", steps=steps)
        layer = HiddenLayer(form, np.array([[c]]), np.array([[variance]]), np.array([s]), np.ones(1))
        return layer(np.array([[x]])).item()

    assert unit(0) == pytest.approx(BY_HAND["hanman"], rel=1e-12)
    assert unit(100) == pytest.approx(lambertw(x).real, rel=1e-9)


def test_the_recursion_refuses_the_inputs_on_which_it_would_overflow():
    Form("recursive").check_domain(np.array([[0.0, 1000.0]]))
    with pytest.raises(UserError, match="needs inputs of 0 or more, but one is -4; set scale to true"):
        Form("recursive").check_domain(np.array([[-4.0, 1.0]]))


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize(
    "searches", ["weights", "widths", "widths weights", "centers widths weights", "centers"]
)
def test_loss_is_within_1e_4_over_the_whole_box(form, searches):
    layer, X, targets = problem(form, copies=8)  # More than one block of rows.
    objective = NetworkObjective(layer, X, targets, RIDGE, searches.split(), budget=10**6)
    assert (objective.table is not None) == searches.startswith("widths")
    points = box(objective.n_variables)
    expected = [reference(objective, point, X, targets) for point in points]
    assert objective(points) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("form", [form for form in FORMS if form.name != "featurewise"], ids=str)
@pytest.mark.parametrize("loader", [load_wine, load_diabetes])
def test_the_table_holds_on_other_data(form, loader):
    layer, X, targets = problem(form, loader)
    objective = NetworkObjective(layer, X, targets, RIDGE, ["widths"], budget=30_000)
    points = box(objective.n_variables)
    assert objective(points) == pytest.approx([reference(objective, p, X, targets) for p in points], rel=1e-4)


def many_classes(form, n_features=6):
    """75 granules, which leave a band of eight part empty, on more than one block of rows."""
    X, y = make_blobs(1100, n_features, centers=25, cluster_std=3, random_state=0)
    X = 1 + (X - X.min(axis=0)) / np.ptp(X, axis=0)
    found = granulate(X, y, 3, seed=0)
    layer = HiddenLayer(form, found["centers"], found["variances"], np.ones(75), np.ones(n_features))
    return layer, X, np.eye(25)[y]


@pytest.mark.parametrize(
    ("name", "n_features", "searches", "budget"),
    [
        *((name, 6, "widths", 30_000) for name in ("radial", "information", "sigmoid", "shannon")),
        ("radial", 2, "widths", 30_000),
        ("information", 2, "widths", 30_000),
        ("radial", 6, "widths weights", 30_000),
        ("radial", 6, "widths", 10),
        ("radial", 6, "weights", 10),
        ("radial", 6, "centers widths weights", 10),
    ],
)
def test_many_classes_keep_the_loss_within_1e_4(name, n_features, searches, budget):
    layer, X, targets = many_classes(Form(name), n_features)
    objective = NetworkObjective(layer, X, targets, RIDGE, searches.split(), budget)
    assert isinstance(objective.table, compact.CompactTable) == (budget > 10)
    points = box(objective.n_variables, count=6)
    assert objective(points) == pytest.approx([reference(objective, p, X, targets) for p in points], rel=1e-4)


def test_the_compact_tables_gradient_matches_differences_of_the_reference():
    layer, X, targets = many_classes(Form("radial"))
    objective, rng = NetworkObjective(layer, X, targets, RIDGE, ["widths"], 30_000), np.random.default_rng(2)
    point, direction = rng.uniform(0.3, 0.9, 75), rng.normal(size=75)
    above, below = (reference(objective, point + step * direction, X, targets) for step in (1e-5, -1e-5))
    assert objective.with_gradient(point)[1] @ direction == pytest.approx((above - below) / 2e-5, rel=2e-3)


@pytest.mark.parametrize("n_units", [1, 7, 8, 9, 33, 64, 65, 72, 141])
@pytest.mark.parametrize("n_targets", [1, 8, 70])
def test_solved_losses_match_lapack_and_a_bad_candidate_spoils_no_other(n_units, n_targets):
    rng = np.random.default_rng(n_units)
    hidden, crosses = rng.normal(size=(11, n_units, 2 * n_units)), rng.normal(size=(11, n_units, n_targets))
    grams = hidden @ hidden.transpose(0, 2, 1)
    systems = grams + 0.1 * (grams + 1e-10) * np.eye(n_units)
    expected = 5 - (crosses * np.linalg.solve(systems, crosses)).sum(axis=(1, 2))
    grams[1], expected[1] = np.nan, np.nan
    assert loss.solved_losses(grams, crosses, 5.0, 0.1) == pytest.approx(expected, rel=1e-9, nan_ok=True)


@pytest.mark.parametrize(("offset", "real"), [(0, np.float32), (1e5, np.float64)])
def test_single_precision_is_used_only_where_it_resolves_the_granules(offset, real):
    layer, X, targets = problem(Form("additive"), load_wine)
    layer, X = replace(layer, centers=layer.centers + offset), X + offset
    objective = NetworkObjective(layer, X, targets, RIDGE, ["centers", "widths", "weights"], budget=100)
    points = box(objective.n_variables)
    assert objective.direct.positions.dtype == real
    assert objective(points) == pytest.approx([reference(objective, p, X, targets) for p in points], rel=1e-4)


def test_the_final_network_has_the_loss_that_it_reports():
    layer, X, targets = problem(Form("information"), copies=10)
    network, reported = read_out(layer, X, targets, ridge=1e-12)
    assert ((network(X) - targets) ** 2).sum() / len(X) == pytest.approx(reported, rel=1e-6)


@pytest.mark.parametrize("name", ["radial", "featurewise", "hanman"])
@pytest.mark.parametrize("searches", ["weights", "widths", "widths weights"])
@pytest.mark.parametrize("budget", [10, 10**6], ids=["direct", "table"])
def test_gradient_matches_differences_of_the_reference(name, searches, budget):
    layer, X, targets = problem(Form(name))
    objective = NetworkObjective(layer, X, targets, RIDGE, searches.split(), budget)
    rng = np.random.default_rng(2)
    point, direction = rng.uniform(0.3, 0.9, objective.n_variables), rng.normal(size=objective.n_variables)
    above, below = (reference(objective, point + step * direction, X, targets) for step in (1e-5, -1e-5))
    assert objective.with_gradient(point)[1] @ direction == pytest.approx((above - below) / 2e-5, rel=2e-3)


def test_vector_exp():
    exp = numba.njit(lambda value: compiled.vector_exp(value))
    values = np.linspace(-41, 41, 2001)
    assert [exp(value) for value in values] == pytest.approx(np.exp(values), rel=3e-9, abs=0)
    assert 0 <= exp(-1e300) < 1e-17
    single = values.astype(np.float32)
    assert [exp(value) for value in single] == pytest.approx(np.exp(single), rel=1e-5, abs=0)


def test_kernels_have_one_signature_and_a_cache_for_each_cpu():
    for name in ("radial", "sigmoid"):
        layer, X, targets = problem(Form(name))
        for searches in (["weights"], ["widths"], ["widths", "weights"]):
            objective = NetworkObjective(layer, np.asfortranarray(X), targets, RIDGE, searches, 10**5)
            objective(box(objective.n_variables))
            objective.with_gradient(np.zeros(objective.n_variables))
    found = [value for module in (cholesky, compact, loss, table) for value in vars(module).values()]
    found += [*direct._DOUBLE, *direct._SINGLE]
    cached = [k for k in found if isinstance(k, Dispatcher) and k.stats.cache_path]
    assert len(cached) == 13 and all(len(kernel.signatures) <= 1 for kernel in cached)
    assert all("kernels-" in kernel.stats.cache_path for kernel in cached)
    assert compiled.cache_folder("znver4", "+avx2") != compiled.cache_folder("znver4", "+avx2,+avx512f")
