"""The verdict against always answering the commonest class."""

from scipy import stats

from calibration.majority import SETTINGS
from calibration.outcome import ALPHA


def test_a_useless_method_seldom_passes_and_a_useful_one_does():
    setting = next(iter(SETTINGS.values()))
    assert setting.rate(setting.useless, 60) <= stats.binom.ppf(0.9, 60, ALPHA) / 60
    assert setting.rate(setting.useful, 10) >= 0.7
