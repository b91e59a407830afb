import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

from granubench.granulation import fcm
from granubench.granulation.fcm import fuzzy_c_means, with_fuzzifier


def test_iris_gives_the_well_known_centres():
    centers, _, m = with_fuzzifier(load_iris().data, 3, 0)
    known = [[5.004, 3.414, 1.483, 0.254], [5.889, 2.761, 4.364, 1.397], [6.775, 3.052, 5.647, 2.054]]
    assert m == 2
    assert np.allclose(centers[centers[:, 0].argsort()], known, atol=2e-3)


@pytest.mark.parametrize(("seed", "n_features"), [(0, 1), (1, 2), (2, 3), (3, 40)])
def test_the_result_solves_both_equations(seed, n_features):
    X = np.random.default_rng(seed).normal(size=(80, n_features))
    X = np.vstack([X, X[:20]])
    centers, u, m = with_fuzzifier(X, 4, seed)
    for row, grades in zip(X, u, strict=True):
        d = np.linalg.norm(centers - row, axis=1)
        assert np.allclose(grades, [1 / ((d[i] / d) ** (2 / (m - 1))).sum() for i in range(4)])
    assert np.allclose(centers, [np.average(X, axis=0, weights=u[:, i] ** m) for i in range(4)], atol=1e-3)


def test_centres_stay_apart_with_many_inputs(monkeypatch):
    X, blobs = make_blobs(300, 200, centers=5, cluster_std=20, random_state=0)
    centers, u = fuzzy_c_means(X, 5, 0)
    assert adjusted_rand_score(blobs, u.argmax(axis=1)) > 0.8
    monkeypatch.setattr(fcm, "MERGED", 0)
    assert pdist(fuzzy_c_means(X, 5, 0)[0]).max() < 0.01 * pdist(centers).min()


@pytest.mark.parametrize("n_distinct", [1, 2, 3])
def test_few_distinct_rows_are_a_cluster_each(n_distinct):
    X = np.tile(np.arange(2.0 * n_distinct).reshape(-1, 2), (5, 1))
    centers, u = fuzzy_c_means(X, 3, 0)
    assert u.shape == (len(X), n_distinct)
    assert np.array_equal(u @ centers, X)


def test_one_cluster_is_the_mean_and_a_row_on_a_centre_is_its_own():
    X = np.array([[-1.0], [0.0], [1.0]])
    centers, u = fuzzy_c_means(X, 1, 0)
    assert np.allclose(centers, 0) and np.array_equal(u, np.ones((3, 1)))
