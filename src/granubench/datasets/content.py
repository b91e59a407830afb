"""The hash of a user's data, be it one file or a folder of signatures or partitions."""

import hashlib
from pathlib import Path

from granubench.core.errors import UserError
from granubench.core.hashing import sha256
from granubench.datasets.partition_files import is_partition_file


def content_hash(path: Path) -> str:
    try:
        if not path.is_dir():
            return sha256(path)
        names = (file.relative_to(path).as_posix() for file in path.rglob("*"))
        read = (name for name in names if name.lower().endswith(".txt") or is_partition_file(name))
        listing = sorted(f"{sha256(path / name)}  {name}\n" for name in read)
        return hashlib.sha256("".join(listing).encode(errors="replace")).hexdigest()
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}") from None
