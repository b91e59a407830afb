"""The docs' commands, run as they are written."""

import re
import sys

import pandas as pd
import pytest
from commands import ROOT, call
from sklearn.datasets import load_iris

from granubench import Results

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def follow(page, folder, **variables):
    text, output = (ROOT / "docs" / page).read_text(encoding="utf-8"), ""
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", text, re.S | re.M):
        if language == "yaml" and block.startswith("name:"):
            (folder / "study.yaml").write_text(block, encoding="utf-8")
        elif language in ("sh", "python"):
            runner = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
            output += call(folder, *runner, block, **variables)
    return output


def test_own_method(tmp_path):
    assert r"\toprule" in follow("own-method.md", tmp_path)
    results = Results(tmp_path / "mystudy" / "results" / "starter")
    means = results.scores.pivot_table("value", "method", "metric")
    assert len(means) == 6 and (means.accuracy > 0.8).all()
    assert means.evaluations[["hen+hill", "hen+annealing"]].tolist() == [3000, 3000]
    assert results.fits("classify", "iris", "hen+hill")[0].arrays["curve"][0, -1] == 3000
    assert "shrinkage" in results.fits("classify", "iris", "mine")[0].info["chosen"]
    assert "exists already" in call(tmp_path, "granubench", "init", "mystudy", status=1)


def test_own_data(tmp_path):
    load_iris(as_frame=True).frame.rename(columns={"target": "Species"}).to_excel(tmp_path / "plants.xlsx")
    follow("own-data.md", tmp_path)
    assert Results(tmp_path / "results" / "plants").scores.query("metric == 'accuracy'").value.mean() > 0.9


def test_using_a_model(tmp_path, mirror):
    follow("using-a-model.md", tmp_path, GRANUBENCH_MIRROR=str(mirror))
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert rows.predicted_CO2.isna().tolist() == [True] * 3 + [False] * 33
    assert (rows.predicted_CO2 - rows.CO2).abs().mean() < rows.CO2.diff().abs().mean()
    assert "CO2(t-1)" in (tmp_path / "small.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", ["models.md", "sofpnn.md"])
def test_python_examples(page, tmp_path):
    assert follow(page, tmp_path).strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
