"""Keep an edit made during a run from being stored under the old code's digest."""

from pathlib import Path

from granubench.core.errors import UserError
from granubench.core.hashing import sha256


def changed_files(hashes: dict[str, str]) -> list[Path]:
    paths = ((Path(name), expected) for name, expected in hashes.items())
    return [path for path, expected in paths if not path.is_file() or sha256(path) != expected]


def require_unchanged(hashes: dict[str, str]) -> None:
    for path in changed_files(hashes):
        raise UserError(f"{path.name} changed after this run began; run the study again")
