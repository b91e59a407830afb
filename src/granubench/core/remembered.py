"""Answers that are slow to work out and never change, kept in the user's cache folder."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from platformdirs import user_cache_path

from granubench.core.files import read_json, write_json
from granubench.core.hashing import digest


def remembered(question: list[Any], answer: Callable[[], Any]) -> Any:
    """`question` holds all that the answer depends on. Both are plain JSON. The folder may be read-only."""
    path = user_cache_path("granubench") / "answers" / f"{digest(question)}.json"
    with suppress(OSError, ValueError):
        return read_json(path)
    found = answer()
    with suppress(OSError):
        write_json(path, found)
    return found
