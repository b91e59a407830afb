import numpy as np
import pytest

from granubench.optimizers.binary_genetic import BinaryGeneticAlgorithm, roulette
from granubench.optimizers.driver import minimize


@pytest.mark.parametrize(
    ("losses", "fitness"),
    [
        ([0, 1, 3], [1, 1 / 2, 1 / 4]),
        ([5, 5, 5], [1, 1, 1]),
        ([1, 1, 1.01], [1 / 2, 1 / 2, 1 / 2.01]),
        ([-4, -3, -1], [1, 1 / 2, 1 / 4]),
        ([np.inf, 1, np.inf], [0, 1, 0]),
        ([np.inf] * 3, [1, 1, 1]),
    ],
)
def test_roulette_shares(losses, fitness):
    landed = roulette(np.array(losses, dtype=float), np.arange(10_000) / 10_000)
    np.testing.assert_allclose(
        np.bincount(landed, minlength=3) / 10_000, fitness / np.sum(fitness), atol=2e-4
    )


def offspring(members, **rates):
    search = BinaryGeneticAlgorithm(members.shape[1], np.random.default_rng(0), len(members), **rates)
    search.members = members
    search.tell(members, np.ones(len(members)))
    return search.ask()[1:]


def test_crossover_cuts_once_at_the_stated_rate():
    children = offspring(np.repeat([[False] * 41, [True] * 41], 4000, axis=0), mutation=0)
    cuts = np.diff(children.astype(int)).astype(bool)
    assert cuts.sum(axis=1).max() == 1
    assert cuts.any(axis=0).all()
    # Half of the pairs have like parents, where a cut cannot be seen.
    assert cuts.any(axis=1).mean() == pytest.approx(0.65 / 2, abs=0.02)


def test_mutation_inverts_bits_at_the_stated_rate():
    assert offspring(np.ones((1001, 41), dtype=bool)).mean() == pytest.approx(0.9, abs=0.005)


def test_the_best_member_survives():
    search, best = BinaryGeneticAlgorithm(41, np.random.default_rng(1), population=7), []
    for _ in range(40):
        members = search.ask()
        best.append(members.sum(axis=1).min())
        search.tell(members, members.sum(axis=1).astype(float))
    assert best == sorted(best, reverse=True)
    assert best[-1] < best[0]


@pytest.mark.parametrize("offset", [0, -100])
def test_it_finds_a_hidden_string(offset):
    hidden = np.arange(20) % 2
    optimizer = BinaryGeneticAlgorithm(20, np.random.default_rng(0), 30, mutation=0.03)
    search = minimize(optimizer, lambda bits: np.abs(bits - hidden).sum(axis=1) + offset, 20, 3003)
    np.testing.assert_array_equal(search.best, hidden)
    assert search.evaluations == 3003
