"""A table gives the same dataset however it was saved, or a message that names the cause."""

import csv
import io
import unicodedata

import numpy as np
import openpyxl
import pandas as pd
import pytest
from own_files import frame_of

from granubench.core.errors import UserError
from granubench.datasets.recipe import features_from
from granubench.reading import limits
from granubench.reading.table import read_table

LABELS = ["chêne", 'oak, "red"', "pine's"]
SOILS = ["clay", "sandy loam"]
random = np.random.default_rng(0)
X = np.c_[
    random.normal(0, 3, 30).round(2), random.uniform(900, 9000, 30).round(1), random.integers(2, size=30)
]
X[4, 0] = np.nan
Y = random.integers(3, size=30)
FRAME = pd.DataFrame(
    {
        "tilt": X[:, 0],
        "mass": X[:, 1],
        "soil": np.take(SOILS, X[:, 2].astype(int)),
        "species": np.take(LABELS, Y),
    }
)


def text(frame=FRAME, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)


def workbook(sheets, **options):
    with pd.ExcelWriter(stream := io.BytesIO(), engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, **options)
    return stream.getvalue()


def arff(preamble, missing):
    rows = (
        f"{missing if np.isnan(tilt) else tilt}, {mass}, '{soil}', {species!r}\n"
        for tilt, mass, soil, species in FRAME.itertuples(index=False)
    )
    return preamble + "".join(rows)


HEAD, BODY = text().split("\n", 1)
GERMAN = text(sep=";", decimal=",")
FORMS = {
    "clean": text(),
    "semicolons and decimal commas": GERMAN,
    "quoted decimal commas": text(decimal=","),
    "tabs": text(sep="\t"),
    "white space": text(sep=" ", na_rep="?").replace(" -", " \t -"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "bom": text().encode("utf-8-sig"),
    "utf-16": text(sep="\t").encode("utf-16"),
    "windows-1252": GERMAN.encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", text()),
    "crlf": text(lineterminator="\r\n"),
    "cr": text(lineterminator="\r"),
    "typographic minus": text().replace("-", "−"),
    "blank rows": "\n" + text().replace("\n", "\n\n,,,\n"),
    "title": "Trees of plot 7, spring\n\nAuthor,Ada,,\n" + text(),
    "sep line": "sep=;\n" + GERMAN,
    "units": f"{HEAD}\ndeg,kg,,\n{BODY}",
    "one unit": f"{HEAD}\n-,kg,,\n{BODY}",
    "total and note": text() + "Total,1000.5,,\nSource: field notes\n",
    "trailing separator": text().replace("\n", ",\n"),
    "target spelled otherwise": text().replace("species", " SPECIES "),
    "question mark": text(na_rep="?"),
    "NA": text(na_rep="NA"),
    "thousands": text(FRAME.assign(mass=FRAME.mass.map("{:,.1f}".format))),
    "pandas index": text(index=True),
    "R row names": text(sep="\t", index=True).removeprefix("\t"),
    "excel": workbook({"data": FRAME}),
    "excel, offset, after notes": workbook(
        {"notes": pd.DataFrame({"About": ["Trees"]}), "data": FRAME}, startrow=3, startcol=2
    ),
    "parquet": FRAME.to_parquet(),
    "arff": arff(
        "% trees\n@RELATION t\n@ATTRIBUTE 'tilt' NUMERIC\n@attribute mass real\n"
        "@attribute soil {clay,'sandy loam'}\n@attribute species string\n@DATA\n",
        "?",
    ),
    "keel": arff(
        "@relation t\n@attribute tilt real [-9.0, 9.0]\n@attribute mass real[0,9000]\n\n"
        "@attribute soil{clay, sandy loam}\n@attribute Species {chêne, 'oak, \"red\"', pine's}\n"
        "@inputs tilt, mass, soil\n@outputs Species\n@data\n",
        "<null>",
    ),
}


def assert_is_the_table(dataset):
    np.testing.assert_array_equal(dataset.X, X)
    np.testing.assert_array_equal(dataset.y, Y)
    assert (dataset.classes, list(dataset.categories.values())) == (LABELS, [SOILS])


@pytest.mark.parametrize("target", ["species", -1])
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form(form, target, own):
    assert_is_the_table(own(FORMS[form], target))


@pytest.mark.parametrize("title", ["", "Trees\n"])
@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": " ", "na_rep": "?"}])
def test_no_header(title, options, own):
    assert_is_the_table(own(title + text(header=False, **options), 3))


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_survive_random_dialects(seed, save):
    random = np.random.default_rng(seed)
    rows, width = random.integers(6, 30), random.integers(2, 6)
    values = (random.normal(size=(rows, width)) * 10.0 ** random.integers(-6, 6, width)).round(8)
    values[random.integers(rows), random.integers(width)] = np.nan
    frame = pd.DataFrame(values).add_prefix("x ")
    frame.insert(random.integers(width + 1), "label", np.resize(["é; 1", "b, c", 'd "e"'], rows))
    header = bool(random.integers(2))
    options = {"sep": random.choice([*",;\t| "]), "decimal": random.choice([*".,"]), "na_rep": "NA"}
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    read = frame_of(read_table(save(text(frame, header=header, **options).encode(encoding))))
    pd.testing.assert_frame_equal(read if header else read.set_axis(frame.columns, axis=1), frame, rtol=1e-15)


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(seed, own):
    random = np.random.default_rng(seed)
    for form in random.choice(list(FORMS), 4):
        content = bytearray(FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form])
        for place in random.integers(len(content), size=3):
            content[place] = random.choice(list(b'",;\n\0\xff-e.'))
        try:
            dataset = own(bytes(content[: random.integers(2 * len(content))]), -1)
        except UserError as error:
            assert "table.csv" in str(error)
        else:
            assert len(dataset.X) == len(dataset.y)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,y\n1.5,p\n\n2.O,q\n3.5,p\n", r"table.csv, line 4, column 'a': '2.O' is not a number"),
        ("a,b,y\nx,2.5,p\n1.5,1,q\n2.5,1,p\n", r"line 2, column 'a': 'x' is not a number"),
        ("a,y\n1.5 kg,p\n2.5 kg,q\n", r"line 2, column 'a': '1.5 kg' is not a number"),
        ("a;y\n1,5;p\n2,25;q\n3.5;p\n", r"line 4, column 'a': '3.5' is not a number"),
        ("a;y\n1,234;p\n2,250;q\n", r"line 2, column 'a': '1,234' could have decimals or thousands"),
        ("a;y\n1.234;p\n2.250;q\n", "could have decimals or thousands"),
        ("a,y\n1.5,p\ninf,q\n", r"line 3, column 'a': 'inf' is infinite"),
        ("a,b,y\n1,2,p\n1,2,5,q\n3,4,q\n", "line 3: 4 cells"),
        ("a,b,y\n1,2,p\n1,q\n3,4,q\n", "line 3: 2 cells"),
        ('a,y\n1,p\n2,"q\n3,p\n', "line 3: a quotation mark"),
        ("a,y\n1,oak\n2,Oak\n3,oak\n", r"line 3, column 'y': 'Oak' is nearly 'oak'"),
        ("a,y,y\n1,2,p\n", "two columns are called 'y', at positions 1 and 2"),
        ("a,yy\n1,p\n2,q\n", "did you mean 'yy'"),
        ("1,2,p\n3,4,q\n", "has no header"),
        ("a,y\n", "no rows"),
        ("", "no rows"),
        (b"\x1f\x8b\x08\x00", "compressed"),
        (b"PK\x03\x04broken", "damaged"),
        (b"PAR1broken", "damaged"),
        (bytes(range(256)), "not text"),
        (
            workbook({"a": FRAME.rename(columns={"species": "y"}), "b": FRAME.assign(y=1)}),
            "`sheet` from 'a', 'b'",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_the_cause(content, message, own):
    with pytest.raises(UserError, match=message):
        own(content)


def test_keys_settle_what_is_ambiguous(own):
    assert own("a;y\n1,234;p\n2,250;q\n", decimal=",").X.ravel().tolist() == [1.234, 2.25]
    assert own("a;y\n1,234;p\n2,250;q\n", decimal=".").X.ravel().tolist() == [1234, 2250]
    assert own("a,y\n1,oak\n2,Oak\n", categorical="y").classes == ["Oak", "oak"]
    assert np.isnan(own("a,y\n-999.0,p\nnd,q\n3,p\n", missing=[-999, "nd"]).X.ravel()).tolist() == [1, 1, 0]
    assert_is_the_table(own(workbook({"a": FRAME[:9], "b": FRAME}), "species", sheet="B"))


def test_other_columns_prove_the_decimal_mark(own):
    assert own("a;b;y\n1.234;0,5;p\n2.250;1,75;q\n").X.tolist() == [[1234, 0.5], [2250, 1.75]]


def test_names_that_are_numbers(own):
    spectra = "400,402,y\n" + "".join(f"0.{row},1.{row},{'pq'[row % 2]}\n" for row in range(20))
    assert own(spectra).features == own(spectra, -1, header=True).features == ["400", "402"]
    with pytest.raises(UserError, match="could be a name or a value"):
        own(spectra, -1)


def test_labels_that_resemble_marks_are_kept(own):
    dataset = own("y,ion\naverage,Na\ngood,none\ngood,NA\naverage,Na\n")
    assert (len(dataset.y), dataset.categories, dataset.card.missing_cells) == (
        4,
        {"ion": ["Na", "none"]},
        1,
    )


def test_a_label_that_is_also_the_targets_name_is_no_header(own):
    dataset = own(",size,cancer\n0,1.5,cancer\n1,2.5,normal\n2,3.5,cancer\n", "cancer")
    assert dataset.y.tolist() == [0, 1, 0]


def test_a_merged_cell_fills_its_rows(own):
    frame = FRAME.sort_values("species").set_index(["species", "mass"])
    frame.to_excel(stream := io.BytesIO(), merge_cells=True, startrow=2, startcol=1)
    assert own(stream.getvalue(), "species").y.tolist() == sorted(Y)


def test_a_table_of_scores(save):
    frame = frame_of(read_table(save("method,unit,optimistic,value\nsvm,,False,0.5\nhen+ga,,TRUE,\n")))
    assert frame.optimistic.tolist() == ["False", "True"]
    assert frame.unit.isna().all()
    np.testing.assert_array_equal(frame.value, [0.5, np.nan])


@pytest.mark.parametrize("form", ["clean", "excel", "parquet"])
@pytest.mark.parametrize("what", [what for what in limits.LIMITS if what != "folds"])
def test_a_limit_is_enforced(what, form, own, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, what, 2)
    with pytest.raises(UserError, match=f"{what} pass the limit of 2"):
        own(FORMS[form], "species")


def test_a_long_preamble_of_comments(own, cases):
    dataset = own(cases / "tables/comment_preamble.txt", -1)
    assert (dataset.features, dataset.target, dataset.X[0, 0]) == (["depth"], "temp", 5.73)
    assert dataset.card.skipped_lines == {"line 1 to line 30": "a comment"}


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": " ", "na_rep": "?"}])
@pytest.mark.parametrize("header", [True, False])
def test_comments_above_and_among_the_rows(header, options, own):
    first, second, rest = text(header=header, **options).split("\n", 2)
    notes = '# the "raw readings, unchecked\n' * 400 + "#\n"
    assert_is_the_table(own(f"{notes}{first}\n{second}\n# after lunch\n{rest}", -1))


@pytest.mark.parametrize("name", ["#", "# of rooms", "% cover", "#rooms"])
def test_a_name_may_start_as_a_comment_does(name, own):
    assert own(f"# a note\n{name},y\n1.5,p\n2.5,q\n").features == [name]


def test_a_repeated_name_is_numbered(own, save):
    frame = FRAME.set_axis(["size", "size", "size.1", "species"], axis=1)
    dataset = own(workbook({"data": frame}), "species")
    assert_is_the_table(dataset)
    assert dataset.features == ["size", "size.2", "size.1"]
    for new in (save(frame, "new.csv"), pd.read_csv(save(frame, "new.csv"))):
        np.testing.assert_array_equal(features_from(dataset.recipe, new).X, X)
    with pytest.raises(UserError, match="two columns are called 'a'"):
        features_from(own("a,y\n1.5,p\n2.5,q\n").recipe, save("a,a\n1,2\n", "new.csv"))


def test_durations_are_seconds_however_they_are_saved(own):
    seconds = np.arange(12) ** 2 * 900 + 60
    frame = pd.DataFrame({"took": pd.to_timedelta(seconds, "s"), "y": ["p", "q"] * 6})
    book = openpyxl.Workbook()
    for row in [list(frame), *((took.to_pytimedelta(), y) for took, y in frame.to_numpy())]:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    short = [f"{value // 3600}:{value // 60 % 60:02}" for value in seconds]
    shown = [frame.assign(took=[clock + end for clock in short]) for end in ("", ":00")]
    for content in (stream.getvalue(), frame.to_parquet(), frame, *shown):
        assert own(content).X.ravel().tolist() == seconds.tolist()
    assert own("t,y\n1:30.5,p\n-0:00:02,q\n").X.ravel().tolist() == [90.5, -2]
    assert own("t,y\n1:10,p\n1:20,q\n").categories == {"t": ["1:10", "1:20"]}
    for cell, message in (("DNF", "not a duration"), ("1:02:03", "hours or minutes")):
        with pytest.raises(UserError, match=message):
            own(frame.assign(took=[*short[1:], cell]))


@pytest.mark.parametrize("head", ["a,y\n", "@relation r\n@attribute a real\n@attribute y {p,q}\n@data\n"])
def test_too_many_rows_are_refused_before_any_is_kept(head, own, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "rows", 100)
    assert len(own(head + "1,p\n\n\n2,q\n" * 40).y) == 80
    monkeypatch.setattr("granubench.reading.grid.Rows.column", lambda *_: pytest.fail("kept"))
    monkeypatch.setattr("granubench.reading.grid._BLOCK_CELLS", 10)
    monkeypatch.setattr("granubench.reading.grid._BLOCK_ROWS", 10)
    with pytest.raises(UserError, match="rows pass the limit"):
        own(head + "1,p\n2,q\n" * 51)


def test_a_wide_table(own):
    values = np.random.default_rng(1).normal(size=(26, 2100)).round(2)
    frame = pd.DataFrame(values).add_prefix("g").assign(y=["p", "q"] * 13)
    np.testing.assert_array_equal(own("Genes\n" + text(frame, sep=";", decimal=",")).X, values)


def test_a_comment_is_no_row_of_a_table_without_a_header(own):
    assert own("# first try\n1.5 2.5\n3.5 0.5\n", -1, header=False).y.tolist() == [2.5, 0.5]


def test_points_as_thousands_in_a_workbooks_text(own):
    frame = pd.DataFrame({"a": ["5.884,6", "3.413"], "y": ["p", "q"]})
    assert own(workbook({"data": frame})).X.ravel().tolist() == [5884.6, 3413]


def test_one_column_of_decimal_commas_among_text(tmp_path):
    rows = "".join(f"a;2019-01-{day:02};{day},5\n" for day in range(1, 30))
    (tmp_path / "t.csv").write_text("run;t;y\n" + rows)
    assert read_table(tmp_path / "t.csv").numbers("y")[:2].tolist() == [1.5, 2.5]
