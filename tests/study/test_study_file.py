import re

import pytest
from commands import ROOT

from granubench.core.errors import UserError
from granubench.study.design import read_design

GOOD = """\
name: demo
experiments:
  e:
    datasets: [iris]
    protocol: {kind: cv, folds: 5}
    methods:
      - {model: [rbfn, hen], learner: [pinv, jaya], params: {ridge: 1e-8}}
      - {model: svm}
"""


def design(folder, text, encoding="utf-8"):
    (folder / "study.yaml").write_text(text, encoding=encoding)
    return read_design(folder / "study.yaml")


def methods(folder, entry):
    return design(folder, GOOD.split("      - ")[0] + f"      - {entry}").experiments["e"].methods


def test_lists_cross_and_exponents_are_numbers(tmp_path):
    found = design(tmp_path, GOOD).experiments["e"].methods
    assert list(found) == ["rbfn+pinv", "rbfn+jaya", "hen+pinv", "hen+jaya", "svm"]
    assert found["hen+jaya"].params == {"ridge": 1e-8}


def test_a_list_under_params_is_one_value_and_a_sweep_is_many(tmp_path):
    assert list(methods(tmp_path, "{model: mlp, params: {hidden_layer_sizes: [8, 4]}}")) == ["mlp"]
    swept = methods(tmp_path, "{model: hen, name: 'HEN {form}', sweep: {form: [hanman], n_centers: [1, 2]}}")
    assert list(swept) == ["HEN hanman[n_centers=1]", "HEN hanman[n_centers=2]"]
    assert swept["HEN hanman[n_centers=2]"].params == {"form": "hanman", "n_centers": 2}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_saved_in_any_usual_encoding(tmp_path, encoding):
    text = GOOD.replace("demo", "étude").replace("\n", "\r\n")
    assert design(tmp_path, text, encoding).name == "étude"


@pytest.mark.parametrize("name", ["e\u0301tude", "परीक्षा"])
def test_a_name_may_have_combining_signs(tmp_path, name):
    assert design(tmp_path, GOOD.replace("demo", name)).name == name


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("protocol", "protocl", "experiments.e: unknown key 'protocl'; did you mean 'protocol'?"),
        ("folds", "fold", "experiments.e.protocol: unknown key 'fold'; did you mean 'folds'?"),
        ("kind: cv", "kind: holdot", "did you mean 'holdout'?"),
        ("kind: cv", "kind: holdout", "takes no key 'folds'"),
        ("kind: cv", "kind: rolling", "iris is none"),
        ("kind: cv", "kind: svc2004", "protocols for signatures"),
        ("folds: 5", "folds: 500", "only 150 rows"),
        ("[iris]", "[irsi]", "did you mean 'iris'?"),
        ("[iris]", "[iris, iris]", "listed twice"),
        ("[iris]", "[{path: a.csv, target: y}]", "under the top-level key datasets"),
        ("[iris]", "[iris, diabetes]", "one task"),
        ("[iris]", "[gas_furnace]", "shuffled folds would train on its future"),
        ("[iris]", "[iris]\n    metric: mse", "no metric of classification"),
        ("[iris]", "[iris]\n    control: svn", "did you mean 'svm'?"),
        ("[iris]", "[iris]\n    seeds: 0", "experiments.e.seeds: must be greater"),
        ("[iris]", "[iris]\n    datasets: [wine]", "line 5, column 5: the key 'datasets' is repeated"),
        ("[iris]", "[iris", "line 5"),
        ("rbfn,", "rbf,", "did you mean 'rbfn'?"),
        ("pinv,", "pinvv,", "did you mean 'pinv'?"),
        ("pinv,", "{optimizer: cmas},", "did you mean 'cmaes'?"),
        ("pinv,", "{optimizer: de, settings: {populaton: 9}},", "did you mean 'population'?"),
        ("ridge", "rigde", "methods[0]: params: unknown key 'rigde'; did you mean 'ridge'?"),
        ("ridge: 1e-8", "random_state: 1", "set by the study"),
        ("{model: svm}", "{model: svm, params: {gama: 1}}", "did you mean 'gamma'?"),
        ("{model: svm}", "{model: svm, learner: jaya}", "takes no learner"),
        ("{model: svm}", "{model: hen, learner: jaya}", "two methods are called 'hen+jaya'"),
        ("{model: svm}", "{model: svm, tune: {C: [1, -1]}}", "'C' parameter"),
        ("{model: svm}", "{estimator: fractions.Fraction}", "needs the methods fit and predict"),
        (
            "pinv,",
            "{optimizer: de, settings: {population: 3}},",
            "population: must be greater than or equal to 4",
        ),
        ("pinv,", "{optimizer: lbfgs, searches: centers},", "needs a gradient"),
        ("pinv,", "mine.Wolf,", "learner: {optimizer: mine.Wolf}"),
        ("pinv,", "{optimizer: fractions.Fraction},", "granubench.OwnLoop"),
        ("{model: svm}", "{model: persistence}", "numeric series"),
        ("{model: svm}", "{estimator: nowhere.Model}", "No module named 'nowhere'"),
        ("{model: svm}", "{estimator: sklearn.svm.SVCC}", "did you mean 'SVC'?"),
        ("{model: svm}", "{estimator: sklearn.svm.SVC, tune: {gama: [1]}}", "did you mean 'gamma'?"),
        ("demo", "../demo", "cannot name a results folder"),
        ("demo", "'..'", "cannot name a results folder"),
        ("demo", "demo\ndatasets: {iris: {path: no.csv, target: y}}", "no.csv cannot be read"),
        ("demo", "demo\ndatasets: {d: {path: a.csv, targt: y}}", "did you mean 'target'?"),
        ("demo", "demo\nclaims: [{text: t, experiment: e, method: svn, worst: true}]", "did you mean 'svm'?"),
        (GOOD, "", "expected YAML keys with values"),
    ],
)
def test_refusals_name_the_key_and_suggest(tmp_path, old, new, message):
    with pytest.raises(UserError, match=re.escape(message)):
        design(tmp_path, GOOD.replace(old, new))


@pytest.mark.parametrize(
    "path", [ROOT / "config.yaml", *(ROOT / "workflow" / "studies").glob("*.yaml")], ids=lambda p: p.name
)
def test_bundled_studies_are_valid(path):
    assert read_design(path).name in ("default", path.stem)
