"""That a cell is blank is information."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from granubench.core.dataset import Dataset
from granubench.training.encoding import Encoder

NAN = np.nan


@pytest.mark.parametrize(
    ("name", "mark"), [("ticks.csv", b",x,"), ("ticks.csv", b",1,"), ("basket.arff", b",x,")]
)
def test_a_mark_or_a_blank_tells_the_classes_apart(name, mark, own, cases):
    dataset = own((cases / "tables" / name).read_bytes().replace(b",x,", mark), -1)
    train, test = np.array_split(np.arange(len(dataset.y)), 2)
    X = Encoder.fit(dataset, train).transform(dataset.X)
    tree = DecisionTreeClassifier(random_state=0).fit(X[train], dataset.y[train])
    assert tree.score(X[test], dataset.y[test]) == 1


def test_only_the_training_rows_decide_the_indicators():
    X = np.array([[1, 0, 5], [3, NAN, 5], [NAN, 1, 8], [9, 1, NAN], [NAN, NAN, 1]])
    dataset = Dataset("regression", X, np.arange(5.0), ["a", "c", "b"], "y", categories={"c": ["u", "v"]})
    encoder = Encoder.fit(dataset, np.arange(3))
    assert encoder.names == ["a", "c = u", "c = v", "b", "a is blank", "c is blank"]
    assert encoder.transform(X[3:]).tolist() == [[9, 0, 1, 5, 0, 0], [2, 0, 0, 1, 1, 1]]
    assert encoder.imputed == [0, 2]
    assert Encoder.fit(dataset, np.array([4])).transform(X[:1]).tolist() == [[1, 5, 0, 0]]
