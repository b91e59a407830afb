"""The methods paragraph and the table of settings say what ran."""

import json
from importlib.metadata import version

import pandas as pd
import pytest
from commands import ROOT, write_study

from granubench.core.errors import UserError
from granubench.core.fits import Fit
from granubench.report.tables.settings import settings_table
from granubench.report.text.methods_paragraph import methods_paragraph, works_cited
from granubench.report.text.training import software_sentences, training_sentences
from granubench.results.migration import migrated
from granubench.results.provenance import ExperimentEntry
from granubench.results.reader import Results
from granubench.stats.analysis import Analysis
from granubench.stats.experiment import Experiment, experiments_of
from granubench.stats.measure import Measure
from granubench.study.design import read_design
from granubench.study.plan import make_plan

OWN = """
import yaml
class Model:
    def __init__(self, depth=4, link=lambda x: x, limit=float("inf")): pass
    fit = predict = None
class Search:
    def __init__(self, n, rng, step=0.5): pass
    ask = tell = None
"""
METHODS = [
    {"model": "rbfn", "learner": "de_pinv", "params": {"budget": "300"}},
    {"model": "hen", "learner": ["ga", "auto", {"name": "own", "optimizer": "mine.Search"}]},
    {"model": "sofpnn", "learner": "ga"},
    {"model": "svm", "name": "fixed", "params": {"C": 1, "gamma": 0.1}},
    {"model": "knn"},
    {"estimator": "mine.Model", "tune": {"depth": [1, 2]}},
]
SPENT = {"rbfn+de_pinv": [300, 300], "hen+auto": [28, 46], "sofpnn+ga": [6000, 9000]}


def planned(folder, methods, **options):
    (folder / "mine.py").write_text(OWN)
    design = make_plan(read_design(write_study(folder, methods, **options))).experiments["e"]
    return json.loads(json.dumps(design.model_dump(), allow_nan=False)) | {
        "optimistic": False,
        "datasets": {"iris": {}},
    }


def with_scores(design, **more):
    rows = [(name, fold, "accuracy", 0.9) for name in design["methods"] for fold in (0, 1)]
    rows += [
        (name, fold, "evaluations", n) for name, counts in SPENT.items() for fold, n in enumerate(counts)
    ]
    scores = pd.DataFrame(rows, columns=["method", "fold", "metric", "value"])
    scores = scores.assign(dataset="iris", seed=0, unit="", n_train=75, n_test=75)
    return Experiment("e", migrated(ExperimentEntry(**design)), scores, Measure.named("accuracy"), **more)


def test_the_paragraph_says_what_ran(tmp_path):
    experiment = with_scores(planned(tmp_path, METHODS))
    text = " ".join(training_sentences(experiment) + software_sentences([experiment], {"numpy": "9"}))
    for part in (
        "the estimator mine.Model (as Model)",
        "hen+own searched the widths by the optimiser mine.Search.",
        "hen+ga searched the weights by a real-coded genetic algorithm",
        "sofpnn+ga searched the node structures by a bit-string genetic algorithm",
        "unequal: 300 evaluations (rbfn+de_pinv), 30,000 evaluations (hen+ga, hen+own) and "
        "3,000 evaluations a layer (sofpnn+ga)",
        "in all were 28 to 46 for hen+auto and 6,000 to 9,000 for sofpnn+ga.",
        "We tuned knn for the pooled accuracy in 3 inner folds of at most 2,000 rows",
        "We tuned Model for the pooled accuracy in 3 inner folds of each training set.",
        "We did not tune fixed.",
        f"The software was numpy 9 and PyYAML {version('PyYAML')}.",
    ):
        assert part in text
    assert "gradient" not in text
    cited = {work.split()[0].strip(",") for work in works_cited([(experiment, text)])}
    assert cited == {
        "Chang",
        "Cortes",
        "Cover",
        "Eshelman",
        "Hanmandlu",
        "Park",
        "Pedregosa",
        "Radhakrishnan",
        "Rasmussen",
        "Storn",
    }


def test_the_table_has_every_setting_with_its_default(tmp_path):
    table = settings_table(with_scores(planned(tmp_path, METHODS)))
    values = {(method, key): value for method, key, value in table.rows}
    expected = {
        ("rbfn+de_pinv", "budget"): "300",
        ("rbfn+de_pinv", "n_centers"): "3",
        ("rbfn+de_pinv", "optimizer: crossover"): "0.9",
        ("hen+own", "optimizer: step"): "0.5",
        ("hen+auto", "ridge"): None,
        ("sofpnn+ga", "membership"): "gaussian",
        ("sofpnn+ga", "optimizer: crossover"): "0.65",
        ("fixed", "C"): "1",
        ("fixed", "kernel"): "rbf",
        ("knn", "n_neighbors"): "{(127, 63), 31, 15, 7, 3, 1}, up to half the rows",
        ("Model", "depth"): "{1, 2}",
        ("Model", "link"): "<lambda>",
        ("Model", "version of PyYAML"): version("PyYAML"),
    }
    assert {key: values.get(key) for key in expected} == expected


def test_results_without_recorded_settings_claim_only_what_they_hold(tmp_path):
    design = planned(tmp_path, METHODS)
    del design["settings"]
    design["methods"]["rbfn+de_pinv"]["params"]["budget"] = "300"
    chosen = {"knn": {"n_neighbors": 3}, "Model": {"depth": 1}}
    experiment = with_scores(design, fits=lambda _, name: [Fit(0, 0, info={"chosen": chosen.get(name, {})})])
    text = " ".join(training_sentences(experiment))
    assert "We tuned knn for the error rate" in text and "We did not tune fixed." in text
    assert "300 evaluations (rbfn+de_pinv)" in text and "grew" not in text
    assert "no record of the defaults" in settings_table(experiment).caption


def test_a_stored_study_of_format_1_names_its_own_versions():
    results = Results(ROOT / "tests/stored/format1/study")
    text = methods_paragraph(Analysis(experiments_of(results)[0]), results.provenance["versions"])
    assert "30,000 evaluations (hen+jaya_pinv)" in text and "granubench 0.1.0, python 3.11.7" in text


def test_two_algorithms_of_one_name_are_two_levels(tmp_path):
    def grid(models, learners):
        return Analysis(with_scores(planned(tmp_path, [{"model": models, "learner": learners}]))).grid

    assert grid(["rbfn", "sofpnn"], ["ga", "jaya"]) is None
    assert grid(["rbfn", "hen", "sofpnn"], ["ga", "jaya"]).to_numpy().tolist() == [
        ["rbfn+ga", "rbfn+jaya"],
        ["hen+ga", "hen+jaya"],
    ]
    assert grid(["rbfn", "sofpnn"], ["jaya", {"name": "de", "optimizer": "de"}]).shape == (2, 2)


def test_searches_is_refused_where_no_model_uses_it(tmp_path):
    learner = {"optimizer": "de", "searches": ["weights"]}
    assert len(planned(tmp_path, [{"model": ["rbfn", "sofpnn"], "learner": learner}])["methods"]) == 2
    with pytest.raises(UserError, match="remove the learner's key 'searches'"):
        planned(tmp_path, [{"model": "sofpnn", "learner": learner}])


def test_a_random_search_is_described_and_unset_defaults_are_left_out(tmp_path):
    tune = {"C": {"low": 0.01, "high": 100, "log": True}, "degree": {"low": 2, "high": 4}}
    entry = {"estimator": "sklearn.svm.SVC", "tune": tune, "trials": 12}
    forest = {"model": "random_forest", "params": {"max_depth": None}}
    experiment = with_scores(planned(tmp_path, [entry, forest]))
    paragraph = " ".join(training_sentences(experiment))
    assert "of each training set, by random search with 12 trials (Bergstra and Bengio 2012)." in paragraph
    assert "For SVC we drew C log-uniformly from 0.01 to 100 and degree uniformly from 2 to 4." in paragraph
    assert any("Random search for" in work for work in works_cited([(experiment, paragraph)]))
    shown = {(method, key): value for method, key, value in settings_table(experiment).rows}
    assert shown["SVC", "C"] == "{numbers from 0.01 to 100.0, log-uniform}"
    assert shown["SVC", "degree"] == "{whole numbers from 2 to 4, uniform}"
    assert (shown["SVC", "trials"], shown["SVC", "kernel"]) == ("12", "rbf")
    assert shown["random_forest", "max_depth"] == "null" and ("random_forest", "max_samples") not in shown
