import io
import os
import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from matplotlib.image import imread
from matplotlib.patches import Circle
from report.made_up import Study

from granubench.core import own_code
from granubench.core.files import write_archive
from granubench.core.fits import read_fits, write_fits
from granubench.drawing.fonts import small_font
from granubench.drawing.style import FORMATS, figure_style, image_files, method_colours, new_figure
from granubench.report.build import build_report, files_of
from granubench.report.figures import images, kept
from granubench.report.forks import run_all
from granubench.results import Results


@pytest.fixture
def study(tmp_path):
    study = Study(tmp_path)
    study.classification("one", ["iris"], {"a": 0.7, "b": 0.9})
    study.classification("two", ["wine"], {"c": 0.7, "b": 0.9})
    return study


@pytest.fixture
def redrawn(study, monkeypatch):
    """Report, with a stand-in for each experiment's figures, and say which were drawn."""

    def draw(view, kind, colours):
        drawn.append(name := view.experiment.name)
        return [images.Image(name, f"{name}-x", "", 3.5, dict.fromkeys(FORMATS, b"drawn"))]

    def report():
        drawn.clear()
        build_report(study.write())
        return drawn

    drawn = []
    monkeypatch.setattr(images, "_kinds_of", lambda view: [None])
    monkeypatch.setattr(images, "_draw", draw)
    assert report() == ["one", "two"]
    return report


def design(study):
    return study.provenance["experiments"]["one"]


def change_a_prediction(study):
    path = study.folder / design(study)["fits"]["iris"]["a"][0]
    fits = read_fits(path)
    fits[0].arrays["test_prediction"][0] = (fits[0].arrays["test_prediction"][0] + 1) % 3
    write_fits(path, fits)


def change_a_score(study):
    study.scores[0] = (*study.scores[0][:-1], study.scores[0][-1] + 1e-9)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda study: design(study).update(description="new"), []),
        (lambda study: study.provenance.update(commit="another"), []),
        (change_a_prediction, ["one"]),
        (change_a_score, ["one"]),
        (lambda study: design(study).update(alpha=0.01), ["one"]),
        (lambda study: design(study)["datasets"]["iris"].update(classes=[*"xyz"]), ["one"]),
        # The methods swap colours, and the second experiment has one of them.
        (lambda s: design(s).update(methods=dict(reversed(design(s)["methods"].items()))), ["one", "two"]),
        (lambda study: shutil.rmtree(study.folder / ".work"), ["one", "two"]),
    ],
)
def test_what_changed_is_drawn_again_and_nothing_else(study, redrawn, change, expected):
    change(study)
    assert redrawn() == expected
    assert len(list(study.folder.glob(".work/figures/*"))) == 2


def test_other_code_draws_everything_again(redrawn, tmp_path, monkeypatch):
    monkeypatch.setattr(kept, "_code", kept._code.__wrapped__)
    monkeypatch.setattr(kept.granubench, "__file__", str(tmp_path / "__init__.py"))
    for code, expected in (("a = 1", ["one", "two"]), ("a = 1", []), ("a = 2", ["one", "two"])):
        (tmp_path / "style.py").write_text(code)
        assert redrawn() == expected


def test_a_users_own_figures_are_never_kept(study, monkeypatch):
    design(study)["methods"]["a"]["model"] = "contracts.toys.LINE"
    experiment = study.analyses()["one"].experiment
    key = partial(kept.KeptFigures(study.folder).key, experiment, method_colours([experiment.methods]))
    monkeypatch.setattr(own_code, "_study_folder", None)
    assert key()  # With no study they are left out.
    monkeypatch.setattr(own_code, "_study_folder", study.folder)
    monkeypatch.setattr(own_code, "allow_imports_from", lambda folder: None)
    assert key() is None


def test_a_deleted_or_edited_figure_comes_back(study, redrawn):
    (study.folder / "figures/one-x.pdf").unlink()
    (study.folder / "figures/two-x.png").write_bytes(b"mine")
    assert redrawn() == []
    assert [path.read_bytes() for path in study.folder.glob("figures/*")] == [b"drawn"] * 6


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:99], lambda old: old[::-1]])
def test_damaged_copies_are_not_used(study, redrawn, damage):
    for path in study.folder.glob(".work/figures/*"):
        path.write_bytes(damage(path.read_bytes()))
    assert redrawn() == ["one", "two"]


def test_a_kept_name_cannot_reach_outside_its_folder(study, redrawn):
    for path in study.folder.glob(".work/figures/*"):
        write_archive(path, [("../x", "", 1)], {f"../x.{kind}": np.zeros(1, np.uint8) for kind in FORMATS})
    assert redrawn() == ["one", "two"]


def test_the_bytes_are_the_same_on_any_cores_and_from_what_was_kept(tmp_path):
    study = Study(tmp_path)
    study.classification("e", ["iris"], {"a": 0.7, "β": 0.9})
    alone = files_of(Results(study.write()))
    assert "figures/e-matrix.pdf" in alone
    assert files_of(Results(tmp_path)) == alone
    shutil.rmtree(tmp_path / ".work")
    assert files_of(Results(tmp_path), threads=3) == alone


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_work_is_shared_and_its_errors_are_raised():
    assert os.getpid() not in run_all([os.getpid] * 3, 2)
    with pytest.raises(ZeroDivisionError):
        run_all([os.getpid, lambda: 1 / 0], 2)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_no_process_outlives_a_killed_report():
    script = (
        "import os, time; from granubench.report.forks import run_all;"
        "run_all([lambda: (os.write(1, b'busy\\n'), time.sleep(60))] * 2, 2)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"busy\n"] * 2
        process.kill()
        process.communicate(timeout=30)  # The output stays open while any of them lives.


def assorted(pixels):
    figure = new_figure(3, 2)
    axes = figure.subplots()
    axes.pcolormesh(np.arange(6.0).reshape(2, 3), cmap="Blues", rasterized=pixels)
    axes.plot([-1, 1, 4], [0, 1.5, 0], "o--", markersize=9)
    axes.scatter([0.5, 2.5], [1.5, 0.5], s=[200, 400], c=["red", "green"])
    axes.fill_between(
        [0, 3], 0.2, 1, color="k", alpha=0.8, clip_path=Circle((1.5, 0.5), 0.4, transform=axes.transData)
    )
    axes.set(xlim=(0, 3), title="two\nlines", ylabel="turned")
    return figure


@pytest.mark.parametrize("pixels", [False, True])
def test_a_figure_played_back_looks_as_matplotlib_draws_it(pixels):
    with figure_style():
        figure, direct = assorted(pixels), io.BytesIO()
        ours = imread(io.BytesIO(image_files(figure, ["png"])["png"]))[..., :3]
        figure.savefig(direct, format="png", dpi=200)
    theirs = imread(io.BytesIO(direct.getvalue()))[..., :3]
    # Letters may move by a part of a pixel.
    assert np.mean(np.abs(ours - theirs).max(axis=2) > 0.5) < 0.003


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_a_pdf_has_its_text_in_embedded_truetype():
    with figure_style(), small_font():
        figure = new_figure(3, 2)
        figure.subplots().set(title="first ‡", xlabel="βήτα")
        pdf = image_files(figure, ["pdf"])["pdf"]
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert "first ‡" in text
    assert "βήτα" in text
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_fits_are_unpacked_once_and_are_the_callers_to_change(study):
    results = Results(study.write())
    first = results.fits("one", "iris", "b")[0]
    first.arrays["test_truth"][:] = 7
    first.info["chosen"].clear()
    shutil.rmtree(study.folder / "fits")
    again = results.fits("one", "iris", "b")[0]
    assert (again.arrays["test_truth"].max(), again.info["chosen"]) == (2, {"C": 1})
