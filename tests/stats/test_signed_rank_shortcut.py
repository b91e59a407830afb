import numpy as np
import pytest

from granubench.stats.ranks import bayesian_signed_rank


@pytest.mark.parametrize("seed", range(8))
def test_the_bayesian_test_agrees_with_the_sum_over_all_pairs(seed):
    random = np.random.default_rng(seed)
    # Whole numbers, so that many pairs lie on the edge of the ROPE.
    gaps, rope = random.integers(-4, 6, 5 + 3 * seed).astype(float), seed % 3
    points = np.r_[0, gaps]
    weights = random.dirichlet([0.5, *np.ones(len(gaps))], 40_000)
    below, above = (
        ((weights @ np.heaviside(sign * (points[:, None] + points) - 2 * rope, 0.5)) * weights).sum(axis=1)
        for sign in (-1, 1)
    )
    expected = np.bincount(np.argmax([below, 1 - below - above, above], axis=0), minlength=3) / len(weights)
    assert bayesian_signed_rank(gaps, rope) == pytest.approx(expected, abs=0.015)
