from itertools import combinations

import numpy as np
import pytest

from granubench.granulation.hcm import apex_table


def squared_error(values, centres):
    return (np.abs(values[:, None] - centres).min(axis=1) ** 2).sum()


@pytest.mark.parametrize("seed", range(20))
def test_hcm_finds_the_best_of_all_partitions(seed):
    rng = np.random.default_rng(seed)
    values = np.sort(rng.lognormal(size=rng.integers(8, 30)).round(1))
    for k, apexes in zip((2, 3), apex_table(rng.permutation(values)[None], "hcm")[0], strict=True):
        least = min(
            sum(part.var() * len(part) for part in np.split(values, cuts))
            for cuts in combinations(range(1, len(values)), k - 1)
        )
        assert squared_error(values, apexes[:k]) == pytest.approx(least)


def test_minmax_spreads_apexes_evenly():
    np.testing.assert_array_equal(
        apex_table(np.array([[9.0, 1, 2]]), "minmax")[0], [[1, 9, np.nan], [1, 5, 9]]
    )


@pytest.mark.parametrize("method", ["hcm", "minmax"])
def test_no_more_apexes_than_distinct_values(method):
    binary, constant, rounding = apex_table(np.array([[0, 1, 1], [4, 4, 4], [0.3, 0.1 + 0.2, 0.3]]), method)
    np.testing.assert_array_equal(binary, [[0, 1, np.nan]] * 2)
    np.testing.assert_array_equal(constant, [[4, np.nan, np.nan]] * 2)
    assert np.isfinite(rounding).sum() == 2


def test_apexes_of_fig_4(mirror):
    rate = np.loadtxt(next((mirror / "gas_furnace").iterdir()), delimiter=",", skiprows=1)[:148, 0]
    u, published = 0.60 - 0.04 * rate, np.array([0.558, 0.633])
    ours = apex_table(u[None], "hcm")[0, 0, :2]
    # The published pair is a local optimum of HCM, just beside the global one.
    np.testing.assert_allclose(ours, published, atol=0.002)
    assert squared_error(u, ours) < squared_error(u, published) < 1.005 * squared_error(u, ours)
