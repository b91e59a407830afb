"""Write a user's rows as CSV, with no formula in them. Arrow works on whole columns, for speed."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from granubench.core.texts import TEXT, changed, flags, joined, matching
from granubench.markup.text import spreadsheet_safe

# A formula begins with a sign, perhaps after white space. Arrow's \s alone would miss a no-break space.
_MAY_BE_FORMULA = r"^[\s\pZ\v\x1c-\x1f\x85=+@-]"
# A signed number begins so too, and must stay a number.
_NUMBER = r"^\s*[-+]?([0-9][0-9.,]*|[.,][0-9]+)([eE][-+]?[0-9]+)?\s*$"


def csv_rows(frame: pd.DataFrame, separator: str, decimal: str, *, header: bool) -> pa.Buffer:
    """The lines in UTF-8. Numbers and quotation marks are written as `DataFrame.to_csv` writes them."""
    columns = [_cells(column, decimal) for _, column in frame.items()]
    if header:
        names = (pa.array([spreadsheet_safe(str(name))], TEXT) for name in frame)
        columns = [pa.concat_arrays(pair) for pair in zip(names, columns, strict=True)]
    *first, last = (_quoted(cells, separator) for cells in columns)
    return _whole(joined(*first, joined(last, "\n"), by=separator))


def _cells(column: pd.Series, decimal: str) -> pa.Array:
    if column.dtype.kind == "f":
        cells = _floats(column.to_numpy())
        cells = cells if decimal == "." else pc.replace_substring(cells, ".", decimal)
    elif column.dtype.kind in "iub":
        cells = pc.ascii_capitalize(pa.array(column).cast(TEXT))  # Arrow writes "true".
    else:
        text = column if isinstance(column.dtype, pd.StringDtype) else column.astype("string")
        texts = pa.table({"cells": pa.array(text, TEXT)})["cells"]
        cells = _without_formulas(texts.combine_chunks())
    return cells.fill_null("") if cells.null_count else cells


def _floats(values: np.ndarray) -> pa.Array:
    """As Python writes them. Arrow finds the same digits ten times as fast, but has its own notation."""
    cells, size = pa.array(values, from_pandas=True).cast(TEXT), np.abs(values)
    is_whole = (size < 1e10) & (size == np.floor(size))
    cells = changed(cells, is_whole, lambda some: joined(some, ".0"))
    # Where Python writes 1e-05, 1e-07 and 10000000000.0, Arrow writes 0.00001, 1e-7 and 1e+10.
    differs = (size >= 1e10) | ((size >= 1e-9) & (size < 1e-4))
    differs |= (values.dtype != np.float64) & ~np.isnan(values)
    return changed(cells, differs, lambda _: pa.array(list(map(str, values[differs])), TEXT))


def _without_formulas(cells: pa.Array) -> pa.Array:
    def escaped(texts: pa.Array) -> pa.Array:
        return pa.array(list(map(spreadsheet_safe, texts.to_pylist())), TEXT)

    # Most cells begin with a digit, and comparing them is far quicker than a search.
    is_other = flags(pc.or_(pc.less(cells, "0"), pc.greater_equal(cells, ":")))
    suspect = matching(cells, _MAY_BE_FORMULA, is_other)
    return changed(cells, suspect & ~matching(cells, _NUMBER, suspect), escaped)


def _quoted(cells: pa.Array, separator: str) -> pa.Array:
    def in_quotes(texts: pa.Array) -> pa.Array:
        return joined('"', pc.replace_substring(texts, '"', '""'), '"')

    signs, whole = f'{separator}"\n\r', _whole(cells).to_pybytes()
    # Few columns have any of them, and one search of all the text is far quicker than one of each cell.
    if not any(sign in whole for sign in signs.encode()):
        return cells
    return changed(cells, matching(cells, f"[{signs}]"), in_quotes)


def _whole(cells: pa.Array) -> pa.Buffer:
    as_one = pa.LargeListArray.from_arrays([0, len(cells)], cells)
    return pc.binary_join(as_one, pa.scalar("", TEXT))[0].as_buffer()
