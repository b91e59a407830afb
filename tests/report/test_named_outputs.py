"""Named outputs, claims with readings, and long reports."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import yaml
from pytest import approx
from report.made_up import HOSTILE, Study

from granubench.core.errors import UserError
from granubench.core.fits import Fit
from granubench.markup.table import Table, as_latex
from granubench.report import build
from granubench.report.build import build_report, files_of, topics_of
from granubench.report.figures import images, scores
from granubench.report.text.claims import audit
from granubench.results.migration import read_provenance
from granubench.results.reader import Results
from granubench.study.design import read_design
from granubench.study.plan import make_plan
from granubench.study.study_file import locate

WOBBLE = np.tile([-0.004, 0.004], 10)
LAYOUT = {
    "metric": "accuracy",
    "rows": {"First": {"dataset": "d0"}, HOSTILE: {"dataset": "d1", "quoted": {"B": 7.5}}},
    "columns": {"A": {"method": "a"}, "B": {"method": "b"}},
    "published": "Paper",
    "arms": {"theirs": "leaky", "fair": "fair", "later": "skipped"},
}


def levels(a, b, datasets=2):
    return {f"d{i}": {"a": a - i / 100 + WOBBLE, "b": b + WOBBLE[::-1]} for i in range(datasets)}


def table_in(files, name):
    lines = files[f"outputs/{name}.md"].decode().split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(build, "images_of", lambda *_: [])


@pytest.fixture
def study(tmp_path):
    study = Study(tmp_path)
    study.given("leaky", levels(0.99, 0.98), protocol="resubstitution")
    study.given("fair", levels(0.9, 0.6))
    study.provenance["not_run"] = ["skipped"]
    study.provenance["published"] = [
        {"source": "Paper", "percent": True, "figures": {"d0": {"a": 96.3}}},
        {"source": "Another paper", "figures": {"d0": {"b": 0.5}}},
    ]
    return study


def test_a_layout_has_ours_under_the_published_values_and_invents_none(study, no_figures):
    study.provenance["outputs"] = {"Table-1": {"title": "Table 1", "note": "Ours.", "layout": LAYOUT}}
    files = files_of(Results(study.write()))
    rows = [[cell.partition(" ±")[0] for cell in row[1:]] for row in table_in(files, "Table-1")]
    assert rows == [
        ["published", "**96.3**", "–"],
        ["theirs (optimistic)", "99.00", "98.00"],
        ["fair", "90.00", "60.00"],
        ["published", "–", "**7.5**"],
        ["theirs (optimistic)", "98.00", "98.00"],
        ["fair", "89.00", "60.00"],
    ]
    data = pd.read_csv(io.BytesIO(files["outputs/Table-1.csv"])).query("row == 'First' and column == 'A'")
    assert list(data.difference) == approx([np.nan, 0.99 - 0.963, 0.9 - 0.963], nan_ok=True)
    assert list(data.optimistic[1:]) == [True, False]
    latex, page = files["outputs/Table-1.tex"].decode(), files["report.html"].decode()
    assert all(text in latex for text in ("optimistic", "Not run", "Ours.", r"\label{tab:Table-1}", r"50\%"))
    assert r"\multicolumn{3}{l}{\textit{First}}" in latex and latex.count(r"\begin{table}") == 1
    assert HOSTILE not in page
    assert page.index('id="summary"') < page.index('id="output-Table-1"') < page.index('id="verdicts"')


def test_a_long_caption_leaves_fewer_rows_on_its_page():
    def floats(caption):
        rows = [[f"row {number}", "1"] for number in range(40)]
        return as_latex(Table("t", "T", caption, ["a", "b"], rows, pd.DataFrame())).count(r"\begin{table}")

    assert (floats("Short."), floats("word " * 200)) == (1, 2)


def test_a_failed_fit_is_marked_in_a_layout(study, no_figures):
    study.score("fair", "d0", "a", 0, 20, {"failed": 1, "trivial_accuracy": 0.3})
    study.score("fair", "d0", "b", 0, 20, {"accuracy": 0.6})
    study.provenance["outputs"] = {"t": {"layout": LAYOUT}}
    files = files_of(Results(study.write()))
    assert [cell.endswith("‡") for cell in table_in(files, "t")[2][2:]] == [True, False]
    assert "Some fits or datasets failed, in fair" in files["report.html"].decode()


def test_copies_keep_their_labels_and_a_redraw_follows_a_renaming(study, monkeypatch):
    monkeypatch.setattr(images, "_kinds_of", lambda view: [scores.intervals])
    study.provenance["outputs"] = {
        "fig1": {"figure": "leaky-intervals"},
        "table1": {"table": "leaky-scores"},
        "fig2": {"figure": "leaky-interval"},
        "fig3": {"figure": "skipped-intervals"},
    }
    build_report(folder := study.write())
    figure = (folder / "outputs/fig1.svg").read_bytes()
    assert figure == (folder / "figures/leaky-intervals.svg").read_bytes()
    assert b"optimistic" in figure and "optimistic" in (folder / "outputs/table1.tex").read_text()
    page = (folder / "report.html").read_text()
    assert "Not made: fig2 and fig3" in page
    assert "the nearest is leaky-intervals" in page and "the experiment skipped was not run" in page
    study.provenance["outputs"] = {"fig9": {"figure": "leaky-intervals"}}
    build_report(study.write())
    assert {path.stem for path in (folder / "outputs").iterdir()} == {"fig9"}


def test_apexes_are_shown_in_the_papers_units(tmp_path, no_figures):
    study = Study(tmp_path)
    study.given("e", {"d": {"sofpnn+ga": [1.0, 2.0]}}, metric="mse")
    apexes = {"hcm": [[[-1, 1, np.nan], [-2, 0, 1]]], "minmax": [[[-3, 3, np.nan], [-3, 0, 3]]]}
    arrays = {f"detail_apexes_{key}": np.array(value) for key, value in apexes.items()}
    study.store("e", "d", "sofpnn+ga", [Fit(0, 0, arrays=arrays)])
    given = {"name": "x", "times": -0.04, "plus": 0.6, "published": [[0.558, 0.633]]}
    study.provenance["outputs"] = {
        name: {"apexes": {"experiment": "e", "dataset": "d", "inputs": {"u": own}}}
        for name, own in (("fig4", given), ("typo", {"name": "z"}))
    }
    files = files_of(Results(study.write()))
    data = pd.read_csv(io.BytesIO(files["outputs/fig4.csv"]))
    assert list(data.ours) == approx([0.48, 0.72, 0.56, 0.64, 0.56, 0.6, 0.68])
    assert list(data.published.dropna()) == [0.558, 0.633]
    assert b">0.633<" in files["outputs/fig4.svg"] and b">0.64<" in files["outputs/fig4.svg"]
    assert "unknown input" in files["report.html"].decode()


def test_a_name_in_someone_elses_results_cannot_leave_the_folder(study, no_figures):
    study.provenance["outputs"] = {"../../x": {"table": "fair-scores"}}
    with pytest.raises(UserError, match="cannot name a file"):
        build_report(study.write())


STUDY = {
    "name": "s",
    "experiments": {"e": {"datasets": ["iris"], "methods": [{"model": "rbfn", "learner": ["ga", "pinv"]}]}},
    "published": [{"source": name, "figures": {"iris": {"old": 0.5 + i / 9}}} for i, name in enumerate("PQ")],
}
GRID = {"dataset": "iris", "metric": "accuracy", "columns": {"c": {}}, "arms": {"ours": "e"}}
GRID["rows"] = {"r": {"method": "rbfn+ga"}}
APEXES = {"experiment": "e", "dataset": "iris", "inputs": {"u": {"name": "x"}}}


def designed(folder, **more):
    (folder / "s.yaml").write_text(yaml.safe_dump(STUDY | more))
    return read_design(folder / "s.yaml")


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        *(
            ({name: {"table": "e-scores"}}, "cannot name a file")
            for name in ("../x", "a/b", "a\\b", ".", "", "-x", "Fig. 5", "x\n", "x" * 61)
        ),
        ({"a": {"table": "e-scores"}, "A": {"table": "e-scores"}}, "one file"),
        ({"t": {}}, "exactly one"),
        ({"t": {"table": "e-scores", "figure": "e-cost"}}, "exactly one"),
        ({"t": {"table": "tables/e-scores"}}, "with no folder"),
        ({"t": {"figure": "e-cost.pdf"}}, "leave out the extension"),
        ({"t": {"layout": GRID | {"arms": {"ours": "ee"}}}}, "did you mean 'e'"),
        ({"t": {"layout": GRID | {"rows": {"r": {"method": "rbfn+g"}}}}}, "did you mean 'rbfn.ga'"),
        ({"t": {"layout": GRID | {"metric": "mse"}}}, "rows.r: no arm"),
        ({"t": {"layout": GRID | {"metric": "acuracy"}}}, "did you mean 'accuracy'"),
        ({"t": {"layout": GRID | {"metric": None}}}, "give the metric"),
        ({"t": {"layout": GRID | {"method": "rbfn+pinv"}}}, "both give a method"),
        ({"t": {"layout": GRID | {"published": "R"}}}, "unknown source"),
        (
            {"t": {"layout": GRID | {"published": ["P", "Q"], "rows": {"r": {"method": "old"}}}}},
            "two figures",
        ),
        ({"t": {"layout": GRID | {"rows": {"r": {"method": "old", "quoted": {"d": 1}}}}}}, "unknown column"),
        ({"t": {"apexes": APEXES}}, "no method of the model sofpnn"),
        ({"t": {"apexes": APEXES, "table": "e-scores"}}, "exactly one of: table, figure, layout, apexes"),
        ({"t": {"apexes": APEXES | {"dataset": "irs"}}}, "outputs.t.apexes.dataset: unknown dataset"),
        (
            {"t": {"apexes": APEXES | {"inputs": {"u": {}}}}},
            "outputs.t.apexes.inputs.u.name: this key is required",
        ),
        ({"t": {"table": "e-scores", "titel": "T"}}, "did you mean 'title'"),
    ],
)
def test_a_bad_output_is_refused_before_any_training(tmp_path, outputs, message):
    with pytest.raises(UserError, match=message):
        designed(tmp_path, outputs=outputs)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"topics": {"T": "x*"}}, "topics.T: unknown experiment"),
        ({"claims": [{"text": "x", "method": "rbfn+ga", "worst": True}]}, "experiment is required"),
        ({"claims": [{"text": "x", "worst": True, "readings": {"r": "e"}}]}, "reading 'r', the key method"),
        (
            {"claims": [{"text": "x", "method": "rbfn+ga", "worst": True, "readings": {"r": "e", "s": "f"}}]},
            "unknown experiment 'f'",
        ),
    ],
)
def test_bad_topics_and_readings_are_refused(tmp_path, more, message):
    with pytest.raises(UserError, match=message):
        designed(tmp_path, **more)


def test_naming_outputs_trains_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain = make_plan(designed(tmp_path))
    named = make_plan(designed(tmp_path, outputs={"t": {"layout": GRID}}, topics={"T": "*"}))
    assert plain.fits and list(named.fits) == list(plain.fits)


def test_each_reading_has_its_verdict_in_one_row(study, no_figures):
    study.given("turned", levels(0.6, 0.9))
    claim = {"text": "A wins", "method": "a", "beats": "b", "datasets": "d0"}
    swapped = {"experiment": "turned", "method": "b", "beats": "a"}
    study.provenance["claims"] = [
        claim | {"readings": {"one": "fair", "two": "turned", "three": swapped}},
        claim | {"readings": {"one": "fair", "three": swapped}},
    ]
    rows = audit(read_provenance(study.provenance), study.analyses())
    assert list(rows.query("kind == 'claim'").verdict) == ["depends on the reading", "supported"]
    each = rows.query("kind == 'reading' and number == 1")
    assert list(each.verdict) == ["supported", "contradicted", "supported"]
    assert list(each.experiment) == ["fair", "turned", "turned"]
    table = files_of(Results(study.folder))["tables/claim_verdicts.md"].decode()
    assert re.findall(r"\*\*(.*)\*\*", table) == [
        "one, three: supported; two: contradicted",
        "all readings: supported",
    ]


def test_a_long_report_has_contents_by_topic_whose_links_all_arrive(tmp_path, no_figures):
    study = Study(tmp_path)
    for name in ("x_1", "y_1", "x_2", "y_2", "y_3", "z", HOSTILE):
        study.given(name, levels(0.9, 0.6, 1))
    study.provenance["topics"] = {"Why <y>": ["y_*"], "X": ["x_?", "y_1"]}
    page = files_of(Results(study.write()))["report.html"].decode()
    topics = re.findall(r'<h2 id="topic-\d+">([^<]+)', page)
    assert topics == ["Why &lt;y&gt;", "X", "Other experiments"]
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors)) and set(re.findall('href="#([^"]+)', page)) <= set(anchors)
    assert page.count('href="#experiment-') == page.count('id="experiment-') == 7
    assert topics_of(["a", "b"], {}) == {"Experiments": ["a", "b"]}


def test_very_many_datasets_get_overviews_in_place_of_panels(tmp_path):
    study = Study(tmp_path)
    study.design("e", [f"d{i}" for i in range(41)], ["a", "b"], seeds=1)
    for i, place in np.ndindex(41, 2):
        metrics = {"accuracy": 0.7 + i / 200 + place / 50, "train_accuracy": 1, "cpu_seconds": 1 + place}
        study.score("e", f"d{i}", "ab"[place], 0, 0, metrics)
    files = files_of(Results(study.write()))
    drawn = {name[len("figures/e-") : -4] for name in files if name.endswith(".svg")}
    assert drawn == {"shortfall", "ranks", "matrix", "cost"}
    assert b"mean rank" in files["figures/e-cost.svg"]


def test_papers_names_every_results_table_and_data_figure_and_runs_each_reading():
    design = read_design(locate("papers"))
    wanted = {*(f"hanmandlu-table{n}" for n in (1, 2, 3, 4)), "park-fig4", "park-fig5", "park-table4"}
    assert wanted <= set(design.outputs)
    read = [claim.by_reading() for claim in design.claims if claim.readings]
    assert len(read) == 6
    assert sum("printed draws" in readings for readings in read) == 4
    for readings in read:
        assert list(readings)[:3] == ["radial", "additive", "featurewise"]
        for label, claim in readings.items():
            methods = design.experiments[claim.experiment].methods.values()
            form, draws = ("radial", "shared") if label == "printed draws" else (label, "independent")
            assert {one.params.get("form", "radial") for one in methods if one.model == "rbfn"} == {form}
            searches = [one.training for one in methods if one.training.optimizer == "jaya"]
            assert {search.settings.get("draws", "independent") for search in searches} == {draws}
