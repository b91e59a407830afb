"""The docs' commands, run as they are written."""

import re
import shutil
import sys
from itertools import count

import numpy as np
import pandas as pd
import pytest
import yaml
from commands import ROOT, SNAKEMAKE, call, needs, run, write_study
from typesetting import needs_latex, typeset

from granubench import Results
from granubench.study.design import read_design


def blocks_of(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.S | re.M)


def follow(page, folder, edit=lambda block: block, **variables):
    output = ""
    for language, block in blocks_of(page):
        if language == "yaml" and block.startswith("name:"):
            (folder / "study.yaml").write_text(block, encoding="utf-8")
        elif language in ("sh", "python"):
            runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
            output += call(folder, *runner, edit(block), **variables)
    return output


@pytest.mark.slow
def test_start(tmp_path):
    assert r"\toprule" in follow("start.md", tmp_path)
    results = Results(tmp_path / "mystudy" / "results" / "starter")
    means = results.scores.pivot_table("value", "method", "metric")
    assert len(means) == 6 and (means.accuracy > 0.8).all()
    assert means.evaluations[["hen+hill", "hen+annealing"]].tolist() == [3000, 3000]
    assert results.fits("classify", "iris", "hen+hill")[0].arrays["curve"][0, -1] == 3000
    assert "shrinkage" in results.fits("classify", "iris", "mine")[0].info["chosen"]
    assert "exists already" in call(tmp_path, "granubench", "init", "mystudy", status=1)


@pytest.mark.slow
def test_model_paper(tmp_path, monkeypatch):
    starter = ROOT / "src" / "granubench" / "starter" / "model" / "study.yaml"
    monkeypatch.chdir(tmp_path)
    assert len(read_design(starter).experiments["forecast"].methods) == 11
    study = yaml.safe_load(starter.read_text(encoding="utf-8"))
    del study["experiments"]["rules"]
    classes, forecast, learners = study["experiments"].values()
    classes |= {"datasets": ["wine"], "seeds": 1, "protocol": "holdout", "methods": classes["methods"][:2]}
    classes["methods"][1]["params"]["budget"] = 200
    forecast["seeds"], learners["seeds"] = 1, 2
    mine, theirs, anfis = forecast["methods"] = forecast["methods"][:3]
    for entry in (mine, theirs, *learners["methods"]):
        entry["learner"], entry["params"]["budget"] = ["jaya", "cmaes"], 40
    anfis["params"]["epochs"] = 2
    (tmp_path / "small.yaml").write_text(yaml.safe_dump(study, sort_keys=False), encoding="utf-8")

    def shrunk(block):
        if block.startswith("import"):  # It is run in a notebook.
            return ""
        if block.startswith("granubench fit"):  # The page says to go back to the study's folder.
            return "cd mymodel\n" + block
        return block.replace("granubench check study.yaml", "cp ../small.yaml study.yaml")

    needs_latex()
    follow("model-paper.md", tmp_path, shrunk)
    results = tmp_path / "mymodel" / "results" / "mymodel"
    for name in re.findall(
        r"`((?:forecast|learners)-[\w-]+)`", (ROOT / "docs" / "model-paper.md").read_text()
    ):
        assert (results / "tables" / f"{name}.tex").exists() or (results / "figures" / f"{name}.pdf").exists()
    means = Results(results).scores.pivot_table("value", "method", "metric")
    assert means.loc["CauchyRules+jaya", ["evaluations", "n_parameters", "n_rules"]].tolist() == [40, 34, 6]
    assert means.n_rules["anfis"] == 16 and (means.r2.dropna() > 0.5).all()
    assert means.r2.count() == 5 and (means.accuracy[["mine", "CauchyRules+de"]] > 0.8).all()
    assert (tmp_path / "mymodel" / "mine.model").exists()
    assert typeset(results / "paper").count("Predict (ms)") == 3


@pytest.mark.slow
def test_snakemake_writes_the_paper_again_and_keeps_what_was_edited(tmp_path):
    paper = tmp_path / "results" / "s" / "paper"
    write_study(tmp_path, [{"model": "majority", "label": "Old"}])
    run(tmp_path, "results/s/paper/main.tex")
    edited = {path: path.read_text() + "% Mine." for path in (paper / "main.tex", paper / "experiments.tex")}
    write_study(tmp_path, [{"model": "majority", "label": "New"}], top={"description": "Changed."})
    for path, text in edited.items():
        path.write_text(text)
    assert "compare it with experiments.new.tex" in run(tmp_path, "results/s/paper/main.tex")
    assert edited == {path: path.read_text() for path in edited}
    assert "New" in (paper / "tables" / "e-results.tex").read_text()


@pytest.mark.slow
def test_a_paper_from_a_users_own_snakefile(tmp_path):
    needs(shutil.which("pdflatex") and shutil.which("pdftotext"), "LaTeX and Poppler")
    blocks = dict(blocks_of("command-line.md"))
    (tmp_path / "Snakefile").write_text(blocks["snakemake"])
    (tmp_path / "paper.tex").write_text(blocks["latex"])
    follow("command-line.md", tmp_path)
    scores = Results(tmp_path / "results/paper").scores.query("metric == 'accuracy' and dataset == 'iris'")
    text = call(tmp_path, "pdftotext", "-layout", "paper.pdf", "-").replace(" ", "")
    assert all(f"{100 * mean:.2f}" in text for mean in scores.groupby("method").value.mean())


@pytest.mark.slow
def test_the_manuals_graph_has_the_workflows_rules(tmp_path):
    graph = call(tmp_path, *SNAKEMAKE, "--rulegraph", "--", "results/papers/report.html")
    drawn = re.findall(r">(\w+)</text>", (ROOT / "docs/figures/rulegraph.svg").read_text())
    assert sorted(drawn) == sorted(re.findall(r'label = "(\w+)', graph)) and "train" in drawn


@pytest.mark.slow
def test_own_data(tmp_path):
    one_split = "sed -i.bak 's/\\[plants\\]}/[plants], protocol: holdout, seeds: 1}/' study.yaml\n"
    follow("own-data.md", tmp_path, lambda block: one_split + block)
    results = tmp_path / "results" / "plants"
    accuracy = Results(results).scores.query("metric == 'accuracy'").set_index("method").value
    assert accuracy.pop("majority") < 0.4 and len(accuracy) == 6 and accuracy.mean() > 0.85
    assert len(list(results.glob("models/*.model"))) == 1


@pytest.mark.slow
def test_using_a_model(tmp_path, mirror):
    follow("using-a-model.md", tmp_path, GRANUBENCH_MIRROR=str(mirror))
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert rows.predicted_CO2.isna().tolist() == [True] * 3 + [False] * 33
    assert (rows.predicted_CO2 - rows.CO2).abs().mean() < rows.CO2.diff().abs().mean()
    assert "CO2(t-1)" in (tmp_path / "small.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_series_and_plants(tmp_path):
    quick = "sed -i.bak 's/simulation}/simulation, seeds: 1, methods: [{model: linear}]}/' study.yaml\n"
    follow("series.md", tmp_path, lambda block: block if block.startswith("import") else quick + block)
    path, t = pd.read_csv(tmp_path / "path.csv"), np.arange(120, 132)
    assert path.predicted_sales.tolist() == pytest.approx(100 + t + 20 * np.sin(t * np.pi / 6), rel=0.05)
    levels = pd.read_csv(tmp_path / "simulated.csv").predicted_y[9::10]
    # Each voltage is held for ten steps, by when the level has nearly settled at its root.
    assert levels.corr(np.sqrt(pd.read_csv(tmp_path / "planned.csv").u[9::10])) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("example", [block for _, block in blocks_of("python.md")], ids=count())
def test_python_examples(example, tmp_path):
    assert call(tmp_path, sys.executable, "-c", example).strip()
