import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import ROOT, write_study
from fitted import fit_split
from made_series import LINEAR, PERSISTENCE, RBFN, SEASONAL, analysed, autoregression
from matplotlib.dates import num2date

from calibration.naive import rate
from calibration.outcome import Scenario, rates
from calibration.series import PATHS
from granubench import load
from granubench.core.errors import UserError
from granubench.core.fits import Fit
from granubench.deploy.model_file import save
from granubench.deploy.refit import refit
from granubench.drawing.style import figure_style
from granubench.report.text.verdicts import verdicts
from granubench.report.view import View
from granubench.stats.measure import Measure
from granubench.stats.trivial import AgainstTrivial
from granubench.study.design import read_design
from granubench.study.plan import make_plan
from granubench.tasks.series.figures import forecasts
from granubench.tasks.series.fitting import card_facts
from granubench.tasks.series.report import _sentence, method_text

MONTHS = pd.date_range("1980-01", periods=400, freq="MS")
SEASON = 3 * np.sin(np.arange(400) * np.pi / 6)
SEASONAL_TREND = pd.DataFrame(
    {"t": MONTHS, "y": 0.2 * np.arange(400) + SEASON + 0.3 * autoregression(0, 400, 0)}
)


@pytest.mark.parametrize("listed", [{}, {"persistence": PERSISTENCE, "seasonal_naive": SEASONAL}])
def test_a_verdict_says_who_beats_the_naive_forecasts_whether_or_not_they_are_listed(listed, own):
    dataset = own(SEASONAL_TREND, time="t", lags=13)
    analysis = analysed(dataset, {"good": LINEAR, "raw": RBFN.replace(follow_level=False)} | listed)
    (verdict,) = verdicts(analysis).by_dataset
    y = dataset.y
    last, season = (Measure.named("mse").text(np.mean((y[-116:] - y[-116 - k : -k]) ** 2)) for k in (1, 12))
    assert f"Repeating the last value scores {last}, and the last season {season} in MSE." in verdict
    assert verdict.endswith("good beats these naive forecasts; raw scores no better.")
    assert "On s, all methods but the naive ones" in method_text(analysis.experiment)[0]


def test_a_verdict_says_when_nothing_beats_the_last_value(own):
    dataset = own(SEASONAL_TREND[["y"]], lags=2)
    analysis = analysed(dataset, {"raw": RBFN.replace(follow_level=False)})
    assert verdicts(analysis).by_dataset[0].endswith("No method beats that naive forecast.")
    assert method_text(analysis.experiment) == []


@pytest.mark.parametrize(("steps", "tested"), [(12, True), (40, False)])
def test_it_takes_four_paths_to_test(steps, tested, own):
    dataset = own(SEASONAL_TREND, time="t", lags=13)
    analysis = analysed(dataset, {"good": LINEAR, "seasonal": SEASONAL}, {"kind": "paths", "steps": steps})
    assert (analysis.verdict("s", "good", "seasonal") != "untested") == tested
    assert ("too few forecasts for a test" not in verdicts(analysis).by_dataset[0]) == tested


@pytest.mark.slow
def test_error_rates_on_paths_and_against_the_naive_forecasts():
    assert rates(Scenario(*PATHS[1]), 150).false_positive <= 0.09
    assert rate(100, 150, 0.7) <= 0.07 < 0.8 < rate(20, 150, 0, gain=2)


def test_a_figure_has_the_dates_on_its_axis(own):
    analysis = analysed(
        own(SEASONAL_TREND, time="t", lags=13), {"good": LINEAR}, {"kind": "paths", "steps": 12}
    )
    with figure_style():
        (drawn,) = forecasts(View(analysis), {"good": "k"})
    (axes,) = drawn.figure.axes
    observed, _, starts = axes.lines
    assert [day.date() for day in num2date(observed.get_xydata()[:, 0])] == list(MONTHS[-116:].date)
    assert (axes.get_xlabel(), len(starts.get_xdata())) == ("t", 10)


def test_the_card_counts_the_splits_where_they_decided_differently():
    fits = [Fit(0, fold, info={"level": text}) for fold, text in enumerate(["Raw.", "Changes.", "Changes."])]
    assert card_facts(fits) == {"level": "In 1 of 3 splits: Raw. In 2 of 3 splits: Changes."}
    assert card_facts([*fits[1:], Fit(0, 0)]) == {"level": "Changes."}
    assert card_facts([]) == {}


def test_the_papers_keep_their_series_raw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    experiments = read_design(ROOT / "workflow" / "studies" / "papers.yaml").experiments.values()
    methods = [one for own in experiments if "gas_furnace" in own.datasets for one in own.methods.values()]
    assert methods and all(method.follow_level is False for method in methods)


def test_only_the_series_of_a_mixed_experiment_depends_on_the_series_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    methods = [{"name": "m", "model": "rbfn", "learner": "pinv"}]
    study = write_study(tmp_path, methods, ["mackey_glass", "diabetes"], protocol="holdout")
    plan = make_plan(read_design(study))
    (experiment,) = plan.experiments.values()

    def series_modules(dataset):
        """Those in the digests of its rows, its folds and its fits."""
        fits = plan.fits[experiment.fits[dataset]["m"][0]]
        codes = plan.datasets[experiment.datasets[dataset]].code, plan.folds[fits.folds].code, fits.code
        files = [map(Path, plan.code[code]) for code in codes]
        return [{file.stem for file in own if file.parent.name == "series"} for own in files]

    rows, folds, fits = series_modules("mackey_glass")
    assert rows >= {"dataset", "recipe", "calendar", "clock", "timeline", "seasons"}
    assert folds >= {"level", "stationarity"} and fits >= {"fitting", "level", "stationarity", "paths"}
    assert series_modules("diabetes") == [set(), set(), set()]


def test_a_series_of_classes_is_classified_and_has_no_naive_forecast(own, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = SEASONAL_TREND.assign(y=np.where(MONTHS.month <= 6, "up", "down"))  # the opposite of lag 6
    frame.to_csv("s.csv", index=False)
    datasets = {"s": {"path": "s.csv", "target": "y", "time": "t", "lags": 6}}
    study = {
        "name": "s",
        "datasets": datasets,
        "experiments": {"e": {"datasets": ["s"], "protocol": "holdout"}},
    }
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    experiment = read_design(tmp_path / "study.yaml").experiments["e"]
    assert experiment.task == "classification" and "persistence" not in experiment.methods
    dataset = own(frame, time="t", lags=6)
    (split,) = experiment.protocol.splits(dataset, "s", 0, 0)
    fit = fit_split(experiment.methods["linear"], dataset, split, "holdout")
    assert np.array_equal(fit.arrays["test_prediction"], fit.arrays["test_truth"])
    assert "test_time" in fit.arrays and "test_last_known" not in fit.arrays and "level" not in fit.info


def test_seasonal_naive_needs_a_season(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match="needs the series' season"):
        read_design(
            write_study(tmp_path, [{"model": "seasonal_naive"}], ["mackey_glass"], protocol="holdout")
        )


def test_a_saved_model_follows_co2_and_flags_only_what_is_new(tmp_path, monkeypatch, cases):
    monkeypatch.chdir(tmp_path)
    co2 = pd.read_csv(cases / "series" / "co2_monthly.csv")
    co2[:-60].to_csv("co2.csv", index=False)
    found, own = {}, {"co2": {"path": "co2.csv", "target": "co2", "time": "date", "lags": 13}}
    for follow in (None, False):
        methods = [{"name": "m", "model": "rbfn", "learner": "pinv"}]
        study = write_study(tmp_path, methods, ["co2"], own, protocol="holdout", follow_level=follow)
        save(refit(read_design(study), "co2", "m", None), tmp_path / f"{follow}.model")
        found[follow] = load(f"{follow}.model").annotate(co2)[-60:]
    error, raw_error = (np.sqrt(np.mean((rows.predicted_co2 - rows.co2) ** 2)) for rows in found.values())
    assert error < 0.5 < 2 < raw_error
    assert found[None].outside_training_range.mean() < 0.3 < 0.9 < found[False].outside_training_range.mean()
    co2.loc[len(co2) - 2, "co2"] += 10
    assert load("None.model").annotate(co2).outside_training_range.iloc[-1]


def test_a_gap_that_had_no_test_is_not_called_unshown():
    found = AgainstTrivial({"last_known": 0.07}, {"good": "untested"})
    said = _sentence(found, Measure.named("mse"), "by a gap that this free run cannot test")
    assert said.endswith("in MSE. good scores better, by a gap that this free run cannot test.")
