"""The learner `auto` with radial units, against refitting, scikit-learn and derivatives taken numerically."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_friedman1
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

from granubench import RBFNClassifier, RBFNRegressor
from granubench.models.granular.auto import kernel_ridge, members, radial
from granubench.models.granular.auto.directions import gradient_directions
from granubench.models.granular.auto.rows import Examples
from granubench.models.granular.layer import Form
from granubench.models.granular.metric_layer import MetricLayer, RadialUnit

RNG = np.random.default_rng(0)
X, TARGETS, COUNTS = RNG.normal(size=(30, 3)), RNG.normal(size=(30, 2)), RNG.integers(1, 4, 30)
UNITS = laplacian_kernel(X)


def refitted(fit, held):
    model = KernelRidge(alpha=0.3, kernel="precomputed")
    model.fit(UNITS[np.ix_(fit, fit)] + 1, TARGETS[fit], sample_weight=COUNTS[fit])
    return TARGETS[held] - model.predict(UNITS[np.ix_(held, fit)] + 1)


@pytest.mark.parametrize(
    "folds", [[], [np.arange(start, 30, 4) for start in range(4)]], ids=["rows", "groups"]
)
def test_held_out_errors_are_those_of_refitting(folds):
    errors = kernel_ridge.held_out_errors(UNITS, Examples(X, TARGETS, COUNTS), folds, 0.3)
    for held in folds or np.arange(30)[:, None]:
        assert errors[held] == pytest.approx(refitted(np.setdiff1d(np.arange(30), held), held))


@pytest.mark.parametrize("horizon", [1, 4])
def test_a_series_errors_are_those_of_refitting_on_what_was_known(horizon):
    errors = kernel_ridge.held_out_errors(UNITS, Examples(X, TARGETS, COUNTS, None, horizon), [], 0.3)
    for row in range(horizon, 30):
        assert errors[[row]] == pytest.approx(refitted(np.arange(row - horizon + 1), [row]))


def test_folds_hold_whole_groups_and_every_row_once():
    groups = np.arange(30) % 13
    rows = Examples(X, TARGETS, np.ones(30), groups).shuffled(np.random.default_rng(0)).last(25)
    folds = rows.folds(np.random.default_rng(0))
    assert sorted(np.concatenate(folds)) == list(range(25))
    assert sum(len(set(rows.groups[held])) for held in folds) == len(set(rows.groups))
    assert [groups[(row == X).all(axis=1)][0] for row in rows.X] == list(rows.groups)


def test_a_group_of_all_rows_but_one_is_held_out_too():
    rows = Examples(X, TARGETS, np.ones(30), groups=np.minimum(np.arange(30), 1))
    assert sorted(map(len, rows.folds(np.random.default_rng(0)))) == [1, 29]


def test_merging_copies_changes_no_fit():
    copies, noisy = np.repeat(X, COUNTS, axis=0), RNG.normal(size=(COUNTS.sum(), 2))
    rows = Examples(copies, noisy, np.ones(len(noisy))).merged()
    weights = kernel_ridge.weights_at_rows(laplacian_kernel(rows.X), rows, 0.3)
    plain = KernelRidge(alpha=0.3, kernel="precomputed").fit(laplacian_kernel(copies) + 1, noisy)
    assert len(rows.X) == 30
    assert (laplacian_kernel(X, rows.X) + 1) @ weights == pytest.approx(
        plain.predict(laplacian_kernel(X, copies) + 1)
    )


def test_fewer_centres_than_rows_solve_the_penalised_least_squares():
    targets, root = TARGETS - np.average(TARGETS, 0, COUNTS), np.sqrt(COUNTS)[:, None]
    blocks = ((rows, UNITS[rows, :8].copy()) for rows in (slice(20), slice(20, 30)))
    weights, bias = kernel_ridge.weights_at_centers(blocks, UNITS[:8, :8], Examples(X, targets, COUNTS), 0.3)
    penalty = np.c_[np.linalg.cholesky(0.3 * UNITS[:8, :8]).T, np.zeros(8)]
    design = np.vstack([root * np.c_[UNITS[:, :8], np.ones(30)], penalty])
    expected = np.linalg.lstsq(design, np.vstack([root * targets, np.zeros((8, 2))]))[0]
    assert np.vstack([weights, bias]) == pytest.approx(expected)


@pytest.mark.parametrize("features", [3, 40])
def test_the_metric_is_the_outer_product_of_numerical_gradients(features):
    rows = np.random.default_rng(1).normal(size=(30, features)) / np.sqrt(features)
    steps = 1e-6 * np.eye(features)
    slopes = np.array(
        [(np.exp(-cdist(rows + h, rows)) - np.exp(-cdist(rows - h, rows))) @ TARGETS for h in steps]
    )
    expected = np.einsum("irc,jrc->ij", slopes, slopes)
    vectors, values = gradient_directions(rows, TARGETS)
    assert vectors * values @ vectors.T == pytest.approx(
        expected / np.linalg.eigvalsh(expected)[-1], abs=1e-6
    )


def test_the_units_are_the_generalised_gaussians():
    factors, matrix = np.array([0.5, 2, 1]), RNG.normal(size=(3, 2))
    kinds = ["cityblock", "euclidean", "sqeuclidean"]
    units = [RadialUnit(*own, X.mean(axis=0)) for own in zip([factors, matrix, matrix], kinds, strict=True)]
    layer = MetricLayer(Form("radial"), X[:5], None, None, factors, units)
    product, radial_units, gaussian = np.hsplit(layer(X), 3)
    assert product == pytest.approx(layer.memberships(X).prod(axis=2))
    assert product == pytest.approx(laplacian_kernel(X * factors, X[:5] * factors, gamma=1))
    assert radial_units == pytest.approx(np.exp(-cdist(X @ matrix, X[:5] @ matrix)))
    assert gaussian == pytest.approx(rbf_kernel(X @ matrix, X[:5] @ matrix, gamma=1))
    assert layer.memberships(X[:1] + layer.spreads()[:1])[0, 0] == pytest.approx(0.5)


def test_it_finds_a_direction_that_is_no_feature():
    rows = np.random.default_rng(0).normal(size=(600, 12))
    y = np.sin(rows.sum(axis=1) / 2)
    assert (
        RBFNRegressor(learner="auto", random_state=0).fit(rows[:300], y[:300]).score(rows[300:], y[300:])
        > 0.8
    )


def test_many_rows_are_clustered_and_all_are_used(monkeypatch):
    monkeypatch.setattr(members, "SEARCH_ROWS", 60)
    for name, value in {
        "PILOT_ROWS": 120,
        "MOST_OWN_GRANULES": 200,
        "CLUSTERS": 150,
        "BLOCK_ROWS": 333,
    }.items():
        monkeypatch.setattr(radial, name, value)
    rows, y = make_friedman1(4000, 5, noise=1, random_state=0)
    few, many = (RBFNRegressor(learner="auto", random_state=0).fit(rows[:n], y[:n]) for n in (150, 3000))
    assert many.n_rules_ == few.n_rules_ == 150
    assert many.score(rows[3000:], y[3000:]) > max(few.score(rows[3000:], y[3000:]), 0.93)


def test_how_often_a_row_has_each_class_decides():
    rows, y = np.repeat([[0.0], [1.0]], 50, axis=0), np.repeat([0, 1, 1, 0], [40, 10, 35, 15])
    assert list(RBFNClassifier(learner="auto", random_state=0).fit(rows, y).predict([[0], [1]])) == [0, 1]


def test_a_common_row_counts_as_often_as_it_occurs_within_groups():
    rng = np.random.default_rng(0)
    rows = (rng.random((1500, 6)) < 0.08) * 1.0
    y = rng.random(1500) < np.where(rows.any(axis=1), 0.6, 0.01)
    model = RBFNClassifier(learner="auto", random_state=0).fit(rows, y, groups=np.arange(1500) % 4)
    assert model.predict_proba(np.zeros((1, 6)))[0, 1] < 0.05


def test_a_small_truth_table_is_learned():
    table = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    rows = np.repeat(table, 8, axis=0)
    model = RBFNClassifier(learner="auto", random_state=0).fit(rows, rows.all(axis=1))
    assert list(model.predict(table)) == [False, False, False, True]


@pytest.mark.parametrize("copies", [1, 3])
def test_it_is_not_sure_of_random_labels(copies):
    rng = np.random.default_rng(0)
    rows, y = rng.normal(size=(300, 8)).repeat(copies, axis=0), rng.integers(2, size=300).repeat(copies)
    model = RBFNClassifier(learner="auto", random_state=0).fit(rows, y)
    assert model.predict_proba(rng.normal(size=(500, 8))).max(axis=1).mean() < 0.6


@pytest.mark.parametrize("budget", [1, 2, 7, 15])
def test_the_budget_caps_the_evaluations(budget):
    model = RBFNClassifier(learner="auto", budget=budget, random_state=0).fit(*load_iris(return_X_y=True))
    assert model.n_evaluations_ == budget and model.score(*load_iris(return_X_y=True)) > 0.9


@pytest.mark.parametrize("ties", [{}, {"horizon": 3}, {"groups": [0, 0, 1, 1, 1]}])
def test_rows_that_teach_nothing_give_the_mean(ties):
    for rows, y in ((np.ones((5, 2)), np.arange(5.0)), (X[:5], np.full(5, 2.0))):
        model = RBFNRegressor(learner="auto", random_state=0).fit(rows, y, **ties)
        assert model.predict(rows) == pytest.approx(2)


@pytest.mark.parametrize("ties", [{}, {"horizon": 1}, {"groups": np.arange(COUNTS.sum()) % 7}])
def test_the_loss_is_the_training_error(ties):
    rows = np.repeat(X, COUNTS, axis=0)
    y = rows[:, 0] ** 2 + np.random.default_rng(0).normal(size=len(rows))
    model = RBFNRegressor(learner="auto", random_state=0).fit(rows, y, **ties)
    assert model.loss_ == pytest.approx(np.mean((model.predict(rows) - y) ** 2))
