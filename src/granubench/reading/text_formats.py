"""Opens a text file, and reads delimited text as a grid of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import pyarrow.compute as pc
from charset_normalizer import from_path

from granubench.core.errors import UserError
from granubench.core.texts import flags
from granubench.reading import arff
from granubench.reading.delimited import cut
from granubench.reading.grid import Grid, Rows, grid_of, rows_at_once
from granubench.reading.limits import LIMITS, check_shape
from granubench.reading.numbers import looks_numeric

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_SAMPLE_LINES = 300
_MARKED = re.compile(r'\s*"?[#%]')
# "#3", "#N/A" and a column called "#" are cells.
_COMMENT = re.compile(r'\s*"?[#%]+(\s|$)')


def read_text(path: Path, separator: str | None) -> Grid:
    # The first that decodes wins: a ranking by how natural the text looks takes "−3.8" for Windows-1252.
    fitting = {match.encoding for match in from_path(path, cp_isolation=_ENCODINGS, threshold=math.inf)}
    if not fitting:
        raise UserError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    encoding = min(fitting, key=_ENCODINGS.index)
    open_text = partial(path.open, encoding=encoding, newline="")
    with open_text() as stream:
        opening, head = _opening_and_head(stream)
        if any("\0" in line for line in chain(opening, head)):
            raise UserError(f"{path.name} holds NUL bytes, so it is not a text table. Save it as CSV UTF-8.")
        is_arff = head and head[0].lstrip().lower().startswith(("@relation", "@attribute"))
        if is_arff or path.suffix.lower() == ".arff":
            lines = arff.content_lines(enumerate(chain(head, stream), start=len(opening) + 1))
            header = arff.Header(path.name, lines)
            with open_text() as again:
                is_row = re.compile(r"\s*[^\s%@\ufeff]").match
                _refuse_long_file(path, len(header.names), lambda: sum(map(bool, map(is_row, again))))
            return arff.read_data(header, lines)
        if declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0] if head else ""):
            separator, head[0] = separator or declared[1], "\n"
        separator = separator or _separator(head or opening[-_SAMPLE_LINES:])
        width, first_row = _shape(head, separator)
        is_comment = [bool(_COMMENT.match(line)) for line in opening]
        start = _table_start(opening, separator, width, first_row) if head else 0
        with open_text() as again:
            counted = _split(islice(again, start, None), separator)
            _refuse_long_file(path, width, lambda: sum(map(any, counted)))
        comments = [number for number, line in enumerate(opening[:start], start=1) if line.strip()]
        blocks = cut(
            path.name, chain(opening[start:], head, stream), separator, start + 1, rows_at_once(width)
        )
        rows = _without_comments(map(Rows.without_blanks, blocks), separator, len(opening), comments)
        grid = grid_of(path.name, rows, separator)
        return replace(grid, skipped=_runs(comments), opens_with_comment=any(is_comment[start:]))


def _opening_and_head(stream: Iterable[str]) -> tuple[list[str], list[str]]:
    """The first lines that are blank or start as a comment does, however many, and a sample of the next."""
    lines = (line.removeprefix("\ufeff") for line in stream)
    opening: list[str] = []
    for line in lines:
        if line.strip() and not _MARKED.match(line):
            return opening, [line, *islice(lines, _SAMPLE_LINES)]
        opening.append(line)
    return opening, []


def _shape(head: list[str], separator: str) -> tuple[int, list[str]]:
    """The usual number of cells up to a row's last filled one, and the first row."""
    try:
        rows = [row for row in _split(head, separator) if any(map(str.strip, row))] or [[]]
    except csv.Error:
        return 0, []
    return Counter(map(_filled_width, rows)).most_common(1)[0][0], rows[0]


def _filled_width(row: list[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _table_start(opening: list[str], separator: str, width: int, first_row: list[str]) -> int:
    """How many opening lines are comments. A header that is written as one loses a mark that stands alone."""
    start = len(opening)
    for index in reversed(range(len(opening))):
        if not (line := opening[index]).strip():
            continue
        is_comment = _COMMENT.match(line)
        if is_comment and separator == " " and _shape([line], separator)[0] > width:
            line = line.lstrip().lstrip("#%")
        size, cells = _shape([line], separator)
        if size < width or (size > width and separator == " "):
            break
        if is_comment:
            # NumPy and gnuplot name the columns in a last comment, and "# of rooms" is a name too.
            is_header = len(cells) > 1 and not looks_numeric(cells[0].lstrip("#%") or cells[1])
            fits = size == width or len(cells) == len(first_row)
            if is_header and fits and any(map(looks_numeric, first_row)):
                opening[index], start = line, index
            break
        start = index
    return start


def _without_comments(
    blocks: Iterable[Rows], separator: str, after: int, comments: list[int]
) -> Iterator[Rows]:
    """Adds to `comments` the lines further down that start with "# " and are not split into cells."""
    for rows in blocks:
        if separator == " ":
            is_marked = flags(pc.equal(rows.column(0), "#"))
        else:
            is_alone = rows.cells.value_lengths().to_numpy() == 1
            is_marked = is_alone & flags(pc.starts_with(rows.column(0), "# "))
        is_comment = is_marked & (rows.lines > after)
        comments += rows.lines[is_comment].tolist()
        yield rows.where(~is_comment)


def _runs(comments: list[int]) -> dict[str, str]:
    listed = set(comments)
    firsts = [line for line in comments if line - 1 not in listed]
    lasts = [line for line in comments if line + 1 not in listed]
    return {
        f"line {first}" + (f" to line {last}" if last > first else ""): "a comment"
        for first, last in zip(firsts, lasts, strict=True)
    }


def _refuse_long_file(path: Path, width: int, count_rows: Callable[[], int]) -> None:
    """Counting rows is far quicker than keeping them, and counting line ends shows if there is any need."""
    with path.open("rb") as stream:
        blocks = iter(partial(stream.read, 1 << 20), b"")
        lines = 1 + sum(max(block.count(b"\n"), block.count(b"\r")) for block in blocks)
    if lines > LIMITS["rows"] or lines * width > LIMITS["cells"]:
        with suppress(csv.Error):  # reading names the line
            check_shape(path.name, count_rows(), width)


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """For guessing a file's shape, so it forgives a quotation mark that is out of place."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(head: list[str]) -> str:
    """The separator that gives even rows of numbers. `csv.Sniffer` is misled by titles and decimal commas."""
    name, *values = [line.strip() for line in head if line.strip()] or [""]
    if values and "," not in name and all(re.fullmatch(r"-?\d+(,\d+)?|NA|\?", value) for value in values):
        return "\t"  # one named column with decimal commas
    fits = {separator: _fit(head, separator) for separator in "\t;|, "}
    # Decimal commas split every row but the header, and into more numbers than the true separator does.
    splitting_all = [separator for separator in "\t;|," if fits[separator][0] == 1]
    best = max(splitting_all or "\t;|,", key=lambda separator: fits[separator][0] * (1 + fits[separator][1]))
    (even, numeric), (even_by_space, numeric_by_space) = fits[best], fits[" "]
    if even < 0.5 <= even_by_space and numeric_by_space > 0:
        return " "
    # Tabs are white space too, but only they keep an empty cell in its place.
    if best == "\t":
        better = even_by_space > even or (even_by_space == even and numeric_by_space > numeric + 0.5)
    else:
        better = even_by_space >= even and numeric_by_space > numeric
    return " " if better and numeric_by_space >= numeric and (even or numeric_by_space) else best


def _fit(head: list[str], separator: str) -> tuple[float, float]:
    """The share of rows that have the usual width, and the share of numbers among their cells."""
    try:
        rows = [row for row in _split(head, separator) if any(map(str.strip, row))]
    except csv.Error:
        return 0, 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 0
    width, count = widths.most_common(1)[0]
    cells = [cell for row in rows if len(row) == width for cell in row[:100] if cell.strip()]
    return count / len(rows), sum(map(looks_numeric, cells)) / max(len(cells), 1)
