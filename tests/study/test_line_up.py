"""An experiment that lists no methods."""

import json

import pytest

from granubench.core.errors import UserError
from granubench.study.design import read_design
from granubench.study.plan import make_plan
from granubench.tasks.contract import TASKS

TREES = ["random_forest", "gradient_boosting"]
CLASSIFIERS = ["rbfn+auto", "readable", "linear", "svm", *TREES, "majority"]
REGRESSORS = ["rbfn+auto", "tsk+hybrid", "sofpnn+ga", "readable", "linear", "svm", *TREES, "majority"]
FUNCTIONS = {"problems": {"suite": "cec2022", "dimension": 10}, "budget": 500}


@pytest.fixture
def planned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan(own=None, **experiment):
        (tmp_path / "study.yaml").write_text(
            json.dumps({"name": "s", "datasets": own or {}, "experiments": {"e": experiment}})
        )
        return make_plan(read_design(tmp_path / "study.yaml")).experiments["e"]

    return plan


@pytest.mark.parametrize(
    ("experiment", "expected"),
    [
        ({"datasets": "iris"}, CLASSIFIERS),
        ({"datasets": "iris", "class_weight": "balanced"}, CLASSIFIERS),
        ({"datasets": "iris", "metric": "log_loss"}, [name for name in CLASSIFIERS if name != "svm"]),
        ({"datasets": "yacht"}, REGRESSORS),
        ({"datasets": "gas_furnace", "protocol": "holdout"}, [*REGRESSORS, "persistence"]),
        ({"datasets": ["gas_furnace", "yacht"], "protocol": "holdout"}, REGRESSORS),
        (FUNCTIONS, ["lshade", "cmaes", "de", "pso", "jaya", "random"]),
    ],
)
def test_the_line_up_suits_the_task_the_data_and_the_metric(planned, experiment, expected):
    found = planned(**experiment)
    assert (list(found.methods), found.control) == (expected, None)


def test_a_series_with_a_season_gets_both_naive_forecasts(planned, tmp_path):
    (tmp_path / "s.csv").write_text("y\n" + "\n".join(str(t % 4 + t / 7) for t in range(80)))
    own = {"s": {"path": "s.csv", "target": "y", "lags": 4, "season": 4}}
    found = planned(own, datasets="s", protocol="holdout")
    assert list(found.methods) == [*REGRESSORS, "persistence", "seasonal_naive"]


def test_verifiers_are_tested_against_plain_dtw(planned):
    signatures = {"datasets": "svc2004_task2", "protocol": "svc2004"}
    found = planned(**signatures)
    assert (list(found.methods), found.control) == (["rbfn+auto", "hen+jaya_pinv", "linear", "dtw"], "dtw")
    assert planned(**signatures, control="linear").control == "linear"
    assert planned(**signatures, methods=[{"model": ["linear", "dtw"]}]).control is None


def test_it_shares_its_fits_with_the_same_methods_listed(planned):
    listed = planned(datasets="iris", methods=[{"model": "svm"}, {"model": "rbfn", "learner": "auto"}])
    assert listed.fits["iris"].items() <= planned(datasets="iris").fits["iris"].items()


def test_every_task_that_a_study_can_pose_has_one():
    assert [task.name for task in TASKS.values() if not task.line_up] == ["center_bias"]


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ({"datasets": "iris", "control": "knn"}, "control: .*'knn'"),
        ({"datasets": "iris", "metric": "loss"}, "list the methods"),
        ({"datasets": "iris", "methods": []}, "methods: .*at least 1"),
        ({"datasets": ["iris", "yacht"]}, "one task, but iris is classification"),
        (FUNCTIONS | {"class_weight": "balanced"}, "class_weight is for classes"),
    ],
)
def test_refusals(planned, experiment, message):
    with pytest.raises(UserError, match=message):
        planned(**experiment)
