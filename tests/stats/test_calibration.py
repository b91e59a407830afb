"""A quick part of `make calibration`. With so few studies, the limits allow for their sampling error."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from own_files import catalogued
from scipy import stats

from calibration.__main__ import (
    LEAST_POWER,
    MOST_FALSE_EQUIVALENCE,
    MOST_FALSE_POSITIVES,
    RESULTS,
    misses,
    summary,
)
from calibration.outcome import rates
from calibration.scenarios import SCENARIOS
from granubench import RBFNRegressor
from granubench.protocols.contract import PROTOCOLS
from granubench.stats.paired import series_mean, with_seeds

BY_SETTING = {(one.protocol, one.setting): one for one in SCENARIOS}
QUICK = {
    ("cv", "300 rows, noisy, 1 seed"): 200,
    ("cv", "60 rows, linear"): 150,
    ("cv", "300 rows, a rare class, `balanced_accuracy`"): 100,
    ("holdout", "8 groups of 40 rows, linear, 30 seeds"): 50,
    ("holdout", "series, 150 independent forecasts"): 300,
    ("holdout", "series, 150 forecasts, ρ = 0.9"): 300,
    ("holdout", "series, 150 forecasts, noisy"): 300,
    ("svc2004", "6 writers, linear"): 100,
    ("across datasets", "21 datasets, the loss on one in seven"): 50,
    ("across datasets", "10 datasets, and 7 copies of one"): 50,
}


@pytest.mark.slow
@pytest.mark.parametrize(("row", "studies"), QUICK.items(), ids=lambda value: str(value))
def test_error_rates(row, studies):
    found = rates(BY_SETTING[row], studies)
    assert found.false_positive <= stats.binom.ppf(0.9, studies, MOST_FALSE_POSITIVES) / studies
    assert found.false_equivalence <= stats.binom.ppf(0.9, studies, MOST_FALSE_EQUIVALENCE) / studies
    assert found.difference_covered >= 0.85
    measured = pd.read_csv(RESULTS, index_col=["protocol", "setting"]).loc[row, "power"]
    assert found.power >= stats.binom.ppf(0.01, studies, min(measured, 0.99)) / studies


@pytest.mark.slow
def test_three_holdouts_find_ten_points_on_300_rows():
    found = rates(BY_SETTING["holdout", "300 rows, linear"], 400)
    assert 0.24 <= found.power < found.oracle_power


@pytest.mark.slow
def test_a_few_large_errors_make_no_false_winner():
    found = rates(BY_SETTING["cv", "200 rows, 2% make half of the MSE"], 300)
    most = stats.binom.ppf(0.9, 300, MOST_FALSE_POSITIVES) / 300
    assert found.false_positive <= most < found.textbook_false_positive
    assert found.power >= LEAST_POWER * found.oracle_power


@pytest.mark.slow
def test_the_interval_of_a_heavy_tailed_mse_covers():
    assert rates(BY_SETTING["cv", "200 rows, errors from t₃"], 400).score_covered >= 0.88


def test_every_tested_protocol_has_a_row_in_the_manual():
    kinds = {protocol.name for protocol in PROTOCOLS.values() if not protocol.about.optimism}
    assert kinds <= {one.protocol for one in SCENARIOS}
    results = pd.read_csv(RESULTS)
    assert list(zip(results["protocol"], results["setting"], strict=True)) == list(BY_SETTING)
    assert summary(results) in (Path(__file__).parents[2] / "docs/findings.md").read_text(encoding="utf-8")


def test_the_recorded_rates_keep_their_limits():
    results = pd.read_csv(RESULTS)
    assert misses(results) == []
    assert len(misses(results.assign(false_positive=0.08))) == len(results)
    assert "the mean power on tables" in misses(results.assign(power=0.5 * results["oracle_power"]))


def test_the_default_rbfn_does_not_beat_itself_on_the_furnace(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("GRANUBENCH_MIRROR", str(mirror))
    furnace = catalogued("gas_furnace", tmp_path)
    X, y, random = furnace.X, furnace.y, np.random.default_rng(0)
    models = (RBFNRegressor(random_state=seed).fit(X[:148], y[:148]) for seed in range(18))
    losses = np.array([(model.predict(X[148:]) - y[148:]) ** 2 for model in models])
    significant = []
    for _ in range(400):
        gaps = np.subtract(*losses[random.permutation(18)[:6].reshape(2, 3)])
        significant.append(with_seeds(series_mean(gaps.mean(axis=0)), gaps.mean(axis=1)).p <= 0.05)
    assert np.mean(significant) <= MOST_FALSE_POSITIVES
