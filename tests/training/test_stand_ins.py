"""What tuning fits in place of scikit-learn's estimators must answer as they do."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from granubench.core.dataset import Dataset
from granubench.core.split import Split
from granubench.models.baselines.family import Baseline
from granubench.models.baselines.stand_ins import gradient_boosting, random_forest
from granubench.models.baselines.stand_ins.base import StandIn
from granubench.models.contract import Family
from granubench.models.method import Method
from granubench.training.predictor import train

TABLES = {"two classes": load_breast_cancer, "three classes": load_wine, "quantity": load_diabetes}


def rows_of(table):
    X, y = TABLES[table](return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return "regression" if table == "quantity" else "classification", X[order, :10], y[order]


def last_step(estimator):
    return getattr(estimator, "regressor", estimator)[-1]


def assert_alike(model, table, candidates, tolerance, is_weighted=False):
    """The candidates share one fold, as in tuning."""
    task, X, y = rows_of(table)
    n_rows, shared = 2 * len(y) // 3, {}
    for params in candidates:
        method = Method(model=model, params=params)
        theirs = method.build(task, 0)
        ours = method.family.for_trial(method.build(task, 0), task, n_rows, shared)
        assert isinstance(ours, StandIn)
        for one in (ours, theirs):
            weights = {method.family.weight_argument(one): 0.5 + y[:n_rows]} if is_weighted else {}
            one.fit(X[:n_rows], y[:n_rows], **weights)
        for name in ("predict", "predict_proba", "decision_function"):
            assert hasattr(ours, name) == hasattr(theirs, name)
            for rows in (X[n_rows:], X[:1]) if hasattr(theirs, name) else ():
                expected = getattr(theirs, name)(rows)
                np.testing.assert_allclose(getattr(ours, name)(rows), expected, atol=tolerance * y.std())
    assert shared


@pytest.mark.parametrize(
    ("table", "is_weighted"), [*((name, False) for name in TABLES), ("three classes", True)]
)
def test_boosted_trees_are_scikit_learns_whatever_was_fitted_before(table, is_weighted):
    candidates = [
        {"max_iter": 10, "max_leaf_nodes": 4},
        {"max_iter": 15, "min_samples_leaf": 5, "l2_regularization": 1, "learning_rate": 0.2},
        {"max_iter": 25, "max_leaf_nodes": 4},
        {"max_iter": 5, "max_leaf_nodes": 4},
        {"max_iter": 5, "max_leaf_nodes": 2},
        {"max_iter": 2, "min_samples_leaf": 1000},
    ]
    assert_alike("gradient_boosting", table, candidates, 1e-9, is_weighted)


def test_boosting_goes_on_when_its_trees_are_too_many_to_keep(monkeypatch):
    monkeypatch.setattr(gradient_boosting, "_MOST_BYTES", 0)
    assert_alike("gradient_boosting", "quantity", [{"max_iter": 5}, {"max_iter": 10}], 1e-9)


@pytest.mark.parametrize(("table", "is_weighted"), [("two classes", False), ("three classes", True)])
def test_support_vector_classifiers_are_scikit_learns(table, is_weighted):
    candidates = [{"C": C, "gamma": gamma} for C in (0.3, 100) for gamma in (0.01, 4)]
    assert_alike("svm", table, candidates, 1e-6, is_weighted)


def test_support_vector_regression_reaches_libsvms_solution():
    """At the least C no coefficient is free, and in the widest tube all are 0."""
    settings = [(1e-4, 0.01, 0.1), (0.3, 0.01, 0.1), (50, 0.05, 0.01), (3, 4, 0), (1, 0.1, 5)]
    candidates = [{"C": C, "gamma": gamma, "epsilon": epsilon, "tol": 1e-7} for C, gamma, epsilon in settings]
    assert_alike("svm", "quantity", candidates, 1e-4)


@pytest.mark.parametrize("table", TABLES)
def test_every_split_of_a_forests_tree_is_as_good_as_scikit_learns(table):
    """Splits that tie are chosen at random, so whole trees cannot be compared."""
    task, X, y = rows_of(table)
    X, y, is_class = X[:90].astype(np.float32), y[:90], task == "classification"
    forest = (random_forest.Classifier if is_class else random_forest.Regressor)(None, {})
    shared, counts = forest._prepared(X, y, None), np.random.default_rng(0).poisson(size=90)
    nodes, *_ = random_forest._tree(shared["sorted"], shared["targets"], counts, 10, 0)
    outputs = np.eye(3)[y] if is_class else y[:, None]
    stump = (DecisionTreeClassifier if is_class else DecisionTreeRegressor)(max_depth=1)

    def error(*sides):
        return sum(
            np.repeat(outputs[rows], counts[rows], 0).var(0).sum() * counts[rows].sum() for rows in sides
        )

    waiting = [(0, np.flatnonzero(counts))]
    for at, rows in waiting:
        node = nodes[at]
        assert (node["left"] == 0) == (np.ptp(y[rows]) == 0)
        if node["left"]:
            ours = X[rows, node["feature"]] <= node["threshold"]
            theirs = stump.fit(X[rows], y[rows], counts[rows]).apply(X[rows]) == 1
            assert error(rows[ours], rows[~ours]) == pytest.approx(error(rows[theirs], rows[~theirs]))
            waiting += [(node["left"], rows[ours]), (node["left"] + 1, rows[~ours])]
    assert len(waiting) > 5


@pytest.mark.parametrize(("table", "is_weighted"), [("three classes", True), ("quantity", False)])
def test_a_forest_is_as_near_to_scikit_learns_as_one_of_another_seed(table, is_weighted):
    task, X, y = rows_of(table)
    X[:10] = X[10:20]  # Equal rows with unequal targets leave mixed leaves.

    def answers(max_features, seed, is_ours=False):
        method = Method(model="random_forest", params={"max_features": max_features, "n_estimators": 150})
        forest = method.build(task, seed)
        forest = method.family.for_trial(forest, task, 100, {}) if is_ours else forest
        weights = {method.family.weight_argument(forest): 1.0 + 4 * y[:100]} if is_weighted else {}
        forest.fit(X[:100], y[:100], **weights)
        return getattr(forest, "predict_proba", forest.predict)(X)

    for max_features in (1, 1.0):
        theirs, reseeded, ours = (
            answers(max_features, 0),
            answers(max_features, 1),
            answers(max_features, 0, True),
        )
        assert np.std(ours - theirs) < 1.4 * np.std(reseeded - theirs)


@pytest.mark.parametrize(("table", "is_weighted"), [("three classes", True), ("quantity", False)])
def test_a_forest_with_no_features_to_draw_is_scikit_learns(table, is_weighted):
    task, X, y = rows_of(table)
    method = Method(model="random_forest", params={"n_estimators": 10})
    answers = []
    for forest in (method.build(task, 3), method.family.for_trial(method.build(task, 3), task, 100, {})):
        weights = {method.family.weight_argument(forest): 1.0 + y[:100]} if is_weighted else {}
        forest.fit(X[:100, :1], y[:100], **weights)
        answers.append(getattr(forest, "predict_proba", forest.predict)(X[:, :1]))
    np.testing.assert_allclose(*answers)


@pytest.mark.parametrize(
    ("model", "params", "n_rows"),
    [
        ("svm", {"gamma": 0.1, "kernel": "poly"}, 100),
        ("svm", {"gamma": "scale"}, 100),
        ("svm", {"gamma": 0.1}, 5000),
        ("random_forest", {"min_samples_leaf": 3}, 100),
        ("gradient_boosting", {"max_depth": 2}, 100),
        ("gradient_boosting", {"max_leaf_nodes": None}, 100),
        ("gradient_boosting", {"early_stopping": True}, 100),
        ("gradient_boosting", {"interaction_cst": [[0], [1, 2]]}, 100),
    ],
)
def test_other_settings_are_left_to_scikit_learn(model, params, n_rows):
    method = Method(model=model, params=params)
    estimator = method.family.for_trial(method.build("regression", 0), "regression", n_rows, {})
    assert type(last_step(estimator)).__module__.startswith("sklearn.")


@pytest.mark.parametrize(
    "method",
    [
        Method(model="svm", params={"epsilon": 0.1}, tune={"C": [0.03, 1, 30]}),
        Method(model="gradient_boosting", params={"max_leaf_nodes": 4}, tune={"max_iter": [3, 30]}),
    ],
    ids=lambda method: method.model,
)
def test_tuning_chooses_as_without_them_and_ends_with_scikit_learns_model(method, monkeypatch):
    task, X, y = rows_of("quantity")
    data = Dataset(task, X, y, list("abcdefghij"), "y")
    split, method = Split(0, 0, "", 0, np.arange(200), np.arange(200, 300)), method.replace(tuned_by="rmse")
    predictor = train(method, data, split)
    monkeypatch.setattr(Baseline, "for_trial", Family.for_trial)
    assert predictor.chosen == train(method, data, split).chosen
    assert type(last_step(predictor.estimator)).__module__.startswith("sklearn.")
