"""The boosting baselines: what their libraries are given, and what they leave behind."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from commands import write_study
from fitted import fit_split

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.core.split import Split
from granubench.models.baselines.boosting import family
from granubench.models.baselines.boosting.base import Booster
from granubench.models.method import Method
from granubench.study.design import read_design
from granubench.study.plan import make_plan
from granubench.training.predictor import train

ROUNDS = {"catboost": "iterations", "lightgbm": "n_estimators", "xgboost": "n_estimators"}
each_library = pytest.mark.parametrize("name", ROUNDS)
SPLIT = Split(0, 0, "", 7, np.arange(240), np.arange(240, 300))


def quick(name, **params):
    return Method(model=name, params={"learning_rate": 0.3, ROUNDS[name]: 40} | params)


def table(X, y, **more):
    return Dataset("classification", X, y, ["a", "b"], "y", list("nyz"[: y.max() + 1]), **more)


@each_library
def test_the_library_gets_categories_and_blanks_as_they_are(name, tmp_path, monkeypatch, capfd):
    """The class says whether the category is odd or the number is blank."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(8, size=300), rng.choice([0, 0.5, 1, np.nan], 300)])
    y = 1 * ((X[:, 0] % 2 == 1) | np.isnan(X[:, 1]))
    predictor = train(quick(name), table(X, y, categories={"a": list("stuvwxyz")}), SPLIT)
    np.testing.assert_array_equal(predictor.encoder.transform(X), X)
    assert np.mean(predictor.predict_from(X[240:]) == y[240:]) > 0.95
    model = predictor.estimator.model_
    is_category = {
        "catboost": lambda: model.get_cat_feature_indices() == [0],
        "lightgbm": lambda: "'=='" in str(model.booster_.dump_model()),
        "xgboost": lambda: model.get_booster().feature_types == ["c", "q"],
    }
    assert is_category[name]()
    new = np.array([[-1, 0.5], [np.nan, np.nan], [11, 0.5], [3, 0.5]])
    assert pickle.loads(pickle.dumps(predictor)).predict_from(new)[3] == 1
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


@each_library
def test_it_stops_early_on_noise_and_takes_a_class_of_one_row(name):
    rng = np.random.default_rng(0)
    data = table(rng.normal(size=(300, 2)), np.r_[0, rng.integers(1, 3, size=299)])
    stopped, full = (
        fit_split(quick(name, early_stopping_rounds=patience), data, SPLIT, "cv") for patience in (5, None)
    )
    assert 0 < stopped.info["n_rules"] < full.info["n_rules"] / 2


@each_library
def test_class_weights_reach_the_library(name):
    rng = np.random.default_rng(0)
    data = table(rng.normal(size=(300, 2)), 1 * (rng.random(300) < 0.3))
    plain = quick(name, learning_rate=0.05, early_stopping_rounds=None)
    weighted = plain.replace(class_weight={"y": 30.0}, weighs="rows")
    shares = [train(one, data, SPLIT).predict_from(data.X[240:]).mean() for one in (plain, weighted)]
    assert shares[0] < 0.25 and shares[1] > 0.6


def test_the_rows_that_stop_it_respect_groups_and_time(monkeypatch):
    folds, original = [], Booster._folds
    monkeypatch.setattr(Booster, "_folds", lambda *given: folds.append(original(*given)) or folds[-1])
    rows = np.arange(300.0)
    data = table(np.column_stack([rows, rows // 10]), np.arange(300) % 2)
    train(quick("lightgbm"), replace(data, annotations={"group": np.arange(300) // 10}), SPLIT)
    quick("lightgbm").build("regression", 0).fit(data.X, np.sin(rows), horizon=3)
    by_group, in_time = folds
    assert len(by_group) == len(in_time) == 5
    assert not any(np.isin(held.X[:, 1], fit.X[:, 1]).any() or held.X.max() >= 240 for fit, held in by_group)
    assert all(held.X[:, 0].min() - fit.X[:, 0].max() == 3 for fit, held in in_time)


@pytest.mark.parametrize(
    ("params", "choosing", "final"), [({}, 32, 254), ({"border_count": 9}, 9, 9), ({"max_bin": 9}, 9, 9)]
)
def test_catboost_has_fewer_borders_only_while_it_chooses(params, choosing, final, monkeypatch):
    from granubench.models.baselines.boosting.catboost import CatBoostClassifier

    models, original = [], CatBoostClassifier._fitted
    monkeypatch.setattr(
        CatBoostClassifier, "_fitted", lambda *given: models.append(original(*given)) or models[-1]
    )
    X = np.random.default_rng(0).normal(size=(300, 2))
    method = quick("catboost", iterations=3, **params).replace(tune={"depth": [1, 2]}, tuned_by="accuracy")
    train(method, table(X, 1 * (X[:, 0] > 0)), SPLIT)
    *others, last = (model.get_all_params()["border_count"] for model in models)
    assert (set(others), last) == ({choosing}, final)


def test_a_target_of_tiny_spread_is_learned():
    X = np.random.default_rng(0).normal(size=(300, 2))
    data = Dataset("regression", X, 1e3 + 1e-6 * X[:, 0], ["a", "b"], "y")
    predicted = train(quick("xgboost"), data, SPLIT).predict_from(X[240:])
    assert np.corrcoef(predicted, X[240:, 0])[0, 1] > 0.95


@pytest.mark.parametrize(
    ("name", "params", "message"),
    [
        ("lightgbm", {"num_leafs": 4}, "did you mean 'num_leaves'"),
        ("xgboost", {"max_dept": 4}, "did you mean 'max_depth'"),
        ("xgboost", {"stopping_folds": 0}, "from 1 to 5"),
        ("xgboost", {"n_jobs": 4}, "set by granubench"),
        ("catboost", {"n_estimators": 4}, "write iterations for n_estimators"),
    ],
)
def test_a_wrong_parameter_is_refused(tmp_path, name, params, message):
    with pytest.raises(UserError, match=message):
        read_design(write_study(tmp_path, [{"model": name, "params": params}]))


def test_a_missing_library_is_refused_with_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(family, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"catboost is not installed. Run pip install 'PATH\[boosting\]'"):
        read_design(write_study(tmp_path, [{"model": "catboost"}]))


def test_the_librarys_version_is_recorded(tmp_path):
    import xgboost

    plan = make_plan(read_design(write_study(tmp_path, [{"model": "xgboost"}])))
    assert list(plan.experiments["e"].settings["xgboost"]["libraries"].values()) == [xgboost.__version__]
