"""Digests, and safe file names for users' text."""

import hashlib
import json
import re
import unicodedata
from pathlib import Path
from typing import Any


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(*values: Any) -> str:
    """A short hash of JSON values that ignores the order of keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def slug(name: str) -> str:
    """A file name for users' text. Names that differ, if only in letter case, get different slugs.

    >>> slug("hen+jaya"), slug("My model")
    ('hen+jaya', 'my_model-18d46b')
    """
    if re.fullmatch(r"[a-z0-9][a-z0-9_+-]{0,47}", name):
        return name
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return f"{re.sub(r'[^a-z0-9+]+', '_', plain).strip('_')[:40] or 'x'}-{digest(name)[:6]}"
