import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from commands import ROOT, write_study

from granubench.core.errors import UserError
from granubench.datasets.catalogue import catalogue, entries, members
from granubench.datasets.collection import Selection
from granubench.datasets.download import fetch
from granubench.datasets.load import load_catalogued
from granubench.datasets.overlap import fingerprint, related
from granubench.datasets.quoted import quoted_for, quoted_scores
from granubench.study import sources
from granubench.study.design import read_design

UCI90 = Selection(collection="uci90").names


@pytest.fixture(scope="module")
def data(mirror, tmp_path_factory):
    """A data folder that holds the whole collection."""
    folder = tmp_path_factory.mktemp("data")
    shutil.copytree(mirror / "uci90", folder / "uci90")
    return folder


@pytest.fixture(scope="module")
def loaded(data):
    return {name: load_catalogued(name, data, as_published=True) for name in UCI90}


@pytest.fixture
def design(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def design(datasets, own=None, protocol="given"):
        return read_design(write_study(tmp_path, [{"model": "knn"}], datasets, own, protocol=protocol))

    return design


def test_the_shipped_counts_are_those_of_the_files(loaded):
    assert len(loaded) == 90
    for name, dataset in loaded.items():
        entry = members()[name]
        assert dataset.shape[:4] == ("classification", entry.rows, entry.features, entry.classes), name
        assert len(dataset.partitions) == entry.partitions == 4


@pytest.mark.parametrize("member", ["trains", "pittsburg-bridges-TYPE", "libras"])
def test_a_member_is_its_files(loaded, data, member):
    folder, dataset = data / "uci90" / member, loaded[f"uci90_{member}"]
    cells = np.loadtxt(folder / f"{member}_R.dat", skiprows=1)
    assert np.array_equal(dataset.X, cells[:, 1:-1])
    assert np.array_equal(np.array(dataset.classes, float)[dataset.y], cells[:, -1])
    lines = (folder / "conxuntos_kfold.dat").read_text().splitlines()
    assert [side.tolist() for pair in dataset.partitions for side in pair] == [
        sorted(map(int, line.split())) for line in lines
    ]


@pytest.mark.slow
def test_discriminant_analysis_scores_as_published_on_about_half(loaded, data):
    pairs = {}
    for name, dataset in loaded.items():
        quoted = quoted_for("uci90", name, dataset, data)
        pairs[name] = round(100 * quoted["check"], 1), quoted["scores"]["lda_R"]
    for name, score in {"wine": 99.4, "seeds": 94.7, "abalone": 64.2}.items():
        assert pairs[f"uci90_{name}"] == (score, score)
    gaps = np.abs(np.diff(list(pairs.values()))).round(6)
    manual = " ".join((ROOT / "docs/data.md").read_text(encoding="utf-8").split())
    stated = re.search(r"last digit on (\d+) of the 90 datasets, and is within a point on (\d+)", manual)
    # Some sets are singular, and another BLAS may move one of them.
    assert [(gaps == 0).sum(), (gaps <= 1).sum()] == pytest.approx(list(map(int, stated.groups())), abs=1)


def test_the_test_rows_excess_of_the_commonest_class_is_measured(loaded, data):
    # 9 of its 16 rows are of one class, and 3 of each split's 4 test rows.
    quoted = quoted_for("uci90", "uci90_balloons", loaded["uci90_balloons"], data)
    assert (quoted["test_rows"], quoted["commonest_excess"]) == (16, 3 / 4 - 9 / 16)


def test_quoted_scores_are_those_of_the_classifiers_alone(data):
    quoted = quoted_scores("uci90", data)
    assert quoted.shape == (90, 179) and list(quoted.index) == UCI90
    assert (quoted.columns[0], quoted.columns[-1]) == ("elm_kernel_matlab", "dpp_C")
    assert quoted.loc["uci90_abalone"].tolist()[:3] == [66.1, 60.7, 56.7]
    assert quoted.loc["uci90_plant-texture"].isna().sum() == 20


def test_a_member_is_fetched_with_the_scores_into_a_mirror(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("GRANUBENCH_MIRROR", str(mirror))
    fetch("uci90_iris", tmp_path / "a")
    monkeypatch.setenv("GRANUBENCH_MIRROR", str(tmp_path / "a"))
    fetch("uci90_iris", tmp_path / "b")
    files = {path.relative_to(tmp_path / "b").as_posix() for path in (tmp_path / "b").rglob("*.*")}
    assert files == {"uci90/results.txt", "uci90/iris/iris_R.dat", "uci90/iris/conxuntos_kfold.dat"}
    for file in files:
        original = (path := tmp_path / "a" / file).read_bytes()
        path.write_bytes(original.replace(b"1", b"2", 1))
        with pytest.raises(UserError, match=rf"(?s)Cannot get {path.name}.*wrong SHA-256"):
            fetch("uci90_iris", tmp_path / path.stem)
        assert not (tmp_path / path.stem / file).exists()
        path.write_bytes(original)


def test_variants_of_a_source_count_once_also_with_the_catalogue(design, loaded):
    listed = design(
        ["uci90", "iris", "heart_statlog", "segment", "banknote"], protocol="cv"
    ).datasets.values()
    any_data = loaded["uci90_trains"]
    origins = {one.name: {"origin": sources.summary_of(any_data, one).shown["origin"]} for one in listed}
    groups = {name: names for names in related(origins) for name in names}
    assert groups["iris"] == ["uci90_iris", "iris"] and groups["segment"][0] == "uci90_statlog-image"
    assert len(groups["heart_statlog"]) == 6 and len(groups["uci90_pittsburg-bridges-SPAN"]) == 5
    assert groups["banknote"] == ["banknote"] and len(related(origins)) == 69 + 1
    # What the rows themselves show is declared too.
    seen = related({name: {"fingerprint": fingerprint(one.X)} for name, one in loaded.items()})
    assert len(seen) < 90 and all(set(names) <= set(groups[names[0]]) for names in seen)


def test_a_source_is_named_by_an_entry_that_names_none():
    named = {entry.same_source_as for entry in members().values()} - {None}
    assert all(entries()[name].same_source_as is None for name in named)
    for name in catalogue().keys() & {name.removeprefix("uci90_") for name in members()}:
        assert members()[f"uci90_{name}"].same_source_as == name


def test_copies_of_a_row_stay_together_except_on_the_published_splits(design, data, monkeypatch):
    monkeypatch.setattr(sources, "DATA", data)
    (given,), (cv,) = (design(["uci90_blood"], protocol=kind).datasets.values() for kind in ("given", "cv"))
    assert given.rows_key != cv.rows_key
    assert [len(set(sources.load(source).groups)) for source in (given, cv)] == [
        748,
        len(np.unique(sources.load(cv).X, axis=0)),
    ]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"max_rows": 24}, "balloons lenses trains"),
        ({"min_rows": 4898}, "waveform waveform-noise wine-quality-white"),
        ({"min_features": 256}, "arrhythmia semeion"),
        ({"max_features": 3, "max_classes": 2}, "haberman-survival titanic"),
        ({"min_classes": 100, "without": "plant-shape"}, "plant-margin plant-texture"),
        ({"only": ["energy-*", "uci90_zoo"]}, "energy-y1 energy-y2 zoo"),
    ],
)
def test_a_collection_is_narrowed_with_no_download(design, tmp_path, keys, expected):
    planned = design(["part"], {"part": {"collection": "uci90", **keys}})
    assert list(planned.experiments["e"].datasets) == [f"uci90_{name}" for name in expected.split()]
    assert not (tmp_path / "data").exists()


def test_parts_may_overlap_and_join_other_datasets(design):
    own = {"uci90": {"collection": "uci90", "max_rows": 16}}
    planned = design(["uci90_trains", "uci90", "iris"], own, protocol="cv").experiments["e"]
    assert list(planned.datasets) == ["uci90_trains", "uci90_balloons", "iris"]
    halves = [Selection(collection="uci90", only=pattern).names for pattern in ("[a-l]*", "[m-z]*")]
    assert halves[0] + halves[1] == list(design(["uci90"]).experiments["e"].datasets)


@pytest.mark.parametrize(
    ("datasets", "keys", "message"),
    [
        (["uci9"], {}, "did you mean 'uci90'"),
        (["uci90_pittsburg-bridges-type"], {}, "did you mean 'uci90_pittsburg-bridges-TYPE'"),
        (["uci90", "uci90"], {}, "listed twice"),
        ([{"collection": "uci90"}], {}, "part of a collection is described there"),
        (["part"], {"collection": "uci"}, "unknown collection 'uci'; did you mean 'uci90'"),
        (["part"], {"max_row": 5}, "did you mean 'max_rows'"),
        (["part"], {"max_rows": 9}, "no member of uci90 meets all these keys; its members have 10 to 5,000"),
        (["part"], {"max_rows": "1,100"}, "datasets.part.max_rows: must be a valid integer"),
        (["part"], {"collection": "srbench", "max_classes": 2}, "srbench have no classes"),
        (["part"], {"collection": "srbench", "max_rows": 9}, "47 to 8,192 rows, 2 to 124 features$"),
        (["part"], {"without": "irs"}, "did you mean 'iris'"),
    ],
)
def test_a_wrong_selection_is_named(design, datasets, keys, message):
    with pytest.raises(UserError, match=message):
        design(datasets, {"part": {"collection": "uci90"} | keys})


def test_a_table_of_ones_own_never_passes_for_a_member(design, tmp_path):
    (tmp_path / "d.csv").write_text("x,y,f\n" + "".join(f"{i % 7}.5,{i % 2},{i % 3}\n" for i in range(30)))
    own = {"uci90_iris": {"path": "d.csv", "target": "y", "fold": "f"}}
    with pytest.raises(UserError, match="this name is taken by a member of uci90"):
        design(["uci90"], own)
    (source,) = design(["uci90_iris"], own).datasets.values()
    assert not source.as_published and sources.collection_of(source) is None


def test_listing_members_imports_nothing_heavy():
    code = "import sys, granubench.datasets.catalogue as c; c.members(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
