"""Each experiment's figures, kept under a digest of all that decides them so that they are drawn once."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256 as hash_of
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd

import granubench
from granubench.core.files import is_intact, read_archive, write_archive
from granubench.core.hashing import digest, sha256
from granubench.drawing.style import FORMATS, Image
from granubench.models.contract import FAMILIES
from granubench.stats.experiment import Experiment

_LIBRARIES = ("matplotlib", "fonttools", "pillow", "numpy", "pandas", "scipy")


class KeptFigures:
    """In `.work/figures/` of a results folder, which may be deleted at any time."""

    def __init__(self, results: Path) -> None:
        self._results, self._folder = results, results / ".work" / "figures"

    def key(self, experiment: Experiment, colours: dict[str, str]) -> str | None:
        """None if a user's own code draws some of its figures, since that may depend on anything."""
        design = experiment.design
        for method in design["methods"].values():
            model = method.get("model")
            if model not in FAMILIES and (family := FAMILIES.get(model)) and family.figures:
                return None
        listed = (name for methods in design["fits"].values() for names in methods.values() for name in names)
        fits = [sha256(path) if (path := self._results / name).is_file() else None for name in listed]
        rows = pd.util.hash_pandas_object(experiment.scores, index=False).to_numpy()
        return digest(
            experiment.name,
            json.dumps(design | {"description": ""}),  # As text, since the order of the methods counts.
            hash_of(rows.tobytes()).hexdigest(),
            fits,
            [colours[method] for method in experiment.methods],
            _code(),
        )

    def read(self, key: str, experiment: str) -> list[Image]:
        """Nothing, if they are missing or damaged."""
        path = self._folder / f"{key}.npz"
        try:
            if not is_intact(path):
                return []
            header, arrays = read_archive(path)
            images = [
                Image(
                    experiment,
                    name,
                    caption,
                    width,
                    {kind: arrays[f"{name}.{kind}"].tobytes() for kind in FORMATS},
                )
                for name, caption, width in header
            ]
        except (OSError, ValueError, KeyError, TypeError):
            return []
        # A results folder may come from someone else, so its names must not reach outside it.
        return images if all(re.fullmatch(r"[\w+-]+", image.name) for image in images) else []

    def write(self, key: str, images: list[Image]) -> None:
        arrays = {
            f"{image.name}.{kind}": np.frombuffer(content, np.uint8)
            for image in images
            for kind, content in image.files.items()
        }
        with suppress(OSError):  # The report does not need it.
            write_archive(self._folder / f"{key}.npz", [(i.name, i.caption, i.width) for i in images], arrays)

    def keep_only(self, keys: Sequence[str | None]) -> None:
        for path in self._folder.glob("[0-9a-f]" * 16 + ".npz"):
            if path.stem not in keys:
                with suppress(OSError):
                    path.unlink()


@cache
def _code() -> str:
    """All of our source, since a figure shows what the statistics, metrics and families say."""
    sources = sorted(Path(granubench.__file__).parent.rglob("*.py"))
    return digest(list(map(sha256, sources)), list(map(metadata.version, _LIBRARIES)))
