"""Write a report's files, and remove only those that an earlier report wrote."""

import hashlib
from pathlib import Path

from granubench.files import atomic, read_json, sha256, write_json

_MANIFEST = ".report-files.json"


def written_before(folder: Path) -> dict[str, str]:
    """The hash of each file of the last report, by its path within `folder`."""
    try:
        listed = dict(read_json(folder / _MANIFEST))
    except (OSError, ValueError, TypeError):
        return {}
    # A results folder may come from someone else, so its list must not reach outside it.
    return {
        name: digest
        for name, digest in listed.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
    }


def write_outputs(folder: Path, files: dict[str, bytes]) -> None:
    for name, digest in written_before(folder).items():
        path = folder / name
        # A file that has been edited since is the user's.
        if name not in files and path.is_file() and sha256(path) == digest:
            path.unlink()
    # Listed first, so that a run which is killed leaves nothing unlisted.
    write_json(
        folder / _MANIFEST, {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    )
    for name, content in files.items():
        with atomic(folder / name) as scratch:
            scratch.write_bytes(content)
