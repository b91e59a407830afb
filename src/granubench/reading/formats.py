"""Opens a table of any format as a grid of cells. The content decides the format, not the file's name."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from granubench.core.errors import UserError, unknown
from granubench.reading.grid import Declared, Grid, Rows, folded, grid_of, in_blocks
from granubench.reading.limits import check_limit, check_shape
from granubench.reading.numbers import looks_numeric
from granubench.reading.text_formats import read_text

_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMPRESSED_MAGIC = (b"\x1f\x8b", b"\x1f\x9d", b"\xfd7zX", b"7z\xbc\xaf")


def read_grid(path: Path, sheet: str | int | None, separator: str | None, expected: Sequence[str]) -> Grid:
    try:
        check_limit(path.name, "bytes", path.stat().st_size)
        with path.open("rb") as stream:
            magic = stream.read(4)
        if magic in _WORKBOOK_MAGIC:
            return _read_workbook(path, sheet, expected)
        if sheet is not None:
            raise UserError(f"{path.name} is not a workbook, so it has no sheet {sheet!r}.")
        if magic.startswith(_COMPRESSED_MAGIC):
            raise UserError(f"{path.name} is compressed. Unpack it first.")
        return _read_parquet(path) if magic == b"PAR1" else read_text(path, separator)
    except (CalamineError, zipfile.BadZipFile, pa.ArrowException, UnicodeError) as error:
        raise UserError(f"{path.name} is damaged, locked or not a table: {error}") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror or error}.") from None


def frame_grid(frame: pd.DataFrame, source: str) -> Grid:
    check_shape(source, *frame.shape)
    columns = [_arrow_column(cells) for _, cells in frame.items()]
    names = [str(name) for name in frame.columns]
    declared = {
        index: Declared("category", levels=tuple(kind.categories.astype("string")))
        for index, kind in enumerate(frame.dtypes)
        if isinstance(kind, pd.CategoricalDtype)
    }
    lines = np.arange(1, len(frame) + 1)
    return Grid(source, columns, lines, np.full(len(frame), len(names)), names, declared)


def _arrow_column(cells: pd.Series) -> pa.ChunkedArray:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        levels = pa.array(list(cells.cat.categories.astype("string")), pa.large_string())
        codes = cells.cat.codes.to_numpy()
        return pa.chunked_array([levels.take(pa.array(codes, mask=codes < 0))])
    if cells.dtype.kind in "iuf":
        return pa.chunked_array([pa.array(cells, from_pandas=True)])
    return pa.table({"cells": pa.array(cells.astype("string").fillna(""), pa.large_string())})["cells"]


def _read_parquet(path: Path) -> Grid:
    shape = pq.read_metadata(path)
    check_shape(path.name, shape.num_rows, shape.num_columns)
    frame = pd.read_parquet(path)
    # A named index, such as a date, is a column to whoever saved it.
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    # Categories that are numbers come back as plain numbers, though the file says what they were.
    described = (shape.schema.to_arrow_schema().pandas_metadata or {}).get("columns", [])
    categories = {column["name"] for column in described if column["pandas_type"] == "categorical"}
    lost = [name for name in frame.columns if str(name) in categories]
    return frame_grid(frame.astype(dict.fromkeys(lost, "category")) if lost else frame, path.name)


def _read_workbook(path: Path, sheet: str | int | None, expected: Sequence[str]) -> Grid:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_limit(f"{path.name}, unpacked", "bytes", sum(part.file_size for part in archive.infolist()))
    with path.open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
    if sheet is not None:
        return _read_sheet(path, book, _sheet_named(path, book.sheet_names, sheet))
    visible = [entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible]
    grids = {name: _read_sheet(path, book, name) for name in visible}
    ranks = {name: _likeness(grid, expected) for name, grid in grids.items()}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if not best or (len(best) > 1 and any(ranks[best[0]])):
        raise UserError(
            f"{path.name}: choose a `sheet` from {', '.join(map(repr, best or book.sheet_names))}."
        )
    return grids[best[0]]


def _sheet_named(path: Path, names: list[str], sheet: str | int) -> str:
    for name in names:
        if folded(name) == folded(str(sheet)):
            return name
    if isinstance(sheet, int) and -len(names) <= sheet < len(names):
        return names[sheet]
    raise UserError(f"{path.name}: {unknown('sheet', sheet, names)}")


def _likeness(grid: Grid, expected: Sequence[str]) -> tuple[bool, bool, bool]:
    """Whether a sheet has an expected column, has numbers, and has anything: notes and covers rank low."""
    cells = [cell for column in grid.columns for cell in column[:50].to_pylist()]
    named = not {folded(name) for name in expected}.isdisjoint(map(folded, cells))
    return named, sum(map(looks_numeric, cells)) > 1, bool(cells)


def _read_sheet(path: Path, book: CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # OpenDocument
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    source = f"{path.name}, sheet {name!r}"
    check_shape(source, sheet.height, sheet.width)
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python()
    # A label merged down a column belongs to each of its rows, but only the first stores it.
    for (first, column), (last, last_column) in merged:
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    texts = ((line, list(map(_cell_text, row))) for line, row in enumerate(rows, start=top + 1))
    return grid_of(source, map(Rows.without_blanks, in_blocks(texts, sheet.width)))


def _cell_text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
