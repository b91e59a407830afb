import numpy as np

from granubench.granulation.hcm import apex_table
from granubench.models.sofpnn.layer import Layer, Problem
from granubench.models.sofpnn.spec import Params


def test_nodes_fit_alike_among_more_signals_than_rows():
    random = np.random.default_rng(0)
    features, targets = random.normal(size=(50, 40)), random.normal(size=(2, 40))
    structures = np.array([[1, 0, 0, -1, -1], [2, 0, 1, 4, -1], [2, 0, 0, 2, 6]])
    losses = []
    for signals in (features[:4], features):
        bounds, settings = np.array([-9.0, 9.0]), Params().settings()
        layer = Layer(Problem(signals, targets, 30, apex_table(signals, "hcm"), bounds, settings), None)
        losses.append(layer.losses(structures))
    np.testing.assert_allclose(*losses, rtol=1e-9)
