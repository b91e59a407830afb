"""Cases in which a plausible rule gives the wrong verdict."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from report.made_up import Study
from sklearn.metrics import balanced_accuracy_score

from granubench.core.fits import write_fits
from granubench.datasets.overlap import fingerprint, related
from granubench.report.text.verdicts import verdicts
from granubench.stats.analysis import ACROSS
from granubench.stats.selection import score_of_choosing


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


def sentences(analysis):
    return " ".join(verdicts(analysis).in_order())


def test_a_deterministic_forecaster_has_an_interval(study):
    errors = np.random.default_rng(0).normal(0, 0.4, 145)
    study.series("e", np.arange(145.0), {"a": [np.arange(145.0) + errors] * 3})
    (half_width,) = study.analyses()["e"].summary["half_width"]
    assert half_width == approx(2 * np.std(errors**2) / 145**0.5, rel=0.5)


def test_one_seed_is_about_the_fitted_models(study):
    truth, random = np.arange(100.0), np.random.default_rng(0)
    study.series(
        "e", truth, {"a": [truth + random.normal(size=100)], "b": [truth + random.normal(0, 3, 100)]}
    )
    analysis = study.analyses()["e"]
    assert analysis.verdict("furnace", "a", "b") == "a_better"
    assert "about these fitted models" in sentences(analysis)


@pytest.mark.parametrize(
    ("rows", "group_size", "verdict"),
    [(60, 1, "undecided"), (1000, 1, "equivalent"), (1000, 50, "undecided")],
)
def test_agreement_is_equivalence_only_on_enough_rows(study, rows, group_size, verdict):
    truth = np.arange(rows) % 2
    guess = truth ^ (np.arange(rows) % 7 == 0)
    study.cross_validated(
        "e", truth, {"a": [guess] * 5, "b": [guess] * 5}, groups=np.arange(rows) // group_size
    )
    row = study.analyses()["e"].pair("d", "a", "b")
    assert (row["p"], row["verdict"]) == (1, verdict)
    assert row["low"] < 0 < row["high"]


def test_agreement_on_few_rows_is_no_equivalence_in_scores_from_elsewhere(study):
    study.given("e", {"d": {"a": np.full((3, 10), 0.9), "b": np.full((3, 10), 0.9)}})
    assert study.analyses()["e"].verdict("d", "a", "b") == "undecided"


@pytest.mark.parametrize(("losses", "verdict"), [(3, "undecided"), (0, "equivalent")])
def test_a_few_large_losses_are_no_equivalence(study, losses, verdict):
    study.given("e", {f"d{i}": {"a": 0.9 - 0.2 * (i < losses), "b": 0.9} for i in range(21)})
    analysis = study.analyses()["e"]
    assert analysis.pair(ACROSS, "a", "b")["p_rope"] > 0.95
    assert analysis.verdict(ACROSS, "a", "b") == verdict
    assert ("Practically equivalent" in sentences(analysis)) == (verdict == "equivalent")


def test_copies_of_a_dataset_count_as_one(study):
    design = study.given("e", {f"d{i}": {"a": 0.9 + i / 1000, "b": 0.8} for i in range(8)})
    for about in design["datasets"].values():
        about["card"] = {"sha256": "one file"}
    analysis = study.analyses()["e"]
    row = analysis.pair(ACROSS, "a", "b")
    assert (row["n"], row["verdict"], row["difference"]) == (1, "out_of_reach", approx(0.1035))
    assert "count as one" in sentences(analysis)


def test_shared_rows_are_found_in_other_files():
    random = np.random.default_rng(0)
    X, other = random.normal(size=(2, 3000, 6)).round(3)
    tables = {
        "whole": X,
        "other": other,
        "some rows": random.permutation(X)[:400],
        "flags": random.integers(2, size=(500, 4)),
        "other columns": np.c_[other[::-1, 3:0:-1], random.normal(size=3000)],
        "other flags": random.integers(2, size=(500, 4)),
        "years": np.c_[np.arange(1950, 2020), random.normal(size=70)],
        "same years": np.c_[np.arange(1950, 2020), random.normal(size=70)],
    }
    groups = related({name: {"fingerprint": fingerprint(table)} for name, table in tables.items()})
    assert [names for names in groups if len(names) > 1] == [
        ["whole", "some rows"],
        ["other", "other columns"],
    ]


def test_a_method_that_always_fails_is_in_no_test(study):
    random = np.random.default_rng(0)
    values = {f"d{i}": {name: random.normal(0.9, 0.01, 3) for name in "ab"} for i in range(9)}
    design = study.given("e", values, control="broken")
    design["methods"]["broken"] = design["methods"]["a"]
    for dataset in values:
        for fold in range(3):
            study.score("e", dataset, "broken", 0, fold, {"failed": 1, "trivial_accuracy": 0.3})
    analysis = study.analyses()["e"]
    assert "broken" not in {*analysis.summary["method"], *pd.DataFrame(analysis.comparisons)["method_b"]}
    assert analysis.ranking.friedman.p > 0.05
    assert "Every fit of broken failed" in sentences(analysis)
    assert "The control failed" in sentences(analysis)


def test_stored_scores_of_folds_that_lack_a_class_are_pooled(study):
    truth = np.r_[np.arange(98) % 2, 2, 2]
    study.cross_validated("e", truth, {"a": [truth % 2] * 3, "b": [truth] * 3}, metric="balanced_accuracy")
    analysis = study.analyses()["e"]
    assert analysis.means.at["d", "a"] == approx(balanced_accuracy_score(truth, truth % 2))
    # The whole gap rests on two rows, however many seeds agree on it.
    assert analysis.verdict("d", "a", "b") == "undecided"


def test_pooled_scores_without_their_rows_are_not_tested(study):
    seeds = np.array([[0.7], [0.701], [0.702]]).repeat(5, axis=1)
    study.given("e", {"d": {"a": seeds, "b": 1.01 * seeds}}, metric="f1_macro")
    assert study.analyses()["e"].verdict("d", "a", "b") == "untested"


def test_a_solver_that_did_not_converge_is_named(study):
    truth = np.arange(40) % 2
    design = study.cross_validated("e", truth, {"a": [truth], "b": [truth]})
    first, *others = study.fits["e", "b"]
    write_fits(
        study.folder / design["fits"]["d"]["b"][0], [replace(first, info={"unconverged": True}), *others]
    )
    assert "The solver of b stopped before it converged in 1 of its 5 fits" in sentences(
        study.analyses()["e"]
    )


def test_the_best_of_seven_guessers_scores_as_chance(study):
    random, truth = np.random.default_rng(0), np.arange(200) % 2
    for draw in range(20):
        study.cross_validated(
            f"e{draw}", truth, {name: random.integers(2, size=(1, 200)) for name in "abcdefg"}, 2
        )
    analyses = study.analyses().values()
    corrected = [score_of_choosing(one.experiment.sample("d"), list("abcdefg"), 1) for one in analyses]
    assert np.mean([one.means.max(axis=None) for one in analyses]) > 0.54
    assert np.mean(corrected) == approx(0.5, abs=0.015)


def test_the_choice_between_equals_scores_no_worse_than_either(study):
    truth, odd = np.arange(200) % 2, np.arange(200) // 2 % 2
    study.cross_validated("e", truth, {"a": [truth ^ odd], "b": [truth ^ (1 - odd)]})
    assert score_of_choosing(study.analyses()["e"].experiment.sample("d"), ["a", "b"], 1) == approx(0.5)


def test_a_clear_winner_keeps_its_score(study):
    random, truth = np.random.default_rng(0), np.arange(300) % 2
    study.cross_validated(
        "e", truth, {name: [truth ^ (random.random(300) < miss)] for name, miss in (("a", 0.1), ("b", 0.4))}
    )
    analysis = study.analyses()["e"]
    assert score_of_choosing(analysis.experiment.sample("d"), ["a", "b"], 1) == approx(
        analysis.means.at["d", "a"], abs=0.003
    )
