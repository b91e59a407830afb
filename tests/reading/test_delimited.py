"""Cutting and writing delimited text by the column, against Python's and pandas' own row by row."""

import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from granubench.core.errors import UserError
from granubench.markup.csv_rows import csv_rows
from granubench.reading.delimited import cut


def by_python(lines, separator):
    """The rows that are not empty, each after its line; or else the line of the row that is at fault."""
    ended = (line.rstrip(" \r\n") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error:
        return line
    return [(line, row) for line, row in rows if any(row)]


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_any_text_is_cut_as_python_cuts_it(separator):
    rng, n_refused = random.Random(0), 0
    parts = ["a", "é", " ", '"', '""', '"b"', f'{separator}"', f'"{separator}', separator, "\n", "\r\n"]
    for _ in range(400):
        lines = list(io.StringIO("".join(rng.choices(parts, k=rng.randint(1, 12))), newline=""))
        lines = [line.lstrip(" ") for line in lines] if separator == " " else lines
        expected, blocks = (
            by_python(lines, separator),
            cut("f", iter(lines), separator, 1, rng.choice([1, 2, 9])),
        )
        if isinstance(expected, int):
            n_refused += 1
            with pytest.raises(UserError, match=f"line {expected}: a quotation mark"):
                list(blocks)
        else:
            rows = [pair for rows in blocks for pair in zip(rows.lines, rows.cells.to_pylist(), strict=True)]
            assert [(line, row) for line, row in rows if any(row)] == expected, lines
    assert 50 < n_refused < 350


def test_an_unclosed_quote_is_refused_before_the_whole_file_is_read():
    lines = iter(['1,"a\n', *["2,b\n"] * 100_000])
    with pytest.raises(UserError, match="line 1: a quotation mark"):
        list(cut("f", lines, ",", 1, 10_000))
    assert len(list(lines)) > 50_000


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ",")])
def test_cells_are_written_as_pandas_writes_them(separator, decimal):
    rng = np.random.default_rng(0)
    powers = 10.0 ** np.arange(-12, 19)
    edges = [0.0, -0.0, np.nan, np.inf, -np.inf, *powers, *np.nextafter(powers, 0), *-1.5 * powers]
    values = np.r_[edges, rng.normal(size=2000) * 10.0 ** rng.integers(-30, 30, 2000)]
    frame = pd.DataFrame({"a,b;c": values, "whole": values.round(), "single": values.astype(np.float32)})
    frame["count"], frame["flag"] = np.arange(len(frame)) - 5, values > 0
    frame["some"] = frame["count"].astype("Int64").where(frame["flag"])
    frame["text"] = np.resize(np.array(['5" pipe', "a,b", "a;b", "a\nb", "", None, "é", "-1.5"]), len(frame))
    frame["day"] = pd.date_range("2020-01-01", periods=len(frame))
    expected = frame.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\n")
    assert csv_rows(frame, separator, decimal, header=True).to_pybytes().decode() == expected


def test_no_cell_is_written_as_a_formula():
    spaces = [sign for sign in map(chr, range(0x3001)) if sign.isspace()]
    formulas = ["=1", "+A1", "-1+1", "@x", "\t1x", *(f"{space}=1" for space in spaces)]
    plain = ["-1", " +2,5", "-1e-3", "a=1", "x\r=1"]
    written = csv_rows(pd.DataFrame({"=name": formulas + plain, "n": 1}), ",", ".", header=True)
    cells = [row[0] for row in csv.reader(io.StringIO(written.to_pybytes().decode(), newline=""))]
    assert cells == ["'=name", *(f"'{formula}" for formula in formulas), *plain]
