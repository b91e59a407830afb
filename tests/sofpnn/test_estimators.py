import pickle
import subprocess
import sys
import tracemalloc
from dataclasses import fields
from itertools import pairwise

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_friedman1
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from granubench import SOFPNNClassifier, SOFPNNRegressor
from granubench.core.errors import UserError
from granubench.granulation import hcm
from granubench.models.sofpnn import designs, least_squares, structures
from granubench.models.sofpnn.layer import Layer
from granubench.models.sofpnn.network import sources
from granubench.models.sofpnn.spec import PRESETS, SOFPNN, Params, Settings
from granubench.models.sofpnn.warm import warm

X, y = make_friedman1(240, 5, noise=0.5, random_state=0)
QUICK = {"population": 20, "generations": 4, "kept_nodes": 6, "random_state": 0}


def regressor(**params):
    return SOFPNNRegressor(**QUICK | params)


@parametrize_with_checks([regressor(), SOFPNNClassifier(**QUICK)])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


def test_parameters_are_declared_alike():
    assert set(regressor().get_params()) == {*Params.model_fields, "learner", "ordered", "random_state"}
    assert {"preset", *(field.name for field in fields(Settings))} == set(Params.model_fields)


def test_a_given_parameter_overrides_the_preset():
    settings = Params(preset="paper", membership="gaussian").settings()
    assert (settings.membership, settings.generations, settings.clip) == ("gaussian", 150, False)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"max_inputs": 4}, "max_inputs=4"),
        ({"membership": "round"}, "'triangular' or 'gaussian'"),
        ({"polynomial_types": []}, "polynomial_types"),
        ({"random_state": -1}, "random_state"),
        ({"learner": "jaja"}, "did you mean 'jaya'"),
        ({"learner": {"settings": {}}}, "optimizer: this key is required"),
        ({"learner": {"optimizer": "jaya", "setings": {}}}, "did you mean 'settings'"),
        ({"learner": {"optimizer": "jaya", "settings": {"size": 3}}}, "size"),
    ],
)
def test_bad_parameters_are_refused(params, message):
    with pytest.raises(UserError, match=message):
        regressor(**params).fit(X, y)


def test_bad_data_is_refused():
    with pytest.raises(UserError, match="rescale"):
        regressor().fit(X * 1e200, y)
    with pytest.raises(UserError, match="granulate"):
        regressor().fit(X, y, granules=regressor().granulate(X[:, :2], y))
    with pytest.raises(UserError, match="overflows"):
        regressor(preset="paper", polynomial_types=[3]).fit(X, y).predict(X * 1e200)


def test_an_endless_exhaustive_search_is_refused_with_its_size():
    with pytest.raises(UserError, match=r"42,348,800 in the first layer"):
        SOFPNNRegressor(learner="exhaustive", max_inputs=3).fit(np.tile(X, 40), y)


@pytest.mark.parametrize("learner", ["ga", "jaya"])
def test_no_search_beats_the_exhaustive_one(learner):
    optimum = regressor(learner="exhaustive", max_layers=1).fit(X, y).loss_
    assert regressor(learner=learner, max_layers=1, population=2, generations=1).fit(X, y).loss_ > optimum
    assert regressor(learner=learner, max_layers=1, population=100, generations=50).fit(X, y).loss_ == optimum


def test_a_users_optimizer_spends_the_exact_budget():
    asked = []

    class Guess:
        def __init__(self, n_variables, rng, size):
            self.ask = lambda: rng.random((size, n_variables))

        def tell(self, candidates, losses):
            asked.append(len(losses))

    model = regressor(learner={"optimizer": Guess, "settings": {"size": 7}, "name": "mine"}, max_layers=2)
    assert model.fit(X, y).n_evaluations_ == 160
    assert asked == [7] * 22


@pytest.mark.parametrize("learner", SOFPNN.learners)
def test_each_distinct_node_is_scored_once(learner, monkeypatch):
    scored, losses = [], Layer.losses

    def recording(layer, nodes):
        scored.extend((layer, tuple(node)) for node in nodes)
        return losses(layer, nodes)

    monkeypatch.setattr(Layer, "losses", recording)
    model = regressor(learner=learner, generations=30).fit(X, y)
    assert len(set(scored)) == len(scored) == model.details_["distinct_nodes"].sum()


@pytest.mark.parametrize("validation", [None, (X[200:], y[200:])])
def test_granules_give_the_identical_model(validation):
    data = X[:200], y[:200]
    granules = regressor().granulate(*data)
    alone = regressor().fit(*data, validation=validation).predict(X)
    np.testing.assert_array_equal(regressor().fit(*data, granules, validation).predict(X), alone)
    shifted = {name: apexes + 0.1 for name, apexes in granules.items()}
    assert not np.allclose(regressor().fit(*data, shifted, validation).predict(X), alone)


def test_the_seed_settles_the_model():
    first, again, other = (regressor(random_state=seed).fit(X, y).predict(X) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


@pytest.mark.parametrize("clip", [False, True])
def test_the_record_is_of_the_model_that_predicts(clip):
    model = regressor(preset="paper", clip=clip, clip_margin=0, ridge=1e-4)
    errors = (model.fit(X[:150], y[:150], validation=(X[150:], y[150:])).predict(X) - y) ** 2
    assert model.loss_ == pytest.approx(errors[150:].mean())
    assert model.details_["training_error"][-1, -1] == pytest.approx(errors[:150].mean())
    assert model.curve_[:, -1].tolist() == [model.n_evaluations_, model.loss_]
    assert (np.diff(model.details_["selection_error"].ravel()) <= 0).all()


def test_a_series_selects_on_its_last_rows():
    model = regressor(ordered=True, refit=False, output_nodes=1).fit(X, y)
    assert model.loss_ == pytest.approx(np.mean((model.predict(X[180:]) - y[180:]) ** 2))


def test_validation_rows_only_select_unless_refitted():
    line = np.linspace(0, 1, 80)[:, None]
    only_node = {"ordered": True, "max_layers": 1, "max_rules": 2, "polynomial_types": [2], "clip": False}
    step = np.sin(line[:, 0]) + (np.arange(80) >= 60)
    for refit in (False, True):
        smooth, stepped = (
            regressor(refit=refit, **only_node).fit(line, t) for t in (np.sin(line[:, 0]), step)
        )
        assert np.allclose(smooth.predict(line), stepped.predict(line)) != refit


def test_growth_stops_at_a_layer_that_does_not_improve():
    model = regressor(max_layers=9, min_improvement=0.99).fit(X, y)
    assert (len(model.networks_[0]), model.n_evaluations_) == (1, 160)
    assert model.loss_ == regressor(max_layers=1).fit(X, y).loss_


def test_only_nodes_that_feed_the_output_are_kept():
    (network,) = regressor(preset="paper", consequent="T", kept_nodes=30).fit(X, y).networks_
    assert len(network) > len(network[-1]) == 1
    for earlier, later in pairwise(network):
        assert {signal for node in later for signal in sources(node)} == set(range(len(earlier)))


AWKWARD = {
    "constant": (np.column_stack([np.full(240, 0.1), X[:, :2]]), y),
    "all constant": (np.full((240, 2), 0.1), y),
    "binary": (X > 0.5, y),
    "xor": (np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (20, 1)), np.tile([-1, 1, 1, -1], 20)),
    "rare value": (np.column_stack([np.arange(240) == 239, X[:, 0]]), y),
    "duplicated": (X[:, [0, 0, 0, 1]], y),
    "collinear": (np.column_stack([X[:, :2], X[:, 0] - 2 * X[:, 1]]), y),
    "single input": (X[:, :1], y),
    "constant target": (X, np.full(240, 0.1)),
    "two rows": (X[:2], y[:2]),
    "wide": (np.random.default_rng(0).random((8, 300)), y[:8]),
    "extreme units": (X * [1e-200, 1e-90, 1e90, 1, 1e-6] + [0, 0, 0, 1e15, 1e9], y * 1e90),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_finite_predictions(case, preset):
    inputs, target = AWKWARD[case]
    for ordered in (False, True):
        model = regressor(preset=preset, max_inputs=3, ordered=ordered).fit(inputs, target)
        assert np.isfinite(model.predict(np.vstack([inputs, inputs[::-1] * 1.5]))).all()
    labels = np.arange(len(target)) % 3
    assert np.isfinite(
        SOFPNNClassifier(preset=preset, **QUICK).fit(inputs, labels).predict_proba(inputs)
    ).all()


def test_the_default_cannot_extrapolate_wildly():
    far = np.random.default_rng(0).standard_cauchy((2000, 5)) * 1e6
    assert np.abs(regressor().fit(X, y).predict(far) - y.mean()).max() < 1.5 * np.ptp(y)


def test_units_do_not_matter():
    model, scale = regressor(learner="exhaustive"), np.array([1e-6, 1, 1e6, 3, 0.5])
    expected = model.fit(X, y).predict(X)
    moved = X * scale + 7 * scale
    np.testing.assert_allclose(model.fit(moved, 1e3 * y - 5).predict(moved), 1e3 * expected - 5, rtol=1e-6)


def test_the_default_beats_a_line_on_a_curved_target():
    def error(model):
        return -cross_val_score(model, X, y, cv=KFold(3), scoring="neg_mean_squared_error").mean()

    assert error(SOFPNNRegressor(random_state=0)) < error(LinearRegression()) / 3


def test_the_classifier_learns_several_classes():
    flowers, species = load_iris(return_X_y=True)
    assert cross_val_score(SOFPNNClassifier(**QUICK), flowers, species, cv=3).mean() > 0.92


def test_prediction_needs_little_memory():
    model, many = regressor().fit(X, y), np.tile(X, (1000, 1))
    tracemalloc.start()
    predictions = model.predict(many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < many.nbytes
    np.testing.assert_allclose(predictions, np.tile(model.predict(X), 1000))


@pytest.mark.slow
def test_a_model_is_plain_data_that_predicts_without_numba(tmp_path):
    def plain(value):
        if isinstance(value, dict):
            return all(isinstance(key, str) for key in value) and plain(list(value.values()))
        if isinstance(value, list):
            return all(map(plain, value))
        return (
            value.dtype != object
            if isinstance(value, np.ndarray)
            else isinstance(value, int | float | str | None)
        )

    model = regressor().fit(X, y)
    assert plain({name: value for name, value in vars(model).items() if name not in model.get_params()})
    (tmp_path / "model").write_bytes(pickle.dumps(model))
    code = "import pickle, sys; pickle.load(open('model', 'rb')).predict([[0] * 5])"
    code += "; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_kernels_keep_one_signature():
    warm()
    SOFPNNClassifier(learner="exhaustive", **QUICK).fit(np.asfortranarray(X, dtype=np.float32), y // 10)
    regressor(preset="paper", ridge=1).fit(X[:, :1], y.astype(int), validation=(X[:1, :1], y[:1]))
    kernels = (hcm._best_runs, structures._decode, designs._write, least_squares._fit, least_squares._score)
    assert [len(kernel.signatures) for kernel in kernels] == [1] * 5


def test_the_papers_gas_furnace_result(mirror):
    rate, co2 = np.loadtxt(next((mirror / "gas_furnace").iterdir()), delimiter=",", skiprows=1).T
    lags, now = np.column_stack([series[i : 293 + i] for series in (rate, co2) for i in range(3)]), co2[3:]
    errors = []
    for seed in range(5):
        model = SOFPNNRegressor(preset="paper", random_state=seed)
        model.fit(lags[:148], now[:148], validation=(lags[148:], now[148:]))
        errors.append([part.mean() for part in np.split((model.predict(lags) - now) ** 2, [148])])
    assert (np.median(errors, axis=0) <= [0.012, 0.125]).all()
