import numpy as np
import pytest

from granubench import OwnLoop
from granubench.core.errors import UserError
from granubench.optimizers.contract import OPTIMIZERS, optimizer_of
from granubench.optimizers.driver import minimize

GENERAL = [optimizer.name for optimizer in OPTIMIZERS.values() if optimizer.general]
CENTRE = np.array([0.3, 0.6, 0.8])


def sphere(points):
    return ((points - CENTRE) ** 2).sum(axis=1)


def run(name, objective=sphere, budget=3000, seed=0, **settings):
    optimizer = OPTIMIZERS[name].build(3, np.random.default_rng(seed), settings, budget)
    return minimize(optimizer, objective, 3, budget, lambda x: (objective(x[None])[0], 2 * (x - CENTRE)))


@pytest.mark.parametrize("name", GENERAL)
@pytest.mark.parametrize("budget", [1, 7, 103])
def test_budget_is_spent_exactly(name, budget):
    seen = []

    def counting(points):
        seen.extend(points)
        return sphere(points)

    has_gradient = OPTIMIZERS[name].needs_gradient
    outcome = run(name, counting, budget, **({} if has_gradient else {"population": 20}))
    assert outcome.evaluations == budget
    assert len(seen) == ((budget + 1) // 2 if has_gradient else budget)
    assert np.min(seen) >= 0 and np.max(seen) <= 1
    assert outcome.loss == sphere(np.array(seen)).min()


@pytest.mark.parametrize("name", GENERAL)
def test_finds_the_minimum_of_a_sphere(name):
    outcome = run(name)
    assert outcome.loss < {"random": 1e-2, "woa": 1e-4}.get(name, 1e-5)
    assert outcome.curve[:, -1].tolist() == [3000, outcome.loss]
    assert (np.diff(outcome.curve[1]) <= 0).all()


@pytest.mark.parametrize("name", GENERAL)
def test_nan_never_wins(name):
    outcome = run(name, lambda points: np.where(points[:, 0] < 0.5, np.nan, sphere(points)))
    assert outcome.best[0] >= 0.5 and np.isfinite(outcome.curve).all()
    with pytest.raises(FloatingPointError, match="NaN"):
        run(name, lambda points: np.full(len(points), np.nan), 200)


@pytest.mark.parametrize("name", GENERAL)
def test_the_seed_decides_the_search(name):
    first, again, other = (run(name, budget=20, seed=seed).curve for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("transform", [lambda x: x - 5, lambda x: 1 + 0.01 * x])
def test_genetic_selection_ignores_the_sign_and_scale_of_losses(transform):
    assert sphere(run("ga", lambda points: transform(sphere(points))).best[None]) < 1e-5


def test_genetic_algorithm_runs_on_a_constant_objective():
    assert run("ga", lambda points: np.ones(len(points)), 500).loss == 1


class Proposes:
    def __init__(self, proposal):
        self.proposal = proposal

    def ask(self):
        return self.proposal

    def tell(self, candidates, losses):
        self.told = candidates


@pytest.mark.parametrize(
    ("proposal", "message"),
    [
        ([], "no candidates"),
        (np.zeros(3), r"must be \(candidates, 3\)"),
        (np.zeros((2, 4)), r"shape \(2, 4\)"),
        ([[0, np.nan, 0]], "NaN"),
        ([[0, 1, 0], [1]], "not an array"),
        (None, "shape"),
    ],
)
def test_bad_proposals_get_a_clear_error(proposal, message):
    with pytest.raises(UserError, match=f"Proposes.*{message}"):
        minimize(Proposes(proposal), sphere, 3, 10)


def test_proposals_are_clipped_in_a_copy():
    optimizer = Proposes(np.array([[-1.0, np.inf, 0.5]]))
    minimize(optimizer, sphere, 3, 2)
    assert optimizer.told.tolist() == [[0, 1, 0.5]] and optimizer.proposal[0, 0] == -1


def test_an_own_loop_is_stopped_even_if_it_catches_exceptions():
    class Stubborn(OwnLoop):
        def run(self, function):
            for _ in range(10_000):
                try:
                    function(self.rng.random(self.n_variables))
                except Exception:
                    pytest.fail("the end of the budget looked like an error")

    assert minimize(Stubborn(3, np.random.default_rng(0)), sphere, 3, 50).evaluations == 50


def test_an_own_loop_that_evaluates_nothing_is_refused():
    class Idle(OwnLoop):
        def run(self, function):
            pass

    with pytest.raises(UserError, match="without calling"):
        minimize(Idle(3, None), sphere, 3, 50)


def test_only_an_argument_budget_with_no_default_is_told_the_budget():
    def told(factory, **settings):
        return optimizer_of(factory).build(3, None, settings, 700)

    assert told(lambda n_variables, rng, budget, population=5: budget) == 700
    assert told(lambda n_variables, rng, *, budget: budget) == 700
    assert told(lambda n_variables, rng, budget=9: budget) == 9
    assert told(lambda n_variables, rng, budget: budget, budget=9) == 9
    assert told(lambda n_variables, rng, **settings: settings) == {}


def test_an_optimiser_works_in_the_box_that_it_asks_for():
    optimizer, seen = Proposes([[-7.0, 0.0, 2.5]]), []
    optimizer.search_box = (-5, 5)
    outcome = minimize(optimizer, lambda points: seen.extend(points.tolist()) or sphere(points), 3, 2)
    assert optimizer.told.tolist() == [[-5, 0, 2.5]]
    assert seen[0] == outcome.best.tolist() == [0, 0.5, 0.75]


def test_a_gradient_is_in_the_units_of_the_optimisers_box():
    class Checks(OwnLoop):
        search_box = (-5, 5)

        def run(self, function):
            loss, gradient = function.with_gradient([1, 2, 3])
            self.slopes = gradient[0], (function([1 + 1e-6, 2, 3]) - loss) / 1e-6

    optimizer = Checks(3, None)
    minimize(optimizer, sphere, 3, 3, lambda x: (sphere(x[None])[0], 2 * (x - CENTRE)))
    assert optimizer.slopes == pytest.approx((0.06, 0.06), rel=1e-4)


@pytest.mark.parametrize("box", [(1, 1), (1, -1), (0, np.inf), 5, "centred", (0, 1, 2)])
def test_a_box_that_is_none_is_refused(box):
    optimizer = Proposes([[0, 0, 0]])
    optimizer.search_box = box
    with pytest.raises(UserError, match=r"Proposes\.search_box must be"):
        minimize(optimizer, sphere, 3, 2)


@pytest.mark.parametrize(("budget", "restarts"), [(4, 0), (10, 0), (11, 1), (35, 3)])
def test_restarts_are_counted(budget, restarts):
    class Ten(OwnLoop):
        def run(self, function):
            function.batch(self.rng.random((10, 3)))

    assert minimize(Ten(3, np.random.default_rng(0)), sphere, 3, budget).restarts == restarts
    assert run("jaya", budget=budget).restarts is None
