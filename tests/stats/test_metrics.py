"""Each metric against scikit-learn, and each row's influence against leaving the row out."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from scipy.stats import gmean
from sklearn import metrics

from granubench.core.fits import Fit
from granubench.datasets.load import load_catalogued
from granubench.metrics.contract import METRICS, Predictions
from granubench.metrics.held_out import fold_scores, row_values
from granubench.protocols.contract import protocol_of

SCIKIT_LEARN = {
    "accuracy": lambda rows: metrics.accuracy_score(rows.truth, rows.predicted),
    "balanced_accuracy": lambda rows: metrics.balanced_accuracy_score(rows.truth, rows.predicted),
    "f1_macro": lambda rows: metrics.f1_score(rows.truth, rows.predicted, average="macro"),
    "roc_auc": lambda rows: metrics.roc_auc_score(np.eye(rows.scores.shape[1])[rows.truth], rows.scores),
    "mcc": lambda rows: metrics.matthews_corrcoef(rows.truth, rows.predicted),
    "kappa": lambda rows: metrics.cohen_kappa_score(rows.truth, rows.predicted),
    "g_mean": lambda rows: gmean(metrics.recall_score(rows.truth, rows.predicted, average=None)),
    "sensitivity": lambda rows: by_class(
        rows, lambda k: metrics.recall_score(rows.truth == k, rows.predicted == k)
    ),
    "specificity": lambda rows: by_class(
        rows, lambda k: metrics.recall_score(rows.truth != k, rows.predicted != k)
    ),
    "average_precision": lambda rows, weights=None: by_class(
        rows,
        lambda k: metrics.average_precision_score(rows.truth == k, rows.scores[:, k], sample_weight=weights),
    ),
    "log_loss": lambda rows: metrics.log_loss(rows.truth, rows.probabilities),
    "brier": lambda rows: metrics.brier_score_loss(rows.truth, rows.probabilities),
    "mse": lambda rows: metrics.mean_squared_error(rows.truth, rows.predicted),
    "rmse": lambda rows: metrics.root_mean_squared_error(rows.truth, rows.predicted),
    "mae": lambda rows: metrics.mean_absolute_error(rows.truth, rows.predicted),
    "r2": lambda rows: metrics.r2_score(rows.truth, rows.predicted),
}


# The classes' shares, and the positive class.
SETTINGS = [((0.5, 0.3, 0.2), None), ((0.5, 0.3, 0.2), 1), ((0.25, 0.75), 0)]


def by_class(rows, score):
    return np.mean([score(k) for k in (np.unique(rows.truth) if rows.positive is None else [rows.positive])])


def drawn(name, setting=SETTINGS[0], count=600):
    random = np.random.default_rng(0)
    if METRICS[name].task == "regression":
        truth = random.normal(size=count)
        return Predictions(truth, truth + random.normal(0, 0.5, count))
    shares, positive = setting
    truth = random.choice(len(shares), count, p=shares)
    scores = (np.eye(len(shares))[truth] + random.normal(size=(count, len(shares)))).round(1)
    # Sharp enough for some probabilities to be clipped.
    probabilities = softmax(12 * scores, axis=1)
    return Predictions(truth, scores.argmax(axis=1), scores, probabilities=probabilities, positive=positive)


def part(rows, kept):
    return replace(
        rows, **{key: value[kept] for key, value in vars(rows).items() if isinstance(value, np.ndarray)}
    )


def fit_of(rows, fold):
    arrays = {"test_truth": rows.truth, "test_prediction": rows.predicted, "test_score": rows.scores}
    arrays |= {"test_probability": rows.probabilities, "positive": rows.positive}
    return Fit(0, fold, arrays={name: array for name, array in arrays.items() if array is not None})


def test_every_metric_with_a_formula_is_checked():
    assert set(SCIKIT_LEARN) == {
        metric.name for metric in METRICS.values() if metric.task in ("classification", "regression")
    }


@pytest.mark.parametrize("name", SCIKIT_LEARN)
@pytest.mark.parametrize("setting", SETTINGS)
def test_a_metric_equals_scikit_learns(name, setting):
    rows = drawn(name, setting)
    assert METRICS[name].formula(rows) == approx(SCIKIT_LEARN[name](rows))


@pytest.mark.parametrize(
    "name", ["mcc", "kappa", "g_mean", "sensitivity", "specificity", "average_precision"]
)
def test_a_constant_answer_scores_as_in_scikit_learn(name):
    rows = drawn(name, SETTINGS[2])
    rows = replace(rows, predicted=np.ones_like(rows.truth), scores=0 * rows.scores)
    assert METRICS[name].of(rows) == approx(SCIKIT_LEARN[name](rows), abs=1e-12)
    assert np.isfinite(METRICS[name].influence(rows)).all()
    # Tuning must not prefer it to a method that is right more often than chance.
    tuning = METRICS[METRICS[name].tuned_by or name]
    assert tuning.of(rows) < tuning.of(drawn(name, SETTINGS[2]))


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_influence_on_average_precision_is_its_slope(setting):
    """Leaving out one of the highest rows is too large a step for the jackknife."""
    rows, score = drawn("average_precision", setting), SCIKIT_LEARN["average_precision"]
    checked = np.r_[:6, np.argsort(rows.scores[:, rows.positive or 0])[-6:]]
    slopes = [(score(rows, 1 + 1e-6 * (np.arange(600) == row)) - score(rows)) * 600e6 for row in checked]
    influence = METRICS["average_precision"].influence(rows)
    assert influence[checked] == approx(slopes, abs=1e-4) and influence.mean() == approx(0, abs=1e-12)


@pytest.mark.parametrize("name", [name for name in SCIKIT_LEARN if name != "average_precision"])
@pytest.mark.parametrize("setting", SETTINGS)
def test_influence_is_the_jackknifes(name, setting):
    metric, rows = METRICS[name], drawn(name, setting)
    without = np.array([metric.formula(part(rows, np.arange(600) != row)) for row in range(40)])
    assert metric.influence(rows)[:40] == approx(599 * (metric.formula(rows) - without), rel=0.03, abs=3e-3)
    assert metric.influence(rows).mean() == approx(0, abs=1e-12)


@pytest.mark.parametrize("name", SCIKIT_LEARN)
def test_row_values_average_to_the_mean_of_unequal_folds(name):
    rows = drawn(name)
    folds = [part(rows, slice(100)), part(rows, slice(100, None))]
    values = row_values(METRICS[name], [fit_of(fold, number) for number, fold in enumerate(folds)])
    assert values.mean() == approx(np.mean([SCIKIT_LEARN[name](fold) for fold in folds]))


@pytest.mark.parametrize("name", ["balanced_accuracy", "f1_macro", "mcc", "kappa", "g_mean", "specificity"])
def test_folds_that_lack_a_class_are_pooled(mirror, monkeypatch, tmp_path, name):
    from sklearn.naive_bayes import GaussianNB

    monkeypatch.setenv("GRANUBENCH_MIRROR", str(mirror))
    ecoli = load_catalogued("ecoli", tmp_path)
    predicted, fits = np.empty_like(ecoli.y), []
    for split in protocol_of({"kind": "cv", "folds": 5}).splits(ecoli, "ecoli", 0, 0):
        model = GaussianNB().fit(ecoli.X[split.train], ecoli.y[split.train])
        predicted[split.test] = model.predict(ecoli.X[split.test])
        fits.append(fit_of(Predictions(ecoli.y[split.test], predicted[split.test]), split.fold))
    assert fold_scores(METRICS[name], fits) == approx(
        [SCIKIT_LEARN[name](Predictions(ecoli.y, predicted))] * 5
    )


def test_a_class_that_one_fold_lacks_keeps_its_weight_in_the_auc():
    rows = drawn("roc_auc")
    first, second = part(rows, slice(300)), part(rows, (np.arange(600) >= 300) & (rows.truth < 2))
    # A second model's scores are on a scale of their own.
    second = replace(second, scores=second.scores + 10)

    def auc(fold, label):
        return metrics.roc_auc_score(fold.truth == label, fold.scores[:, label])

    expected = np.mean([(auc(first, label) + auc(second, label)) / 2 for label in (0, 1)] + [auc(first, 2)])
    assert fold_scores(METRICS["roc_auc"], [fit_of(first, 0), fit_of(second, 1)]) == approx([expected] * 2)
