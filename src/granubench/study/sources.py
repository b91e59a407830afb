"""Where a study's dataset comes from, as a plan records it and a job loads it."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from granubench.datasets.catalogue import catalogue
from granubench.datasets.spec import SignatureSpec, TableSpec
from granubench.errors import UserError
from granubench.files import digest, read_json, sha256, slug
from granubench.study.code_digest import Code, own_code, version
from granubench.study.layout import DATA, Layout

if TYPE_CHECKING:
    from granubench.datasets.dataset import Dataset

# Plain JSON: `name`, `view` (of signatures) and `download`; for a user's own data `spec`, `path` and
# `sha256`; for a table `handover`; and `task`, `rows`, `features`, `classes` and `is_series`, which size and
# check the jobs.
Source = dict[str, Any]
_SIGNATURES_SIZE = {
    "task": "classification",
    "rows": 20_000,
    "features": 30,
    "classes": 2,
    "is_series": False,
}
# Tables that planning had to read, by their `handover`, until `load` or `hand_over` takes them.
_already_read: dict[str, "Dataset"] = {}


def is_signatures(name: str, spec: TableSpec | SignatureSpec | None) -> bool:
    return isinstance(spec, SignatureSpec) if spec else catalogue()[name].is_signatures


def describe(
    name: str, spec: TableSpec | SignatureSpec | None, view: str | None, folder: Path, layout: Layout
) -> tuple[str, Source]:
    """A dataset's key and source. A table that is new is read now, so its faults stop the study early."""
    source: Source = {"name": name, "view": view, "download": False}
    if spec is None:
        entry = catalogue()[name]
        content = entry.model_dump(mode="json")
        source |= {key: getattr(entry, key) for key in _SIGNATURES_SIZE} | {"download": bool(entry.files)}
    else:
        path = folder / Path(spec.signatures if isinstance(spec, SignatureSpec) else spec.path).expanduser()
        source |= {"spec": spec.model_dump(mode="json", exclude_unset=True), "path": str(path)}
        source["sha256"] = content_hash(path)
        content = spec.model_dump(mode="json", exclude={"path", "signatures"}) | {"sha256": source["sha256"]}
    code = [loading_code(source).digest, version("scikit-learn"), version("numpy")]
    key = f"{slug(name)}-{digest(name, content, view, code)}"
    if view:
        source |= _SIGNATURES_SIZE
    elif spec:
        source["handover"] = str(layout.dataset(f"{key}-read"))
        known = layout.facts(key)
        source |= read_json(known)["size"] if known.exists() else size_of(_read_ahead(source))
    return key, source


def _read_ahead(source: Source) -> "Dataset":
    dataset = _load_afresh(source)
    if dataset.card["sha256"] == source["sha256"]:
        _already_read[source["handover"]] = dataset
    return dataset


def hand_over(planned: Iterable[Source]) -> None:
    """Leave what planning read for the jobs, which then parse no file again. A dry run never calls this."""
    for path in {source.get("handover", "") for source in planned} & _already_read.keys():
        _already_read[path].save(Path(path))
    _already_read.clear()


def loading_code(source: Source) -> Code:
    return own_code("granubench.datasets.signatures.load" if source["view"] else "granubench.datasets.load")


def content_hash(path: Path) -> str:
    try:
        if path.is_dir():
            files = (file for file in path.rglob("*") if file.suffix.lower() == ".txt")
            listing = sorted(f"{sha256(file)}  {file.relative_to(path).as_posix()}\n" for file in files)
            return hashlib.sha256("".join(listing).encode(errors="replace")).hexdigest()
        return sha256(path)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}") from None


def load(source: Source) -> "Dataset":
    from granubench.datasets.dataset import Dataset

    if path := source.get("handover"):
        if path in _already_read:
            return _already_read.pop(path)
        # Whatever is wrong with a copy, the table itself is still there.
        with suppress(Exception):
            dataset = Dataset.load(Path(path))
            Path(path).unlink()
            return dataset
    return _load_afresh(source)


def _load_afresh(source: Source) -> "Dataset":
    from granubench.datasets.load import load_catalogued, load_table

    if source["view"]:
        return _load_signatures(source)
    if "spec" in source:
        return load_table(TableSpec(**source["spec"]), Path(source["path"]))
    return load_catalogued(source["name"], DATA)


def _load_signatures(source: Source) -> "Dataset":
    from granubench.datasets.download import fetch
    from granubench.datasets.signatures.load import load_signatures

    if "spec" in source:
        path = Path(source["path"])
        dataset = load_signatures(path, source["view"], SignatureSpec(**source["spec"]).genuine)
        origin = {"source": path.name, "sha256": source["sha256"]}
    else:
        entry, path = catalogue()[source["name"]], fetch(source["name"], DATA)[0]
        dataset = load_signatures(path, source["view"])
        origin = {"source": path.name, "sha256": entry.files[path.name]}
        origin |= entry.model_dump(include={"title", "licence", "citation"})
    return replace(dataset, card=origin | dataset.card)


def size_of(dataset: "Dataset") -> dict[str, Any]:
    import numpy as np

    levels = sum(len(levels) - 1 for levels in dataset.categories.values())
    indicators = int(np.isnan(dataset.X).any(axis=0).sum())
    return {
        "task": dataset.task,
        "rows": len(dataset.X),
        "features": dataset.X.shape[1] + levels + indicators,
        "classes": len(dataset.classes),
        "is_series": dataset.series is not None,
    }


def facts(dataset: "Dataset", source: Source) -> dict[str, Any]:
    """What the plan and the report need to know of a dataset."""
    from granubench.datasets.overlap import fingerprint

    shown = {key: getattr(dataset, key) for key in ("card", "classes", "series", "target", "features")}
    shown["fingerprint"] = fingerprint(dataset.X)
    if "spec" not in source:
        shown["origin"] = catalogue()[source["name"]].same_source_as or source["name"]
    if "examples" in dataset.recipe:
        shown["examples"] = dataset.recipe["examples"]
    return {"size": size_of(dataset), "shown": shown}
