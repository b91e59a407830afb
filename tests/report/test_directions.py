import numpy as np
import pandas as pd
import pytest
from report.made_up import Study

from granubench.compare.command import compare_table
from granubench.compare.directions import known_direction
from granubench.compare.given_scores import read_scores
from granubench.core.errors import UserError
from granubench.metrics.contract import METRICS
from granubench.stats.analysis import ACROSS, Analysis

LONG = "dataset,method,metric,value\nx,low,{0},0.1\nx,high,{0},0.2\ny,low,{0},0.3\ny,high,{0},0.4\n"


def analyses(path, metric=None, higher_is_better=None):
    given = read_scores(path, higher_is_better=higher_is_better, metric=metric)
    return [Analysis(experiment) for experiment in given.experiments]


def test_the_least_log_loss_wins(cases):
    (analysis,) = analyses(cases / "tables/long_logloss.csv")
    assert analysis.ranking.mean_ranks.index[0] == "good"
    assert {analysis.verdict(ACROSS, "good", other) for other in analysis.means if other != "good"} == {
        "a_better"
    }


@pytest.mark.parametrize(
    ("higher", "names"),
    [
        (True, "auc,ROC-AUC,Acc (%),f1_score,R²,train_accuracy,mean_test_accuracy,neg_log_loss"),
        (False, "logloss,log_loss,Log Loss,error,brier,brier_score,time,loss,cpu_seconds,evaluations"),
        (False, "train_mse,mean_squared_error,mean_fit_time,test-error"),
        (None, "score,gain,1-accuracy,-loss,neg_auc,accuracy_std,accuracy/time,error_reduction,train"),
    ],
)
def test_metrics_by_their_usual_names(higher, names):
    for name in names.split(","):
        assert getattr(known_direction(name), "higher_is_better", None) is higher, name


def test_our_own_metrics_keep_their_direction():
    for name, metric in zip(METRICS, METRICS.values(), strict=True):
        # In a table from elsewhere, an `error` is usually a rate.
        by_ratio = metric.has_units and name != "error"
        assert known_direction(f"train_{name}") == (metric.higher_is_better, by_ratio)


def test_an_unknown_direction_must_be_given(tmp_path):
    (table := tmp_path / "t.csv").write_text(LONG.format("regret"))
    with pytest.raises(UserError, match=r"'regret'.*--higher-is-better or --lower-is-better"):
        compare_table(table, tmp_path / "out")
    assert analyses(table, higher_is_better=True)[0].best("x") == ["high"]
    assert analyses(table, higher_is_better=False)[0].best("x") == ["low"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("dataset,a,b\nx,1,2\n", {"metric": "regret"}, "Give --higher-is-better"),
        (LONG.format("brier"), {"higher_is_better": True}, "leave out --higher-is-better"),
        (LONG.format("regret"), {"higher_is_better": True, "lower_is_better": True}, "not both"),
        (LONG.format("error").replace(",0.", ",-0."), {}, "neg_error"),
    ],
)
def test_a_doubtful_direction_is_refused(tmp_path, text, options, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        compare_table(tmp_path / "t.csv", tmp_path / "out", **options)


@pytest.mark.parametrize(
    ("metric", "best"), [("loss", "rbfn+jaya"), ("cpu_seconds", "rbfn+ga"), ("train_accuracy", "rbfn+jaya")]
)
def test_a_studys_other_metrics(tmp_path, metric, best):
    study = Study(tmp_path)
    study.classification("e", ["iris", "wine"], {"rbfn+ga": 0.6, "rbfn+jaya": 0.9})
    (analysis,) = analyses(study.write() / "scores.csv", metric)
    assert analysis.ranking.mean_ranks.index[0] == best


def test_losses_are_compared_only_with_their_own_kind(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("granubench.report.build.images_of", lambda *_: [])
    study, truth = Study(tmp_path / "study"), np.arange(40.0)
    losses = {"rbfn+ga": 0.3, "rbfn+jaya": 0.2, "sofpnn+ga": 0.1}
    study.series("e", truth, {method: [truth + 1] for method in (*losses, "svm")})
    for method, loss in losses.items():
        study.score("e", "furnace", method, 0, 0, {"loss": loss})
    compare_table(study.write() / "scores.csv", tmp_path / "out", metric="loss")
    found = pd.read_csv(tmp_path / "out/comparisons.csv")
    assert found[["method_a", "method_b"]].values.tolist() == [["rbfn+ga", "rbfn+jaya"]]
    assert "no loss for svm" in capsys.readouterr().out
