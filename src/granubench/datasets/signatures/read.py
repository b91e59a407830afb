"""Read a folder or zip of `U<writer>S<sample>.TXT` files."""

import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from granubench.core.errors import UserError

COLUMNS = ("x", "y", "time", "button", "azimuth", "altitude", "pressure")
X, Y, TIME, BUTTON, AZIMUTH, ALTITUDE, PRESSURE = range(len(COLUMNS))

MAX_FILES = 20_000
MAX_FILE_BYTES = 1_000_000
# An alignment's time and memory grow with the product of two signatures' lengths.
MIN_POINTS, MAX_POINTS = 5, 3_000
# Whole numbers up to here are exact as floats, so that differences of time stamps are too.
MAX_VALUE = 2.0**53

_NAME = re.compile(r"U([0-9]{1,9})S([0-9]{1,9})\.TXT", re.IGNORECASE)
_UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)

# Arrays of shape (points, columns), by writer and then by sample number, both ascending.
Signatures = dict[int, dict[int, np.ndarray]]


def read_signatures(path: Path) -> Signatures:
    """Every signature below `path`, at any depth. Files with other names are ignored."""
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in path.rglob("*")}
        return _read_all(path, {name: partial(FileIO, file) for name, file in files.items()})
    try:
        archive = zipfile.ZipFile(path)
    except _UNREADABLE as error:
        raise UserError(f"{path} is neither a folder nor a zip file that can be read: {error}") from None
    with archive:
        return _read_all(path, {name: partial(archive.open, name) for name in archive.namelist()})


def parse_signature(text: str, name: str) -> np.ndarray:
    """The points of one file: a count on the first line, then a point a line."""
    lines = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if not lines:
        raise UserError(f"{name}, line 1: the file is empty")
    (first, header), *body = lines
    if len(header) != 1 or not re.fullmatch(r"[0-9]{1,9}", header[0]):
        raise UserError(f"{name}, line {first}: expected the number of points, not {' '.join(header)[:40]!r}")

    widths = (4, 7) if not body or len(body[0][1]) not in (4, 7) else (len(body[0][1]),)
    points = []
    for number, fields in body:
        if len(fields) not in widths:
            expected = " or ".join(map(str, widths))
            raise UserError(
                f"{name}, line {number}: expected {expected} numbers separated by spaces, found {len(fields)}"
            )
        points.append([_number(field, name, number) for field in fields])

    if len(points) != int(header[0]):
        raise UserError(f"{name}, line {first}: it announces {header[0]} points, but {len(points)} follow")
    if not MIN_POINTS <= len(points) <= MAX_POINTS:
        raise UserError(
            f"{name}, line {first}: a signature needs {MIN_POINTS} to {MAX_POINTS:,} points, "
            f"and this one has {len(points):,}"
        )
    return np.array(points)


def _number(field: str, name: str, line: int) -> float:
    try:
        value = float(field)
    except ValueError:
        raise UserError(f"{name}, line {line}: {field[:40]!r} is not a number") from None
    if not abs(value) < MAX_VALUE:
        raise UserError(f"{name}, line {line}: {field[:40]!r} is not a number between -9e15 and 9e15")
    return value


def _read_all(source: Path, openers: dict[str, Callable[[], IO[bytes]]]) -> Signatures:
    names = _signature_names(source, sorted(openers))
    signatures: Signatures = {}
    first: tuple[str, int] | None = None
    for (writer, sample), name in sorted(names.items()):
        where = f"{source}/{name}"
        points = parse_signature(_read_text(openers[name], where), where)
        first = first or (name, points.shape[1])
        if points.shape[1] != first[1]:
            raise UserError(f"{where}, line 2: {points.shape[1]} columns, but {first[0]} has {first[1]}")
        signatures.setdefault(writer, {})[sample] = points
    return signatures


def _signature_names(source: Path, names: list[str]) -> dict[tuple[int, int], str]:
    found: dict[tuple[int, int], str] = {}
    for name in names:
        if match := _NAME.fullmatch(PurePosixPath(name).name):
            key = int(match[1]), int(match[2])
            if key in found:
                raise UserError(f"{source}: {found[key]} and {name} are the same writer's same sample")
            found[key] = name
    if not found:
        raise UserError(f"{source} holds no signatures: their files are named like U1S1.TXT")
    if len(found) > MAX_FILES:
        raise UserError(f"{source} holds {len(found):,} signatures, and the limit is {MAX_FILES:,}")
    return found


def _read_text(opener: Callable[[], IO[bytes]], name: str) -> str:
    try:
        with opener() as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except _UNREADABLE as error:
        raise UserError(f"{name} cannot be read: {error}") from None
    if len(content) > MAX_FILE_BYTES:
        raise UserError(f"{name} is larger than a signature's limit of {MAX_FILE_BYTES:,} bytes")
    # A stray byte becomes a field that is no number, and so is reported with its line.
    return content.decode("utf-8-sig", errors="replace")
