"""Keep an edit made during a run from being stored under the old code's digest."""

from pathlib import Path

from granubench.core.errors import UserError
from granubench.core.hashing import sha256


def require_unchanged(hashes: dict[str, str]) -> None:
    for name, expected in hashes.items():
        if not Path(name).is_file() or sha256(Path(name)) != expected:
            raise UserError(f"{Path(name).name} changed after this run began; run the study again")
