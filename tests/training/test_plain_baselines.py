"""`linear` and `majority`: scikit-learn's answers, saved with no pickle."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from granubench.deploy.model_file import needs_pickle
from granubench.models.baselines.estimators import standardised
from granubench.models.method import Method


def rows(seed, classes):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(120, 3)) * [1, 1e3, 1e-3] + [0, 5e4, 1], np.full(120, 7.0)])
    y = 300 + 40 * (X[:, 0] + 1e3 * (X[:, 2] - 1) + rng.normal(size=120))
    return X, np.searchsorted(np.quantile(y, [0.7, 0.9][: classes - 1]), y) if classes else y


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_is_scikit_learns_to_the_last_bit(seed, classes):
    X, y = rows(seed, classes)
    ours = Method(model="linear", params={"C": 3.0}).build("classification", seed).fit(X[:80], y[:80])
    theirs = standardised(LogisticRegression(C=3.0, max_iter=10_000)).fit(X[:80], y[:80])
    for name in ("predict", "predict_proba", "decision_function"):
        np.testing.assert_array_equal(getattr(ours, name)(X), getattr(theirs, name)(X))
    slopes, intercepts = ours.in_input_units()
    np.testing.assert_allclose((X @ slopes.T + intercepts).squeeze(), theirs.decision_function(X), atol=1e-9)
    assert not needs_pickle(ours)


@pytest.mark.parametrize("params", [{"alpha": 2.0}, {"fit_intercept": False}, {"positive": True}])
def test_ridge_regression_is_scikit_learns(params):
    X, y = rows(0, 0)
    ours = Method(model="linear", params=params).build("regression", 0).fit(X[:80], y[:80])
    expected = standardised(Ridge(max_iter=10_000, **params)).fit(X[:80], y[:80]).predict(X)
    np.testing.assert_allclose(ours.predict(X), expected, rtol=1e-14)
    slopes, intercepts = ours.in_input_units()
    np.testing.assert_allclose(X @ slopes[0] + intercepts[0], expected, rtol=1e-10)
    assert not needs_pickle(ours)


def test_majority_is_the_commonest_class_or_the_mean():
    for task, classes, dummy in (
        ("classification", 3, DummyClassifier()),
        ("regression", 0, DummyRegressor()),
    ):
        X, y = rows(0, classes)
        y = 2 - y
        ours, theirs = Method(model="majority").build(task, 0).fit(X, y), dummy.fit(X, y)
        np.testing.assert_allclose(ours.predict(X), theirs.predict(X))
        if classes:
            np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))
        assert not needs_pickle(ours)
