"""Reads a table as people save it. A column is typed only when asked for, so an unused one cannot fail."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from granubench.datasets import numbers
from granubench.datasets.formats import frame_grid, read_grid
from granubench.datasets.grid import Grid, folded, tidy
from granubench.datasets.layout import filled, find_layout
from granubench.errors import UserError, unknown

# A number with a unit, a currency, brackets or a bound: "12 kg", "$3", "(4.5)", "<0.1".
_DRESSED_NUMBER = r"^[^\pL\pN]{0,3}\pN[\pN.,' ]*([^\pN]{0,10}|[^\pN]{2,8}[23²³])$"


class Advice(NamedTuple):
    """How to mend a cell that cannot be read as a number. The defaults name keys of a study file."""

    no_number: str = "Correct it, empty it, or add it to the study's `missing`"
    unclear_decimal: str = 'Set `decimal: "."` or `decimal: ","`'


class Table:
    """Named columns of cells.

    Attributes
    ----------
    cells : each column as written.
    lines : each row's line in the file.
    unnamed : the columns whose name, such as "column 3", is only their position.
    skipped : lines around the table that are not rows, and why.
    blank_tail : how many empty columns followed the last one of a table with no header.
    """

    def __init__(
        self,
        grid: Grid,
        *,
        missing: Sequence[str] = (),
        header: bool | None = None,
        decimal: str | None = None,
        categorical: Sequence[str | int] = (),
        expected: Sequence[str] = (),
        labels: Sequence[str] = (),
    ) -> None:
        layout = find_layout(grid, header, expected, missing, labels)
        columns = list(layout.columns)
        while layout.names is None and len(columns) > 1 and not filled(columns[-1]).any():
            columns.pop()
        self.source, self.separator = grid.source, grid.separator
        self.lines, self.skipped = layout.lines, layout.skipped
        self.missing, self.decimal = list(missing), decimal
        self.has_header = layout.names is not None
        self.blank_tail = len(layout.columns) - len(columns)
        self.written_names = layout.names or [""] * len(columns)
        names = [name or f"column {index}" for index, name in enumerate(self.written_names)]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise UserError(f"{self.source}: two columns are called {repeated[0]!r}. Rename one.")
        self.cells = dict(zip(names, columns, strict=True))
        self.unnamed = {name for name, written in zip(names, self.written_names, strict=True) if not written}
        self.categorical = {self.find(column) for column in (*categorical, *grid.categorical)}
        self.usual_decimal: str | None = None  # from an earlier file of this kind; the weakest evidence
        self.advice = Advice()

    def __len__(self) -> int:
        return len(self.lines)

    def rename(self, names: Sequence[str]) -> None:
        renamed = dict(zip(self.cells, names, strict=True))
        self.cells = {renamed[name]: cells for name, cells in self.cells.items()}
        self.categorical = {renamed[name] for name in self.categorical}
        self.unnamed = set()

    def named(self, name: str) -> str | None:
        """The column of this name, forgiving letter case and spaces."""
        if name in self.cells:
            return name
        alike = [column for column in self.cells if folded(column) == folded(name)]
        if len(alike) > 1:
            raise UserError(f"{self.source}: {name!r} could be column {alike[0]!r} or {alike[1]!r}.")
        return alike[0] if alike else None

    def find(self, column: str | int) -> str:
        """The column that a user means by a name or a position."""
        names = list(self.cells)
        if (name := self.named(str(column))) is not None:
            return name
        if re.fullmatch(r"-?[0-9]+", str(column)):
            if -len(names) <= int(column) < len(names):
                return names[int(column)]
            raise UserError(
                f"{self.source} has no column {column}: positions run from 0 to {len(names) - 1}."
            )
        if not self.has_header:
            raise UserError(
                f"{self.source} has no header, so no {column!r}. Give a position: 0 is first, -1 last."
            )
        raise UserError(f"{self.source}: {unknown('column', column, names)}")

    def error_at(self, row: int, name: str, problem: str) -> UserError:
        cell = str(self.cells[name][int(row)].as_py()).strip()[:60]
        return UserError(f"{self.source}, line {self.lines[row]}, column {name!r}: {cell!r} {problem}")

    def numbers(self, name: str) -> np.ndarray:
        """A column that must be numbers, with NaN where they are missing."""
        values = self._numbers(name, certain=True)
        assert values is not None
        return values

    def numbers_if_numeric(self, name: str) -> np.ndarray | None:
        """A column as numbers, or None if it is labels. A column that is nearly numbers is refused."""
        return None if name in self.categorical else self._numbers(name, certain=False)

    def _numbers(self, name: str, *, certain: bool) -> np.ndarray | None:
        cells = self.cells[name]
        if numbers.is_text(cells):
            cells = numbers.present(cells, self.missing)
            readable = numbers.readable(cells, self.separator)
            mark = numbers.proven_mark(readable)
            wrong = cells.is_valid().to_numpy() & ~readable[mark or "."]
            if wrong.any():
                if not certain and not _is_nearly_numeric(cells, wrong):
                    return None
                or_labels = "" if certain else ", or list the column under `categorical` or `drop`"
                problem = f"is not a number. {self.advice.no_number}{or_labels}."
                raise self.error_at(wrong.argmax(), name, problem)
            values = numbers.parse(cells, mark or self._unproven_mark(name, cells))
        else:
            values = cells.cast(pa.float64(), safe=False).to_numpy()
        marked = np.isin(values, numbers.marked_numbers(self.missing))
        return np.where(marked, np.nan, values) if marked.any() else values

    def _unproven_mark(self, name: str, cells: pa.ChunkedArray) -> str:
        """The decimal mark of a column whose every number, such as 1,234, reads both ways."""
        has_comma, has_point = numbers.matches(cells, ","), numbers.matches(cells, r"\.")
        if not (has_comma | has_point).any():
            return "."
        if mark := self.decimal or self.proven_decimal:
            return mark
        if not has_comma.any() and self.separator != ";":
            return "."
        if self.usual_decimal:
            return self.usual_decimal
        problem = f"could have decimals or thousands. {self.advice.unclear_decimal}."
        raise self.error_at((has_comma | has_point).argmax(), name, problem)

    @cached_property
    def proven_decimal(self) -> str | None:
        """The decimal mark, if the columns that show one agree."""
        texts = (cells[:5000] for cells in self.cells.values() if numbers.is_text(cells))
        readable = (numbers.readable(numbers.present(cells, ()), self.separator) for cells in texts)
        marks = {numbers.proven_mark(column) for column in readable} - {None}
        return marks.pop() if len(marks) == 1 else None

    def labels(self, name: str) -> tuple[np.ndarray, list[str]]:
        """A column as indices (-1 where missing) into its sorted labels."""
        encoded = self.cells[name].cast(pa.large_string()).fill_null("").combine_chunks().dictionary_encode()
        written = [_label(text) for text in encoded.dictionary.to_pylist()]
        absent = {*numbers.MISSING_LABELS, *map(_label, self.missing)}
        levels = sorted(set(written) - absent)
        if all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", level) for level in levels):
            levels.sort(key=float)
        index = {level: code for code, level in enumerate(levels)}
        return np.array([index.get(label, -1) for label in written])[encoded.indices.to_numpy()], levels

    def as_written(self) -> pd.DataFrame:
        return pa.table(self.cells).to_pandas()

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Numeric columns as floats, and the others as text. NaN is missing in both."""
        columns = {}
        for name in self.cells:
            values = self.numbers_if_numeric(name)
            if values is None:
                codes, levels = self.labels(name)
                values = np.array([*levels, np.nan], dtype=object)[codes]
            columns[name] = values
        return pd.DataFrame(columns)


def read_table(
    source: Path | pd.DataFrame,
    *,
    sheet: str | int | None = None,
    missing: Sequence[str] = (),
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    categorical: Sequence[str | int] = (),
    expected: Sequence[str] = (),
    labels: Sequence[str] = (),
) -> Table:
    """Read a file or a frame. The options are those of `TableSpec`.

    `expected` are names that the header may hold. They help to find it, and the sheet.
    `labels` are known categories, which a last row may hold without being a total.
    """
    if isinstance(source, pd.DataFrame):
        grid = frame_grid(source, "the data frame")
    else:
        grid = read_grid(Path(source), sheet, separator, expected)
    return Table(
        grid,
        missing=missing,
        header=header,
        decimal=decimal,
        categorical=categorical,
        expected=expected,
        labels=labels,
    )


def _label(text: str) -> str:
    """One spelling for what programs write in several ways: 1.0 and 1, or TRUE and True."""
    text = tidy(text)
    if text.lower() in ("true", "false"):
        return text.capitalize()
    if re.fullmatch(r"-?[0-9]+[.,][0-9]+", text):
        return re.sub(r"\.0+$", "", text.replace(",", "."))
    return text


def _is_nearly_numeric(cells: pa.ChunkedArray, wrong: np.ndarray) -> bool:
    if 2 * wrong.sum() <= len(cells) - cells.null_count:
        return True
    distinct = pa.chunked_array([pc.unique(cells).drop_null()])
    dressed = numbers.matches(distinct, _DRESSED_NUMBER)
    # A few values such as "1st" and "2nd" are labels; many, or any with decimals, are measurements.
    are_measurements = dressed.sum() > 10 or (dressed & numbers.matches(distinct, r"\d[.,]\d")).sum() > 1
    is_date = numbers.matches(distinct, r"^\d+\.\d+\.\d+").any()
    return bool(2 * dressed.sum() > len(distinct) and are_measurements and not is_date)
