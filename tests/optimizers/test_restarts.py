import numpy as np
import pytest
from fitted import fit_split

from granubench import OwnLoop
from granubench.core.dataset import Dataset
from granubench.core.split import Split
from granubench.models.learner import Learner
from granubench.models.method import Method

X = np.random.default_rng(0).normal(size=(60, 2))


class Ten(OwnLoop):
    def run(self, function):
        function.batch(self.rng.random((10, self.n_variables)))


@pytest.mark.parametrize(
    ("model", "params"), [("hen", {"budget": 50}), ("sofpnn", {"budget": 60, "max_layers": 1})]
)
def test_a_models_fit_records_its_optimisers_restarts(model, params, monkeypatch):
    monkeypatch.setattr("granubench.optimizers.driver.Ten", Ten, raising=False)

    def info(optimizer):
        method = Method(model=model, learner_spec=Learner(optimizer=optimizer), params=params)
        split = Split(0, 0, "", 7, np.arange(50), np.arange(50, 60))
        return fit_split(method, Dataset("regression", X, X[:, 0], ["a", "b"], "y"), split, "cv").info

    assert info("granubench.optimizers.driver.Ten")["restarts"] == params["budget"] // 10 - 1
    assert "restarts" not in info("jaya")
