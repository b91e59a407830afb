"""`auto`'s warped unit and its learning, against scikit-learn, quadrature and numerical derivatives."""

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import make_friedman1
from sklearn.gaussian_process.kernels import Matern
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import laplacian_kernel

from granubench import RBFNClassifier, RBFNRegressor
from granubench.models.granular.auto import kernel_ridge, likelihoods, radial
from granubench.models.granular.auto.evidence import JITTER, Evidence
from granubench.models.granular.auto.rows import Examples
from granubench.models.granular.auto.warping import Ramps, Warping


def by_definition(unit, X):
    smooth, rough, summed = (
        np.column_stack([np.interp(*own) for own in zip(X.T, unit.knots, warps, strict=True)])
        for warps in unit.warps
    )
    bells = 1 / (1 + (summed[:, None] - summed) ** 2)
    first, second, *others = unit.amplitudes
    return first * Matern(nu=2.5)(smooth) + second * laplacian_kernel(rough, gamma=1) + bells @ others


def drawn(seed, n_rows, n_features):
    """Skewed, tied and binary features, with parameters near the prior's centre."""
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(n_rows, n_features)).round(1)
    X[:, -1] = X[:, -1] > 1
    warping = Warping(Ramps.of(X, steps=3), spread=0.5, amplitude=2.0)
    return rng, X, warping, {name: 0.4 * rng.normal(size=own.shape) for name, own in warping.scales.items()}


@pytest.mark.parametrize("n_features", [1, 2, 5])
def test_the_unit_is_the_sum_of_its_three_terms(n_features):
    rng, X, warping, parameters = drawn(n_features, 70, n_features)
    unit, rows = warping.unit(parameters), np.vstack([X, rng.normal(size=(20, n_features)) * 30])
    places = unit.placed(rows)
    assert (np.diff(unit.warps) >= 0).all()
    assert unit.between(places, places) == pytest.approx(by_definition(unit, rows), abs=2e-5)


@pytest.mark.parametrize("likelihood", [likelihoods.normal, likelihoods.probit])
@pytest.mark.parametrize("groups", [None, np.arange(90) // 4])
def test_the_gradient_is_that_of_the_marginal_likelihood(likelihood, groups):
    rng, X, warping, parameters = drawn(0, 90, 3)
    targets = (rng.random((90, 2)) < 0.4).astype(float)
    evidence = Evidence(warping, likelihood, X, targets, groups, 90, 0.2)
    evidence.take(likelihood(targets, rng.normal(size=(90, 2)), np.ones((90, 2)), 1.0))

    def loss(p):
        unit = warping.unit(p)
        covariance = by_definition(unit, X) + 1 + JITTER * (unit.amplitudes.sum() + 1) * np.eye(90)
        if groups is not None:
            covariance += 0.3 * np.exp(p["group"]) * (groups[:, None] == groups)
        return -sum(
            np.sum(
                stats.multivariate_normal(cov=covariance + np.diag(0.2 * np.exp(p["noise"]) / w)).logpdf(y.T)
            )
            for w, y in evidence.sites.columns()
        )

    for name, found in evidence.gradient(parameters)[0].items():
        step = 1e-5 * rng.normal(size=found.shape)
        above, below = (loss(parameters | {name: parameters[name] + sign * step}) for sign in (1, -1))
        assert (found * step).sum() == pytest.approx((above - below) / 2, rel=2e-3, abs=1e-8), name


@pytest.mark.parametrize(("mean", "variance", "label"), [(0, 1, 1), (2, 0.3, 0), (-1, 5, 0), (-4, 0.1, 1)])
def test_a_probit_site_gives_the_moments_of_the_true_posterior(mean, variance, label):
    latent = np.linspace(-30, 30, 60_001)
    density = stats.norm(mean, variance**0.5).pdf(latent) * stats.norm.cdf((2 * label - 1) * latent)
    expected = np.average(latent, weights=density)
    weight, target = likelihoods.probit(*(np.full((1, 1), float(v)) for v in (label, mean, variance)), 1.0)
    precision = 1 / variance + weight.item()
    assert (mean / variance + (weight * target).item()) / precision == pytest.approx(expected)
    assert 1 / precision == pytest.approx(np.average((latent - expected) ** 2, weights=density))


def test_students_weights_are_those_of_lange_where_the_output_is_known():
    errors = np.array([[0.0], [1.0], [-10.0]])
    weights = likelihoods.student(errors, 0 * errors, 0 * errors, 4.0).weights
    assert weights == pytest.approx(9 / (8 + errors**2 / 4))


def test_single_precision_solves_as_double_does():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 4))
    targets = np.sin(X[:, :1] * X[:, 1:2])
    rows, units = Examples(X, targets - targets.mean(), np.ones(900)), laplacian_kernel(X, X[:200])
    outputs = []
    for precision in (np.float32, np.float64):
        blocks = ((own, units[own].astype(precision)) for own in (slice(500), slice(500, 900)))
        weights, bias = kernel_ridge.weights_at_centers(blocks, units[:200], rows, 0.01)
        outputs.append(units @ weights + bias)
    assert outputs[0] == pytest.approx(outputs[1], abs=2e-3)


def regressor(X, y, **ties):
    return RBFNRegressor(learner="auto", random_state=0).fit(X, y, **ties)


def test_it_finds_five_inputs_among_forty():
    X, y = make_friedman1(1250, 40, noise=1, random_state=3)
    model = regressor(X[:250], y[:250])
    assert sorted(np.argsort(model.relevance_)[-5:]) == [0, 1, 2, 3, 4]
    assert model.score(X[250:], y[250:]) > 0.92  # The noise allows 0.96.


def test_it_finds_a_step_among_outliers():
    rng = np.random.default_rng(0)
    X = rng.random((2400, 4))
    truth = 3 * (X[:, 0] > 0.6) + X[:, 1] + 0.3
    y = truth + 6 * (rng.random(2400) < 0.05) - 0.3
    errors = regressor(X[:400], y[:400]).predict(X[400:]) - truth[400:]
    assert np.median(np.abs(errors)) < 0.15 and abs(errors.mean()) < 0.15


def test_a_feature_that_only_tells_groups_apart_is_not_taken_for_a_signal():
    rng = np.random.default_rng(0)
    groups = np.arange(300) // 15
    X = np.column_stack([rng.normal(size=300), rng.normal(size=(20, 3))[groups]])
    y = X[:, 0] + rng.normal(size=20)[groups] + 0.1 * rng.normal(size=300)
    new = rng.normal(size=(1000, 4))
    told, untold = (
        np.var(regressor(X, y, **ties).predict(new) - new[:, 0]) for ties in ({"groups": groups}, {})
    )
    assert told < 0.5 * untold


def test_two_classes_get_probabilities_near_the_true_ones():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.lognormal(size=3300), rng.integers(2, size=(3300, 5))])
    chance = 1 / (1 + np.exp(1 - 2 * np.log(X[:, 0]) - 2 * X[:, 1]))
    y = rng.random(3300) < chance
    model = RBFNClassifier(learner="auto", random_state=0).fit(X[:1300], y[:1300])
    assert log_loss(y[1300:], model.predict_proba(X[1300:])) < 1.03 * log_loss(y[1300:], chance[1300:])


def test_a_large_table_of_classes_is_solved_jointly(monkeypatch):
    monkeypatch.setattr(radial, "MOST_OWN_GRANULES", 200)
    monkeypatch.setattr(radial, "CLUSTERS", 60)
    X = np.random.default_rng(0).normal(size=(1500, 2))
    y = np.digitize(np.hypot(*X.T), [0.8, 1.5])
    model = RBFNClassifier(learner="auto", random_state=0).fit(X[:500], y[:500])
    assert model.n_rules_ == 60 and model.score(X[500:], y[500:]) > 0.93
    assert model.decision_function(X) == pytest.approx(
        model.hidden_layer()(model._scaled(X)) @ model.weights_ + model.bias_
    )
