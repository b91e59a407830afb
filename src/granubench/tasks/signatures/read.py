"""Read a folder or zip of `U<writer>S<sample>.TXT` files."""

import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from granubench.core.errors import UserError
from granubench.tasks.signatures.points import UNREADABLE, read_points

MAX_FILES = 20_000
_NAME = re.compile(r"U([0-9]{1,9})S([0-9]{1,9})\.TXT", re.IGNORECASE)

# Arrays of shape (points, columns), by writer and then by sample number, both ascending.
Signatures = dict[int, dict[int, np.ndarray]]


def read_signatures(path: Path) -> Signatures:
    """Every signature below `path`, at any depth. Files with other names are ignored."""
    with _files(path) as openers:
        return _read_all(path, openers)


def count_writers(path: Path) -> int:
    """From the files' names alone."""
    with _files(path) as openers:
        return len({writer for writer, _ in _signature_names(path, sorted(openers))})


@contextmanager
def _files(path: Path) -> Iterator[dict[str, Callable[[], IO[bytes]]]]:
    if path.is_dir():
        yield {file.relative_to(path).as_posix(): partial(FileIO, file) for file in path.rglob("*")}
        return
    try:
        archive = zipfile.ZipFile(path)
    except UNREADABLE as error:
        raise UserError(f"{path} is neither a folder nor a zip file that can be read: {error}") from None
    with archive:
        yield {name: partial(archive.open, name) for name in archive.namelist()}


def _read_all(source: Path, openers: dict[str, Callable[[], IO[bytes]]]) -> Signatures:
    names = _signature_names(source, sorted(openers))
    signatures: Signatures = {}
    first: tuple[str, int] | None = None
    for (writer, sample), name in sorted(names.items()):
        where = f"{source}/{name}"
        points = read_points(openers[name], where)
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
