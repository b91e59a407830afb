"""Weka's ARFF, dense or sparse, and KEEL's dialect of it. SciPy's reader lacks sparse rows, text and KEEL."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from granubench.core.errors import UserError
from granubench.reading.grid import Declared, Grid, folded, grid_of, in_blocks
from granubench.reading.limits import check_limit

Lines = Iterator[tuple[int, str]]

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_IS_QUOTED = re.compile(_QUOTED).fullmatch
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ROLE = re.compile(r"@(input|output)s?\b(.*)", re.IGNORECASE)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_TOKEN = re.compile(rf"{_QUOTED}|[^\s,]+")
# A quotation mark opens a value only at its start, so O'Brien needs none.
_QUOTED_VALUE = rf"(?<![^\s,{{])(?:{_QUOTED})"
_COMMENT = re.compile(rf"({_QUOTED_VALUE})|%.*")
_SPACED_COMMENT = re.compile(rf"({_QUOTED_VALUE})|(?<![^\s}}])%.*")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*(\d+\.?\d*(?:[eE][-+]?\d+)?|\.\d+)\s*\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# The letters of Java's SimpleDateFormat. A run that is not listed means what its first letter does.
_DATE_CODES = {"y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "E": "%a"}
_DATE_CODES |= {"EEEE": "%A", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_DATE_CODES |= {"Z": "%z", "X": "%z", "z": "%Z"}


class Header:
    """What the lines up to `@data` declare. Making it reads those lines, and leaves the rest."""

    def __init__(self, source: str, lines: Lines) -> None:
        self.source = source
        self.names: list[str] = []
        self.types: list[Declared] = []
        self.roles: dict[str, tuple[int, str]] = {}
        for number, line in lines:
            line = _uncommented(line, _SPACED_COMMENT)
            if line.lower().startswith("@data"):
                break
            if attribute := _ATTRIBUTE.match(line):
                self.names.append(_unquoted(attribute[1]))
                self.types.append(self._type(number, attribute[2], lines))
                check_limit(source, "columns", len(self.names))
            elif role := _ROLE.match(line):
                self.roles[role[1].lower()] = number, role[2].strip()
        else:
            raise UserError(f"{source} has no @data line.")
        if not self.names:
            raise UserError(f"{source} has no @attribute line.")

    def error(self, number: int, problem: str) -> UserError:
        return UserError(f"{self.source}, line {number}: {problem}")

    def _type(self, number: int, text: str, lines: Lines) -> Declared:
        if text.startswith("{"):
            parts = [text]
            while not parts[-1].rstrip(" ,;").endswith("}"):
                parts.append(_uncommented(next(lines, (0, "@"))[1], _SPACED_COMMENT))
                if parts[-1].startswith("@"):
                    raise self.error(number, "the list of values has no closing brace.")
            listed = " ".join(parts).rstrip(" ,;")[1:-1]
            cells = _between_commas(listed) if "," in listed else _TOKEN.findall(listed)
            return Declared("category", levels=tuple(_unquoted(cell) for cell in cells if cell))
        kind = re.split(r"[\s\[%]", text)[0].lower()
        if kind in ("numeric", "real", "integer"):
            return Declared("number")
        if kind == "string":
            return Declared("text")
        if kind == "date":
            return Declared("date", date_format=_strftime(_unquoted(text[len(kind) :].strip())))
        if kind == "relational":
            raise self.error(number, "a relational attribute holds a table in each cell. Flatten it first.")
        raise self.error(number, f"{text[:60]!r} is no type. Write numeric, string, date or {{a,b}}.")

    def inputs(self) -> list[int] | None:
        """The attributes that KEEL's `@inputs` and `@outputs` leave as features, if the file has either."""
        if "input" in self.roles:
            return self._listed(*self.roles["input"])
        if "output" in self.roles:
            return sorted(set(range(len(self.names))) - set(self._listed(*self.roles["output"])))
        return None

    def outputs(self) -> list[int]:
        """KEEL's `@outputs`. A misspelt one is no fault here, since a study can name its own target."""
        with suppress(UserError):
            return self._listed(*self.roles.get("output", (0, "")))
        return []

    def _listed(self, number: int, text: str) -> list[int]:
        places = {folded(name): index for index, name in enumerate(self.names)}
        exact = {name: index for index, name in enumerate(self.names)}
        found = []
        for cell in filter(None, _between_commas(text)):
            words = [cell] if folded(_unquoted(cell)) in places else _TOKEN.findall(cell)
            for name in map(_unquoted, words):
                if folded(name) not in places:
                    raise self.error(number, f"{name!r} is not declared as an attribute.")
                found.append(exact.get(name, places[folded(name)]))
        return found


def content_lines(lines: Iterable[tuple[int, str]]) -> Lines:
    return ((number, text) for number, line in lines if (text := line.strip()) and text[0] != "%")


def read_data(header: Header, lines: Lines) -> Grid:
    """The rows after `@data`. A missing value is null, so that a declared label is never taken for one."""
    weights: set[float] = set()
    # KEEL writes a label such as 10% without quotes.
    has_percent = any("%" in level for declared in header.types for level in declared.levels)
    comment = _SPACED_COMMENT if has_percent else _COMMENT
    omitted = [
        "0" if declared.kind == "number" else next(iter(declared.levels), None) for declared in header.types
    ]

    def rows() -> Iterator[tuple[int, list[str | None]]]:
        for number, line in lines:
            line = _uncommented(line, comment)
            weight = _WEIGHT.search(line) if line.endswith("}") else None
            if len(weights) < 2:
                weights.add(float(weight[1]) if weight else 1.0)
            if weight:
                line = line[: weight.start()].rstrip().removesuffix(",")
            is_sparse = line.startswith("{")
            yield (
                number,
                _sparse(header, number, line, omitted) if is_sparse else _dense(header, number, line),
            )

    grid = grid_of(header.source, in_blocks(rows(), len(header.names)))
    warning = (
        f"The file {header.source} gives its rows unequal weights. "
        "They are not used: every row counts once, in training and in the scores."
    )
    return replace(
        grid,
        names=header.names,
        declared=dict(enumerate(header.types)),
        inputs=header.inputs(),
        outputs=header.outputs(),
        warnings=[warning] if len(weights) > 1 else [],
    )


def _dense(header: Header, number: int, line: str) -> list[str | None]:
    # Commas come first, as KEEL leaves values with spaces unquoted. To Weka, any white space separates too.
    cells, width = _between_commas(line), len(header.names)
    if len(cells) > width and not any(cells[width:]):
        del cells[width:]
    if len(cells) != width:
        tokens = _TOKEN.findall(line)
        if len(tokens) != width:
            count = len(cells) if len(cells) > 1 else len(tokens)
            raise header.error(number, f"{count} cells for {width} attributes.")
        cells = tokens
    return list(map(_value, cells))


def _sparse(header: Header, number: int, line: str, omitted: list[str | None]) -> list[str | None]:
    """Pairs of an index and a value. A number that is left out is 0, and a label is the first declared."""
    line = line.rstrip(", \t")
    tokens = _TOKEN.findall(line[1:-1])
    if not line.endswith("}") or len(tokens) % 2:
        raise header.error(number, "a sparse row is pairs of an index and a value, such as {0 1.5, 3 yes}.")
    row, seen = omitted.copy(), set()
    for index, cell in zip(tokens[::2], tokens[1::2], strict=True):
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(row)):
            raise header.error(number, f"{index[:60]!r} is no index: they run from 0 to {len(row) - 1}.")
        if int(index) in seen:
            raise header.error(number, f"the index {index} occurs twice.")
        seen.add(int(index))
        row[int(index)] = _value(cell)
    return row


def _uncommented(line: str, comment: re.Pattern[str]) -> str:
    return comment.sub(r"\1", line).rstrip() if "%" in line else line


def _between_commas(text: str) -> list[str]:
    has_quotes = "'" in text or '"' in text
    return list(map(str.strip, _BETWEEN_COMMAS.findall(" " + text) if has_quotes else text.split(",")))


def _value(cell: str) -> str | None:
    return None if cell in ("?", "<null>", "") else _unquoted(cell) if cell[0] in "'\"" else cell


def _unquoted(cell: str) -> str:
    if not _IS_QUOTED(cell):
        return cell
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])


def _strftime(pattern: str) -> str | None:
    """None for the default, which is ISO 8601, and for a pattern that strftime cannot express."""
    parts = []
    for match in re.finditer(r"'([^']*)'|([A-Za-z])\2*|.", pattern):
        text, quoted, letter = match[0], match[1], match[2]
        if letter and letter not in _DATE_CODES:
            return None
        literal = text if quoted is None else quoted or "'"
        parts.append(_DATE_CODES.get(text, _DATE_CODES[letter]) if letter else literal.replace("%", "%%"))
    return "".join(parts) or None
