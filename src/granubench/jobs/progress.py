"""Each job keeps a small file of how far it is. Files reach the run from a cluster's nodes too."""

import time
from contextlib import suppress
from typing import Any, NamedTuple, Self

from granubench.core.files import read_json, write_json
from granubench.core.hashing import digest
from granubench.store.layout import Layout

_SECONDS_BETWEEN_WRITES = 0.5


class Standing(NamedTuple):
    """A job's state. `fits` has the number done and the number in all, for each file that it trains."""

    stage: str
    key: str
    fits: dict[str, tuple[int, int]]
    has_ended: bool


class Tally:
    """The job's side. No job fails for want of it."""

    def __init__(self, layout: Layout, stage: str, key: str) -> None:
        self.path = layout.progress / f"{digest(stage, key)}.json"
        self.standing, self.written_at = Standing(stage, key, {}, False), 0.0

    def __enter__(self) -> Self:
        self._write()
        return self

    def __exit__(self, *_: Any) -> None:
        self.standing = self.standing._replace(has_ended=True)
        self._write()

    def begin(self, fits: dict[str, tuple[int, int]]) -> None:
        self.standing.fits.update(fits)
        self._write()
        self.written_at = 0.0

    def count(self, key: str) -> None:
        done, total = self.standing.fits[key]
        self.standing.fits[key] = (done + 1, total)
        if time.monotonic() - self.written_at > _SECONDS_BETWEEN_WRITES:
            self._write()

    def _write(self) -> None:
        self.written_at = time.monotonic()
        with suppress(OSError):
            write_json(self.path, self.standing)


def read_standings(layout: Layout) -> list[Standing]:
    """The run's side. A job that has ended is given once, so that a long run has no more to read."""
    standings = []
    for path in layout.progress.glob("[!.]*"):
        with suppress(OSError, ValueError, TypeError):
            standings.append(Standing(*read_json(path)))
            if standings[-1].has_ended:
                path.unlink()
    return standings
