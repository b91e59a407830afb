"""The size of a collection of signatures, for a plan that has not read them."""

from contextlib import suppress
from pathlib import Path

from granubench.core.dataset import Shape
from granubench.core.errors import UserError
from granubench.datasets.catalogue import Entry
from granubench.tasks.signatures.read import count_writers


def usual_shape(view: str, files: Path | Entry) -> Shape:
    """The writers are counted, and each is taken to have as many signatures as in SVC2004."""
    writers = 1
    with suppress(UserError):  # Reading them meets the same fault, and the study goes on without them.
        writers = count_writers(files) if isinstance(files, Path) else files.classes or 1
    if view == "verification":
        return Shape("classification", rows=500 * writers, features=8, classes=2, is_series=False)
    return Shape("classification", rows=40 * writers, features=35, classes=2, is_series=False, units=writers)
