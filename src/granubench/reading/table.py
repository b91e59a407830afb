"""Reads a table as people save it. A column is typed only when asked for, so an unused one cannot fail."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from granubench.core.errors import UserError, unknown
from granubench.core.texts import matching
from granubench.reading import durations, numbers
from granubench.reading.formats import frame_grid, read_grid
from granubench.reading.grid import Grid, folded, tidy
from granubench.reading.layout import filled, find_layout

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
    repeated : names that several columns have. As in pandas, the second is called "name.1".
    declared : the types that the file states.
    inputs, outputs : the features that the file names, or None; and the targets that it names.
    row_sources : each row's file, if the table was joined from several.
    categorical : the columns that the user or the file calls labels.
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
        self.repeated = {name for name, count in Counter(names).items() if count > 1}
        names = _distinct(names)
        self.cells = dict(zip(names, columns, strict=True))
        self.unnamed = {name for name, written in zip(names, self.written_names, strict=True) if not written}
        self.declared = {names[index]: declared for index, declared in grid.declared.items()}
        self.inputs = None if grid.inputs is None else {names[index] for index in grid.inputs}
        self.outputs = [names[index] for index in grid.outputs]
        self.row_sources: np.ndarray | None = None
        self.warnings = grid.warnings
        self.categorical = {name for name in self.declared if self.kind(name) == "category"}
        self.categorical |= set(map(self.find, categorical))
        self._plain: dict[str, tuple[pa.ChunkedArray, np.ndarray | None]] = {}
        self.usual_decimal: str | None = None  # from an earlier file of this kind; the weakest evidence
        self.advice = Advice()

    def __len__(self) -> int:
        return len(self.lines)

    def rename(self, names: Sequence[str]) -> None:
        renamed = dict(zip(self.cells, names, strict=True))
        self.cells = {renamed[name]: cells for name, cells in self.cells.items()}
        self.categorical = {renamed[name] for name in self.categorical}
        self.declared = {renamed[name]: declared for name, declared in self.declared.items()}
        self.inputs = self.inputs and {renamed[name] for name in self.inputs}
        self.outputs = [renamed[name] for name in self.outputs]
        self.unnamed, self.repeated = set(), set()
        vars(self).pop("_by_folded_name", None)

    def kind(self, name: str) -> str | None:
        """The type that the file declares for a column, if it does."""
        return self.declared[name].kind if name in self.declared else None

    def date_format(self, name: str) -> str | None:
        return self.declared[name].date_format if name in self.declared else None

    @cached_property
    def _by_folded_name(self) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        for name in self.cells:
            columns.setdefault(folded(name), []).append(name)
        return columns

    def named(self, name: str) -> str | None:
        """The column of this name, forgiving letter case, spaces, and the # of a header in a comment."""
        if name in self.cells:
            alike = [name]
        else:
            alike = self._by_folded_name.get(folded(name)) or self._by_folded_name.get(folded(f"#{name}"), [])
        if alike and alike[0] in self.repeated:
            places = [str(place) for place, written in enumerate(self.written_names) if written == alike[0]]
            raise UserError(
                f"{self.source}: two columns are called {alike[0]!r}, at positions {' and '.join(places)}. "
                "Rename one."
            )
        if len(alike) > 1:
            raise UserError(f"{self.source}: {name!r} could be column {alike[0]!r} or {alike[1]!r}.")
        return alike[0] if alike else None

    def find(self, column: str | int) -> str:
        """The column that a user means by a name or a position."""
        if (name := self.named(str(column))) is not None:
            return name
        names = list(self.cells)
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

    def error_at(self, row: int | np.integer, name: str, problem: str) -> UserError:
        cell = str(self.cells[name][int(row)].as_py()).strip()[:60]
        source = self.source if self.row_sources is None else self.row_sources[row]
        return UserError(f"{source}, line {self.lines[row]}, column {name!r}: {cell!r} {problem}")

    def numbers(self, name: str) -> np.ndarray:
        """A column that must be numbers, with NaN where they are missing."""
        values = self._numbers(name, certain=True)
        assert values is not None
        return values

    def numbers_if_numeric(self, name: str) -> np.ndarray | None:
        """A column as numbers, or None if it is labels. A column that is nearly numbers is refused."""
        if name in self.categorical or self.kind(name) == "text":
            return None
        return self._numbers(name, certain=self.kind(name) == "number")

    def plain_numbers(self, name: str) -> np.ndarray | None:
        """A column's values, if it is text that holds nothing but bare numbers and missing ones."""
        cells = self.cells[name]
        if numbers.is_text(cells) and self._plain.get(name, (None,))[0] is not cells:
            values = None if self.missing else numbers.plain(cells, self.separator)
            if values is None:
                values = numbers.plain(numbers.present(cells, self.missing), self.separator)
            self._plain[name] = cells, values
        return self._plain[name][1] if numbers.is_text(cells) else None

    def _numbers(self, name: str, *, certain: bool) -> np.ndarray | None:
        if not numbers.is_text(self.cells[name]):
            values = self.cells[name].cast(pa.float64(), safe=False).to_numpy()
        elif (values := self.plain_numbers(name)) is None:
            values = self._written_numbers(name, certain=certain)
        if values is None or not self.missing:
            return values
        return np.where(np.isin(values, numbers.marked_numbers(self.missing)), np.nan, values)

    def _written_numbers(self, name: str, *, certain: bool) -> np.ndarray | None:
        cells = numbers.present(self.cells[name], self.missing)
        or_labels = "" if certain else ", or list the column under `categorical` or `drop`"
        if self.holds_durations(name, certain=certain):
            return self._seconds(name, cells, f"{self.advice.no_number}{or_labels}.")
        # Beside 5.884,6 the cell 3.413 is thousands, whatever the file's separator.
        has_grouping = matching(cells, r"\d\.\d{3},\d").any()
        readable = numbers.readable(cells, ";" if has_grouping else self.separator)
        mark = numbers.proven_mark(readable)
        wrong = cells.is_valid().to_numpy() & ~readable[mark or "."]
        if wrong.any():
            if not certain and not _is_nearly_numeric(cells, wrong):
                return None
            raise self.error_at(wrong.argmax(), name, f"is not a number. {self.advice.no_number}{or_labels}.")
        return numbers.parse(cells, mark or self._unproven_mark(name, cells))

    def holds_durations(self, name: str, *, certain: bool = False) -> bool:
        """Unless numbers are `certain`, a few values such as 1:10 and 1:20 are labels."""
        if not numbers.is_text(self.cells[name]) or self.plain_numbers(name) is not None:
            return False
        cells = numbers.present(self.cells[name], self.missing).drop_null()[:1000]
        if 2 * durations.are_durations(cells).sum() <= len(cells):
            return False
        return certain or not durations.are_short(cells).any() or len(pc.unique(cells)) >= 10

    def _seconds(self, name: str, cells: pa.ChunkedArray, advice: str) -> np.ndarray:
        known, short = cells.is_valid().to_numpy(), durations.are_short(cells)
        if (wrong := known & ~durations.are_durations(cells)).any():
            raise self.error_at(wrong.argmax(), name, f"is not a duration like the others. {advice}")
        if 0 < short.sum() < known.sum():
            raise self.error_at(
                short.argmax(), name, "could start with hours or minutes. Write it as h:mm:ss."
            )
        return durations.seconds(cells)

    def _unproven_mark(self, name: str, cells: pa.ChunkedArray) -> str:
        """The decimal mark of a column whose every number, such as 1,234, reads both ways."""
        has_comma, has_point = matching(cells, ","), matching(cells, r"\.")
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
        texts = [cells[:5000] for cells in self.cells.values() if numbers.is_text(cells)]
        marks = numbers.proven_marks(texts, self.separator)
        return marks.pop() if len(marks) == 1 else None

    def labels(self, name: str, known: Collection[str] = ()) -> tuple[np.ndarray, list[str]]:
        """A column as indices (-1 where missing) into its sorted labels. `known` ones stay as written."""
        encoded = self.cells[name].cast(pa.large_string()).fill_null("").combine_chunks().dictionary_encode()
        rows, texts = encoded.indices.to_numpy(), list(map(tidy, encoded.dictionary.to_pylist()))
        declared = {tidy(level) for level in self.declared[name].levels} if name in self.declared else set()
        spellings = Counter(map(plain_label, declared))
        exact = {*known, *(level for level in declared if spellings[plain_label(level)] > 1)}
        written = [text if text in exact else plain_label(text) for text in texts]
        absent = {"", *map(plain_label, self.missing)}
        if self.kind(name) == "category":
            allowed = absent | declared | set(spellings)
            if (undeclared := np.array([label not in allowed for label in written])).any():
                listed = ", ".join(self.declared[name].levels[:20])
                problem = f"is not among the declared values ({listed}). Correct it, or declare it."
                raise self.error_at(undeclared[rows].argmax(), name, problem)
        else:
            marks = set(numbers.MISSING_LABELS) - exact
            if name in self.categorical and could_hold_words(set(written) - marks - absent):
                marks -= set(numbers.DOUBTFUL_LABELS)
            absent |= marks
        levels = sorted(set(written) - absent)
        if all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", level) for level in levels):
            levels.sort(key=float)
        index = {level: code for code, level in enumerate(levels)}
        return np.array([index.get(label, -1) for label in written])[rows], levels

    def as_written(self) -> pd.DataFrame:
        return pa.table(self.cells).to_pandas()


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


def could_hold_words(labels: Collection[str]) -> bool:
    """Among numbers, or True and False, a mark such as NA is no label."""
    return not all(label in ("True", "False") or numbers.looks_numeric(label) for label in labels)


def _distinct(names: list[str]) -> list[str]:
    taken, uses, distinct = set(names), Counter[str](), []
    for name in names:
        unique = name
        while uses[name] and unique in taken:
            unique = f"{name}.{uses[name]}"
            uses[name] += unique in taken
        uses[name] += 1
        taken.add(unique)
        distinct.append(unique)
    return distinct


def plain_label(text: str) -> str:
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
    dressed = matching(distinct, _DRESSED_NUMBER)
    # A few values such as "1st" and "2nd" are labels; many, or any with decimals, are measurements.
    are_measurements = dressed.sum() > 10 or (dressed & matching(distinct, r"\d[.,]\d")).sum() > 1
    is_date = matching(distinct, r"^\d+\.\d+\.\d+").any()
    return bool(2 * dressed.sum() > len(distinct) and are_measurements and not is_date)
