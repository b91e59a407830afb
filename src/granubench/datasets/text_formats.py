"""Delimited text, ARFF and KEEL files, as a grid of cells."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from charset_normalizer import from_path

from granubench.datasets.grid import Grid, grid_of
from granubench.datasets.numbers import looks_numeric
from granubench.errors import UserError

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_SAMPLE_LINES = 300
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ARFF_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")


def read_text(path: Path, separator: str | None) -> Grid:
    # The first that decodes wins: a ranking by how natural the text looks takes "−3.8" for Windows-1252.
    fitting = {match.encoding for match in from_path(path, cp_isolation=_ENCODINGS, threshold=math.inf)}
    if not fitting:
        raise UserError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")
    encoding = min(fitting, key=_ENCODINGS.index)
    with path.open(encoding=encoding, newline="") as stream:
        head = [line.removeprefix("\ufeff") for line in islice(stream, _SAMPLE_LINES)]
        if any("\0" in line for line in head):
            raise UserError(f"{path.name} holds NUL bytes, so it is not a text table. Save it as CSV UTF-8.")
        opening = next((line.strip() for line in head if line.strip()[:1] not in ("", "%")), "%")
        if opening.lower().startswith(("@relation", "@attribute")) or path.suffix.lower() == ".arff":
            return _read_arff(path.name, chain(head, stream))
        if declared := re.fullmatch(r'"?sep=(.)"?[\r\n]*', head[0] if head else ""):
            separator, head[0] = separator or declared[1], "\n"
        separator = separator or _separator(head)
        return grid_of(path.name, _rows(path.name, chain(head, stream), separator), separator)


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(source: str, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    # Strict, because an unclosed quote would swallow the rows after it. Trailing spaces are harmless.
    reader = _split((line.rstrip(" \r\n") + "\n" for line in lines), separator, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{source}, line {line}: a quotation mark is out of place ({error}).") from None


def _separator(head: list[str]) -> str:
    """The separator that gives even rows of numbers. `csv.Sniffer` is misled by titles and decimal commas."""
    name, *values = [line.strip() for line in head if line.strip()] or [""]
    if values and "," not in name and all(re.fullmatch(r"-?\d+(,\d+)?|NA|\?", value) for value in values):
        return "\t"  # one named column with decimal commas
    fits = {separator: _fit(head, separator) for separator in "\t;|, "}
    best = max("\t;|,", key=lambda separator: fits[separator][0] * (1 + fits[separator][1]))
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


def _unquote(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell


def _read_arff(source: str, lines: Iterable[str]) -> Grid:
    """KEEL's dialect, text attributes and accents are beyond SciPy's ARFF reader."""
    stripped = enumerate(map(str.strip, lines), start=1)
    content = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    kinds = []
    for _, line in content:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            kinds.append((_unquote(attribute[1]), attribute[2]))
    else:
        raise UserError(f"{source} has no @data line.")

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, line in content:
            if line.startswith("{"):
                raise UserError(f"{source}, line {number}: sparse ARFF is not read. Save it as dense ARFF.")
            quoted = "'" in line or '"' in line
            cells = [_unquote(cell) for cell in _ARFF_CELL.findall(line)] if quoted else line.split(",")
            if len(cells) != len(kinds):
                raise UserError(f"{source}, line {number}: {len(cells)} cells for {len(kinds)} attributes.")
            yield number, cells

    return replace(
        grid_of(source, rows()),
        names=[name for name, _ in kinds],
        categorical=[name for name, kind in kinds if kind.startswith("{")],
    )
