import json
import shutil
import stat
import sys
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from synthetic_signatures import make_signature, signature_text, write_signatures

import granubench
from granubench import Template
from granubench.cli import main
from granubench.core.errors import UserError
from granubench.core.files import read_archive, write_archive
from granubench.deploy.contract import About
from granubench.deploy.model_file import save
from granubench.protocols.contract import protocol_of
from granubench.study import sources
from granubench.study.design import read_design
from granubench.tasks.signatures import fitting as verifying
from granubench.tasks.signatures.kinds import GENUINE, RANDOM, SKILLED
from granubench.tasks.signatures.load import load_signatures
from granubench.tasks.signatures.read import read_signatures
from granubench.tasks.signatures.trials import plan_trials
from granubench.tasks.signatures.verifier.thresholds import HeldOut
from granubench.tasks.signatures.verifier.verifier import Verifier

METHODS = [{"model": ["dtw", "linear", "knn"]}, {"model": "hen", "learner": "pinv"}]
STUDY = {
    "name": "s",
    "datasets": {"pens": {"signatures": "pens", "genuine": 10}},
    "experiments": {
        "easy": {"datasets": "pens", "protocol": "per_writer", "methods": [{"model": "linear"}]},
        "verify": {"datasets": "pens", "protocol": "svc2004", "methods": METHODS},
    },
}
PROTOCOL = protocol_of({"kind": "svc2004", "folds": 4})
REFERENCES = [f"anna/U1S{sample}.TXT" for sample in range(1, 6)]
OWN, FORGED = "anna/U1S8.TXT", "anna/U1S14.TXT"


def status_of(*arguments):
    """Run the command line in this process. An error's status is its message."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr(sys, "argv", ["granubench", *map(str, arguments)])
        patch.setattr(warnings, "formatwarning", warnings.formatwarning)
        patch.setattr("gc.freeze", lambda: None)
        main()
    return ended.value.code or 0


def fit(*arguments):
    return status_of("fit", "study.yaml", "--dataset", "pens", *arguments)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verifier")
    write_signatures(folder / "pens", writers=8, genuine=10, forged=8, points=40)
    write_signatures(folder / "anna", writers=1, genuine=10, forged=4, points=40, seed=1)
    (folder / "study.yaml").write_text(json.dumps(STUDY))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert fit("--method", "linear", "--out", "v.model") == 0
        assert status_of("enrol", "v.model", *REFERENCES, "--out", "anna.template") == 0
    return folder


@pytest.fixture
def here(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "here"))


@pytest.fixture(scope="module")
def verifier(prepared):
    return granubench.load(prepared / "v.model")


@pytest.fixture(scope="module")
def anna(prepared):
    return list(read_signatures(prepared / "anna")[1].values())


@pytest.fixture(scope="module")
def dataset(prepared):
    return load_signatures(prepared / "pens", "verification", 10)


def method_named(folder, name):
    return read_design(folder / "study.yaml").experiments["verify"].methods[name]


@pytest.mark.parametrize("name", ["dtw", "linear", "hen+pinv"])
def test_a_saved_verifier_gives_the_studys_own_scores(prepared, dataset, tmp_path, name):
    method, split = method_named(prepared, name), PROTOCOL.splits(dataset, "pens", 0, 0)[0]
    in_study = verifying.fit(method, dataset, split, PROTOCOL).arrays
    save(Verifier.fit_split(method, dataset, split, About(method="m")), tmp_path / "model")
    verifier, signatures = granubench.load(tmp_path / "model"), read_signatures(prepared / "pens")
    writer = in_study["test_writer"][0]
    trials = plan_trials(signatures, 10)[writer]
    template = verifier.enrol(signatures[writer][trials.enrolment[i]] for i in trials.references[3][::-1])
    files = [prepared / "pens" / f"U{author}S{sample}.TXT" for author, sample, _ in trials.questioned]
    rows = (in_study["test_writer"] == writer) & (in_study["test_trial"] == 3)
    scores = [verifier.verify(template, file).score for file in files]
    np.testing.assert_allclose(scores, in_study["test_score"][rows, 1], atol=1e-9)


def test_thresholds_rest_on_training_writers_alone_each_scored_by_a_model_of_the_others(prepared, dataset):
    method, split = method_named(prepared, "hen+pinv"), PROTOCOL.splits(dataset, "pens", 0, 0)[0]
    writer, author = dataset.annotations["writer"], dataset.annotations["author"]
    before = Verifier.fit_split(method, dataset, split, About(method="m"))
    theirs = np.isin(writer, writer[split.test]) | np.isin(author, writer[split.test])
    spoiled = replace(dataset, X=np.where(theirs[:, None], 9.0, dataset.X))
    assert Verifier.fit_split(method, spoiled, split, About(method="m")).thresholds == before.thresholds

    one = writer[split.train[0]]
    mislabelled = replace(dataset, y=np.where(writer == one, 1 - dataset.y, dataset.y))
    same = (
        Verifier.fit_split(method, mislabelled, split, About(method="m")).held_out.scores[5]
        == before.held_out.scores[5]
    )
    assert same[before.held_out.writer == one].all() and not same.all()


def test_thresholds_worked_by_hand():
    # Two writers, each with ten genuine signatures and ten forgeries in each of ten trials.
    scores = np.tile([*range(17, 27), *range(10), -5, *range(17, 27), *range(10, 20), -np.inf], 10)
    kind = np.tile(np.repeat([GENUINE, SKILLED, RANDOM], [10, 10, 1]), 20)
    held_out = HeldOut(np.tile(np.repeat([1, 2], 21), 10), kind, {5: scores})
    assert held_out.thresholds(None)[5] == pytest.approx((17.5, 0.1, 0.1, 0, 0.2))
    assert held_out.thresholds(0.27)[5] == pytest.approx((14.5, 0.25, 0, 0, 0.5))
    with pytest.raises(UserError, match=r"20 skilled forgeries are too few .* That takes 300"):
        held_out.thresholds(0.01)


@pytest.mark.parametrize("seed", range(10))
def test_a_threshold_is_the_lowest_that_keeps_the_rate_however_scores_are_tied(seed):
    rng = np.random.default_rng(seed)
    kind = np.tile([GENUINE, SKILLED, RANDOM], 600)
    scores = np.where(rng.random(1800) < 0.1, -np.inf, rng.normal(-kind, 1).round(seed % 3 - 1))
    threshold = HeldOut(0 * kind, kind, {5: scores}).thresholds(far := rng.uniform(0.05, 0.4))[5]
    forged, below = scores[kind == SKILLED], scores[(scores < threshold.score) & (kind != RANDOM)].max()
    assert threshold.far == (forged >= threshold.score).mean() <= far < (forged >= below).mean()


def test_shifting_times_or_coordinates_changes_no_score(verifier, anna):
    rng = np.random.default_rng(0)

    def shifted(points):
        return points + np.append(rng.uniform(-1, 1, 3) * [1e5, 1e5, 2e12], np.zeros(4))

    # A pen that goes back and forth has a velocity of exactly zero, and so no direction.
    wavering = anna[6].copy()
    wavering[5:10, :2] = wavering[5, :2] + np.array([0, 2, 7, 0, 1])[:, None]
    template, moved = verifier.enrol(anna[:5]), verifier.enrol(map(shifted, anna[:5]))
    for points in (*anna[5:], *[wavering] * 5):
        assert verifier.verify(moved, shifted(points)) == verifier.verify(template, points)


@pytest.mark.parametrize("count", [3, 4, 5, 8])
def test_any_number_of_references_tells_the_writer_from_others(verifier, anna, count):
    template, rng = verifier.enrol(anna[:count]), np.random.default_rng(count)
    style = np.random.default_rng(1).normal(size=(5, 8))
    own = [verifier.verify(template, make_signature(style, rng, points=40)).accepted for _ in range(30)]
    assert np.mean(own) > 0.75
    assert not any(verifier.verify(template, make_signature(rng.normal(size=(5, 8)), rng)) for _ in range(10))
    assert verifier.verify(template, anna[9]).threshold == verifier.thresholds[min(count, 5)].score


def test_what_is_no_signature_is_rejected_whatever_its_score(verifier, anna):
    lenient = replace(verifier, thresholds={5: verifier.thresholds[5]._replace(score=-1e9)})
    dot = np.array([[0, 0, 10 * i, 1, 0, 0, 0] for i in range(5)])
    decision = lenient.verify(verifier.enrol(anna[:5]), dot)
    assert decision.score > decision.threshold and not decision and "duration" in decision.note


def test_a_copy_of_a_reference_is_pointed_out(verifier, anna):
    assert (
        "copy of reference 2"
        in verifier.verify(verifier.enrol(anna[:5]), anna[1] + [5, 5, 5, 0, 0, 0, 0]).note
    )


@pytest.mark.parametrize(("own", "others"), [(3, 2), (4, 1), (2, 1)])
def test_references_of_two_people_are_refused(verifier, anna, prepared, own, others):
    strangers = [prepared / "pens" / f"U3S{sample + 1}.TXT" for sample in range(others)]
    with pytest.raises(UserError, match="--one-writer") as refusal:
        verifier.enrol([*anna[:own], *strangers])
    assert f"Unlike the rest: {', '.join(map(str, strangers))}. " in str(refusal.value)


def test_an_older_verifier_enrols_one_writer_of_svc2004_and_refuses_two(mirror, tmp_path):
    verifier = granubench.load(Path(__file__).parents[1] / "stored/972cf4c/pens-dtw.model")
    with zipfile.ZipFile(mirror / "svc2004_task2" / "Task2.zip") as archive:
        paths = {Path(name).stem: name for name in archive.namelist()}
        four, five = ([archive.extract(paths[f"U{w}S{s}"], tmp_path) for s in range(1, 6)] for w in (4, 5))
    assert len(verifier.enrol(four).references) == 5
    with pytest.raises(UserError, match=r"Unlike the rest: \S*U5S1.TXT, \S*U5S2.TXT\. "):
        verifier.enrol(four[:3] + five[:2])


def test_a_reference_by_someone_else_is_pointed_out(verifier, anna, prepared):
    with pytest.warns(UserWarning) as notes:
        verifier.enrol([*anna[:4], prepared / "pens" / "U3S1.TXT"], one_writer=True)
    assert ["U3S1.TXT is less like the other" in str(note.message) for note in notes] == [True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda own: own[:2], "needs 3 to 20 of the writer's signatures, not 2"),
        (lambda own: own * 2, "not 28"),
        (lambda own: [*own[:2], own[0]], "signature 1 and signature 3 are the same"),
        (lambda own: [*own[:2], own[2][:, :4]], "signature 3 has 4 columns, and this verifier takes 7"),
        (lambda own: [*own[:2], own[2] / [1, 1, 1000, 1, 1, 1, 1]], "a point every 0.01 ms"),
        (lambda own: [*own[:2], own[2] * [1, 1, 1, 0, 1, 1, 1]], "has no strokes"),
        (lambda own: [*own[:2], own[2] * [0, 0, 1, 1, 1, 1, 1]], "the pen never moves"),
    ],
)
def test_references_that_cannot_serve_are_refused(verifier, anna, change, message):
    with pytest.raises(UserError, match=message):
        verifier.enrol(change(anna))


def test_a_template_serves_any_verifier_of_its_columns(here, anna, capsys):
    assert fit("--method", "dtw", "--far", "0.1", "--out", "dtw.model") == 0
    assert "set for a FAR of 10%" in capsys.readouterr().out
    other = granubench.load("dtw.model")
    assert other.verify("anna.template", OWN) == other.verify(other.enrol(REFERENCES), OWN)
    assert other.thresholds == other.at_far(0.1).thresholds != other.at_far(None).thresholds
    Template([points[:, :4] for points in anna[:3]]).save("four.template")
    assert "four.template has 4 columns" in status_of("verify", "dtw.model", "four.template", OWN)


def test_the_exit_status_tells_accept_reject_and_error_apart(here, capsys):
    verify = "verify", "v.model", "anna.template"
    assert (status_of(*verify, OWN), status_of(*verify, OWN, FORGED)) == (0, 3)
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == [
        "accept",
        "accept",
        "reject",
    ]
    assert "nothing.txt cannot be read" in status_of(*verify, OWN, "nothing.txt")
    assert "such as 0.01" in status_of(*verify, OWN, "--far", "1")
    assert status_of(*verify) == 2
    assert capsys.readouterr().out == ""


def test_files_in_each_others_places_are_named(here):
    assert "no granubench model" in status_of("verify", "anna.template", "v.model", OWN)
    assert "v.model is damaged, or is no template" in status_of("verify", "v.model", "v.model", OWN)
    assert "is not text" in status_of("verify", "v.model", "anna.template", "anna.template")
    assert "granubench verify" in status_of("predict", "v.model", OWN, "--out", "rows.csv")
    assert "protocol svc2004" in fit("--method", "linear", "--experiment", "easy")


def test_another_authors_estimator_opens_only_on_trust(here):
    assert fit("--method", "knn", "--out", "knn.model") == 0
    assert "--trust" in status_of("verify", "knn.model", "anna.template", OWN)
    assert status_of("verify", "knn.model", "anna.template", OWN, "--trust") == 0


def test_no_file_of_the_users_is_written_over(here, tmp_path):
    (tmp_path / "here" / "mine.png").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    enrol, verify = ("enrol", "v.model", *REFERENCES[:3]), ("verify", "v.model", "anna.template", OWN)
    assert "pass --replace" in status_of(*enrol, "--out", "anna.template")
    for taken in (OWN, "v.model", "anna"):
        assert "is no template" in status_of(*enrol, "--out", taken, "--replace")
    assert "mine.png exists" in status_of(*verify, "--draw", "mine.png")
    assert "must end in" in status_of(*verify, "--draw", OWN, "--replace")
    assert "anna.template exists" in fit("--method", "dtw", "--out", "anna.template")
    assert before == {path: path.read_bytes() for path in before}
    assert status_of(*enrol, "--out", "anna.template", "--replace") == 0
    assert len(Template.load("anna.template").references) == 3


def test_a_template_is_private_says_so_and_holds_no_date(here, tmp_path, capsys):
    assert status_of("enrol", "v.model", *REFERENCES, "--out", "new/a") == 0
    assert "holds the person's signatures" in capsys.readouterr().out
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("here/new/*")] == [0o600]
    assert not any(points[0, :3].any() for points in Template.load("new/a").references)


def test_a_damaged_oversized_or_later_template_is_refused(prepared, tmp_path):
    intact, path = (prepared / "anna.template").read_bytes(), tmp_path / "template"
    for content in (b"", intact[:-30], intact[:200] + b"?" + intact[201:]):
        path.write_bytes(content)
        with pytest.raises(UserError, match="damaged"):
            Template.load(path)
    header, arrays = read_archive(prepared / "anna.template")
    write_archive(path, header, arrays | {"reference0": np.zeros((10**6, 7))})
    with pytest.raises(UserError, match="damaged") as refusal:
        Template.load(path)
    assert "too large" in str(refusal.value.__cause__)
    write_archive(path, header | {"format_version": 2}, arrays)
    with pytest.raises(UserError, match="Upgrade granubench"):
        Template.load(path)


def test_the_alignment_is_drawn_against_the_nearest_reference(here, verifier, anna, tmp_path):
    figure = verifier.draw("anna.template", anna[3] + np.eye(*anna[3].shape))
    assert figure.axes[0].get_title().startswith("Reference 4")
    np.testing.assert_array_equal(*figure.axes[1].lines[0].get_data())
    (tmp_path / "forged.csv").write_text(signature_text(anna[13].astype(int)).replace(" ", ","))
    assert status_of("verify", "v.model", "anna.template", tmp_path / "forged.csv", "--draw", "a.svg") == 3
    assert "Rejected: score" in (tmp_path / "here" / "a.svg").read_text()


def test_fit_takes_the_features_that_a_run_left_unless_they_are_damaged(here, monkeypatch):
    design = read_design(Path("study.yaml"))
    key = design.experiments["verify"].datasets["pens"]
    sources.load(design.datasets[key]).save(left := design.layout.dataset(key))
    with monkeypatch.context() as patch:
        patch.setattr("granubench.study.sources.load", lambda source: pytest.fail("computed again"))
        assert fit("--method", "linear", "--out", "reused.model") == 0
    left.write_bytes(left.read_bytes()[:-50])
    assert fit("--method", "linear", "--out", "anew.model") == 0
    assert len({Path(f"{name}.model").read_bytes() for name in ("v", "reused", "anew")}) == 1
