import re

import numpy as np
import pytest
from sklearn.datasets import make_friedman1

from granubench import SOFPNNClassifier, SOFPNNRegressor
from granubench.core.errors import UserError

NAMES = ["depth", "flow", "z1_1", "heat", "load", "valve", "fixed"]
CURVED, TARGET = make_friedman1(300, 5, noise=0.3, random_state=0)
X = np.column_stack([CURVED * [1, 50, 0.01, 3, 1] - [0, 20, 0, -9, 0], CURVED[:, 3] > 0.5, np.full(300, 2)])
FAR = X.mean(axis=0) + (X - X.mean(axis=0)) * 3
QUICK = {"population": 30, "generations": 4, "kept_nodes": 8, "random_state": 0}


def membership(x, sets, label):
    apexes = {name: float(apex) for name, apex in re.findall(r"(\w+) at ([^,]+)", sets)}
    if width := re.search(r"width (\S+)", sets):
        return np.exp(-((x - apexes[label]) ** 2) / (2 * float(width[1]) ** 2))
    return np.interp(x, list(apexes.values()), [name == label for name in apexes])


def follow(text, inputs):
    """Evaluate the rules from their text alone, as a reader would."""
    values = dict(zip(NAMES, inputs.T, strict=True))
    for line in map(str.strip, text.splitlines()):
        if match := re.fullmatch(r"CLIP (\S+) to \[(\S+), (\S+)\]", line):
            values[match[1]] = np.clip(values[match[1]], float(match[2]), float(match[3]))
        elif line.startswith("NODE"):
            sets, weighted, total = {}, 0, 0
        elif match := re.fullmatch(r"SETS of (\S+): (.*)", line):
            sets[match[1]] = match[2]
        elif line.startswith("IF"):
            tests = re.findall(r"(\S+) is (\w+)", line)
            strength = np.prod([membership(values[name], sets[name], label) for name, label in tests], axis=0)
        elif match := re.fullmatch(r"THEN (\S+) = (.*)", line):
            weighted, total = (
                weighted + strength * eval(match[2].replace("^", "**"), dict(values)),
                total + strength,
            )
            values[match[1]] = weighted / (total + 1e-300)
        elif match := re.fullmatch(r"OUTPUT (\S+) = mean\((.*)\)", line):
            values[match[1]] = np.mean([values[name] for name in match[2].split(", ")], axis=0)
    return values


@pytest.mark.parametrize(
    ("params", "inputs"),
    [
        ({}, np.vstack([X, FAR])),
        ({"preset": "one_node"}, np.vstack([X, FAR])),
        ({"preset": "one_node", "polynomial_types": [3], "consequent": "T"}, np.vstack([X, FAR])),
        (
            {"consequent": "T", "max_inputs": 3, "granulation": "minmax", "clip_margin": 0},
            np.vstack([X, FAR]),
        ),
        ({"preset": "paper"}, X),
        ({"polynomial_types": [1], "membership": "triangular"}, FAR),
    ],
)
def test_the_rules_give_the_models_predictions(params, inputs):
    model = SOFPNNRegressor(**QUICK, **params).fit(X, TARGET)
    for digits, tolerance in ((17, 1e-8), (8, 1e-2)):
        read = follow(model.rules(NAMES, "yield", digits), inputs)["yield"]
        np.testing.assert_allclose(read, model.predict(inputs), atol=tolerance)


def test_the_rules_give_the_classifiers_decisions():
    labels = np.array(["low", "mid", "top"])[np.digitize(TARGET, [12, 17])]
    model = SOFPNNClassifier(**QUICK).fit(X, labels)
    read = follow(model.rules(NAMES, "grade"), X)
    best = np.argmax([read[f"score[{label}]"] for label in model.classes_], axis=0)
    np.testing.assert_array_equal(model.classes_[best], model.predict(X))

    text = model.fit(X, np.where(TARGET > 14, "pass", "fail")).rules(NAMES, "grade")
    assert "grade is pass if score[pass] > 0.5, else fail." in text
    np.testing.assert_array_equal(follow(text, X)["score[pass]"] > 0.5, model.predict(X) == "pass")


@pytest.mark.parametrize("max_rules", [2, 4, 6])
def test_one_node_fits_on_a_page(max_rules):
    text = SOFPNNRegressor(preset="one_node", max_rules=max_rules, random_state=0).fit(X, TARGET).rules()
    assert text.count("NODE ") == 1
    assert 2 <= text.count("  IF ") <= max_rules
    assert len(text.splitlines()) < 40


def test_names_must_match_the_features():
    with pytest.raises(UserError, match="2 names were given for 7 features"):
        SOFPNNRegressor(**QUICK).fit(X, TARGET).rules(["a", "b"])


def test_sizes_count_what_the_rules_print():
    X = np.random.default_rng(0).random((80, 3))
    model = SOFPNNRegressor(population=20, generations=3, random_state=0).fit(X, np.sin(5 * X).prod(axis=1))
    assert model.n_rules_ == model.rules().count("IF ") > 3
    line = SOFPNNRegressor(preset="one_node", polynomial_types=[2], max_rules=2, random_state=0)
    line.fit(X[:, :1], np.abs(X[:, 0] - 0.5))
    # Two apexes, and a constant and a slope for each of two rules.
    assert (line.n_rules_, line.n_parameters_) == (2, 6)
