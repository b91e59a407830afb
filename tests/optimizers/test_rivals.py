"""L-SHADE, grey wolves, whales and TLBO against steps worked by hand, and against published figures."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.lshade import PUBLISHED, outcome, published_means
from granubench.optimizers.contract import OPTIMIZERS
from granubench.optimizers.driver import minimize


class Draws:
    """A generator that gives these numbers in turn."""

    def __init__(self, *draws):
        self.draws = iter(draws)

    def random(self, size):
        return np.broadcast_to(next(self.draws), size)

    def integers(self, *bounds, size):
        return np.broadcast_to(next(self.draws), size)


def started(name, points, losses, budget, **settings):
    settings = {"population": len(points), **settings}
    optimizer = OPTIMIZERS[name].build(len(points[0]), np.random.default_rng(0), settings, budget)
    optimizer.tell(np.array(points, float), np.array(losses, float))
    return optimizer


def test_a_wolfs_step_by_hand():
    pack = started("gwo", [[0.4], [-0.2], [0.1], [0.8]], [1, 2, 3, 4], budget=8)
    pack.rng = Draws(np.reshape([0.75, 0.25], (2, 1, 1, 1)))
    # a = 1, A = C = 0.5. For the last wolf: 0.4 − 0.5·0.6, −0.2 − 0.5·0.9 and 0.1 − 0.5·0.75.
    assert pack.ask()[3, 0] == pytest.approx((0.1 - 0.65 - 0.275) / 3)
    pack.tell(np.array([[0.5], [0.6], [0.7], [0.9]]), np.array([9, 1.5, 9, 9]))
    assert pack.leaders.ravel().tolist() == [0.4, 0.6, -0.2]


def test_grey_wolves_reach_their_papers_figure_on_the_sphere():
    """The paper reports about 1e-27 for 30 variables, 30 wolves and 500 iterations."""

    def error(seed):
        pack = OPTIMIZERS["gwo"].build(30, np.random.default_rng(seed), {}, 15_000)
        return minimize(pack, lambda x: (x**2).sum(axis=1), 30, 15_000, domain=(-100, 100)).loss

    assert -32 < np.mean(np.log10([error(seed) for seed in range(5)])) < -26


def test_each_of_a_whales_three_moves_by_hand():
    pod = started("woa", [[0.2], [-0.4], [0.6]], [1, 2, 3], budget=12)
    r1, r2, r3, p = [1, 0.6, 0], [0.25] * 3, [0, 0, 0.75], [0.1, 0.1, 0.9]
    pod.rng = Draws(np.array([r1, r2, r3, p])[..., None], 2)
    # a = 1.5 and C = 0.5. A = 1.5 hunts the third whale, A = 0.3 the best, and the last spirals with l = 0.5.
    expected = [0.6 - 1.5 * 0.1, 0.2 - 0.3 * 0.5, 0.2 - 0.4 * np.exp(0.5)]
    assert pod.ask().ravel() == pytest.approx(expected)


def test_a_teacher_phase_and_a_learner_phase_by_hand():
    group = started("tlbo", [[0.1], [0.2], [0.6]], [1, 2, 3], budget=99)
    group.rng = Draws([[1], [2], [1]], 0.5, 1, 0.5)
    # The mean is 0.3, so the teacher's step is −0.2, or −0.5 under a factor of 2.
    taught = group.ask()
    assert taught.ravel() == pytest.approx([0, -0.05, 0.5])
    group.tell(taught, np.array([5, 0.5, 2.5]))
    # Now at 0.1, −0.05 and 0.5 with losses 1, 0.5 and 2.5, each meets the next.
    assert group.ask().ravel() == pytest.approx([0.1 - 0.075, -0.05 - 0.275, 0.5 - 0.2])


def test_lshades_selection_memory_and_archive_by_hand():
    shade = started("lshade", [[0.1], [0.2], [0.3], [0.4]], [1, 2, 3, 4], budget=99)
    shade.weights, shade.crossovers = np.array([0.9, 0.2, 0.9, 0.6]), np.array([0.9, 1, 0.9, 0.5])
    shade.tell(np.array([[0.5], [0.6], [0.7], [0.8]]), np.array([7, 1.5, 3, 2.5]))
    # The second and fourth gained 0.5 and 1.5. The third tied, which replaces it and teaches nothing.
    assert shade.members.ravel().tolist() == [0.1, 0.6, 0.8, 0.7]
    assert shade.archive.ravel().tolist() == [0.2, 0.4]
    assert shade.weight_memory[:2] == pytest.approx([0.56 / 1.0, 0.5])
    assert shade.crossover_memory[:2] == pytest.approx([0.875 / 1.25, 0.5])


def test_lshades_population_shrinks_in_a_line_from_18_a_variable_to_4():
    sizes = []
    shade = OPTIMIZERS["lshade"].build(5, np.random.default_rng(0), {}, 3000)
    minimize(shade, lambda x: sizes.append(len(x)) or x.sum(axis=1), 5, 3000)
    spent = np.cumsum([0, *sizes[:-2]])
    assert sizes[:-1] == pytest.approx(90 - 86 * spent / 3000, abs=0.5)
    assert len(shade.archive) <= round(2.6 * len(shade.members))


def test_an_lshade_mutant_that_leaves_the_box_goes_halfway_to_the_wall():
    shade = started("lshade", [[0.02], [0.05], [0.9], [0.96]] * 25, [1, 2, 3, 4] * 25, budget=10**6)
    trials = shade.ask()
    assert trials.min() > 0 and trials.max() < 1 and (trials == shade.members / 2).any()


def test_lshades_weights_are_cauchy_redrawn_until_positive():
    shade = started("lshade", np.full((4000, 1), 0.5), np.zeros(4000), budget=10**9)
    shade.ask()
    redrawn = stats.cauchy(0.5, 0.1).rvs(40_000, random_state=0)
    assert stats.ks_2samp(shade.weights, np.minimum(redrawn[redrawn > 0], 1)).pvalue > 0.01


def test_lshade_agrees_with_its_published_means_on_a_part_of_cec2014(oracles):
    """benchmarks/lshade.py runs all of it. Random search shows that the criterion can fail."""
    published = published_means(oracles / PUBLISHED.name)
    assert [outcome(number, published[number], runs=3).agrees for number in (1, 9, 15)] == [True] * 3
    assert not outcome(9, published[9], runs=3, optimizer="random").agrees
