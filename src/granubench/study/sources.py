"""Where a study's dataset comes from, as a plan records it and a job loads it."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from granubench.core.dataset import Card, Dataset, Shape
from granubench.core.hashing import digest, slug
from granubench.core.strict import Section
from granubench.datasets.catalogue import entries
from granubench.datasets.collection import collections
from granubench.datasets.content import content_hash
from granubench.datasets.spec import TableSpec
from granubench.protocols.contract import Protocol
from granubench.protocols.given import Given
from granubench.study.code_digest import Code, our_code, version
from granubench.study.layout import DATA, Layout
from granubench.study.records import DatasetSummary, Source
from granubench.tasks.contract import DataKind, data_kinds, reading_of

# What the catalogue says about a set, as opposed to what decides its rows.
_ABOUT = {"title", "licence", "citation", "folders", "archive", "same_source_as"}
# The size of a table until it is looked up or read.
_UNREAD = Shape("", rows=0, features=0, classes=None, is_series=False)


def kind_of(name: str, spec: Section | None) -> str | None:
    """The name of its `DataKind`, or None for a table. With no `spec`, it is in the catalogue."""
    if spec is None:
        return entries()[name].kind
    return next((kind.name for kind in data_kinds().values() if isinstance(spec, kind.section)), None)


def is_series(name: str, spec: Section | None) -> bool:
    return entries()[name].is_series if spec is None else isinstance(spec, TableSpec) and spec.is_series


def is_as_published(name: str, spec: Section | None, protocol: Protocol) -> bool:
    return spec is None and bool(entries()[name].member_of) and protocol.kind == Given.name


def describe(
    name: str,
    spec: Section | None,
    view: str | None,
    folder: Path,
    layout: Layout,
    as_published: bool = False,
) -> tuple[str, Source]:
    """A dataset's key and source. A table that is new is read now, so its faults stop the study early."""
    kind = kind_of(name, spec)
    unread = _UNREAD._replace(is_series=is_series(name, spec))
    source = Source(name=name, kind=kind, view=view, shape=unread, as_published=as_published)
    if spec is None:
        entry = entries()[name]
        content, about = entry.model_dump(mode="json", exclude=_ABOUT), entry.model_dump(include=_ABOUT)
        source = source.replace(download=entry.last_file(name))
        if as_published and entry.member_of:
            about["scores"] = collections()[entry.member_of[0]].scores.model_dump()
            about["quoting"] = our_code("granubench.datasets.quoted").digest
    else:
        path = folder / Path(getattr(spec, kind or "location")).expanduser()
        given = spec.model_dump(mode="json", exclude_unset=True)
        source = source.replace(spec=given, path=str(path), sha256=content_hash(path))
        # The rows depend on what the file holds, and not on where it lies.
        content = spec.model_dump(mode="json", exclude={kind} if kind else {"path", "partitions"})
        content, about = content | {"sha256": source.sha256}, {}
    code = [loading_code(source).digest, version("scikit-learn"), version("numpy")]
    source = source.replace(rows_key=digest(name, content, view, as_published, code))
    key = f"{slug(name)}-{digest(source.rows_key, about, our_code('granubench.datasets.overlap').digest)}"
    return key, source.replace(shape=_shape(source, layout.dataset_summary(key)))


def _shape(source: Source, summary: Path) -> Shape:
    if source.kind:
        files = Path(source.path) if source.path else entries()[source.name]
        return resolve_name(data_kinds()[source.kind].shape)(source.view, files)
    if source.path:
        return DatasetSummary.read(summary).size if summary.exists() else load(source).shape
    entry = entries()[source.name]
    sizes = entry.rows, entry.features, entry.classes
    return Shape(entry.task, *sizes, entry.is_series, entry.partitions, entry.season)


def loading_code(source: Source) -> Code:
    if source.kind:
        return our_code(data_kinds()[source.kind].loader)
    return our_code("granubench.datasets.load", reading_of(source.shape.is_series))


def load(source: Source) -> Dataset:
    if source.kind:
        kind = data_kinds()[source.kind]
        return resolve_name(kind.loader)(**source.spec or {}) if kind.sources else _load_files(source, kind)
    from granubench.datasets.load import load_catalogued, load_table

    build = resolve_name(reading_of(source.shape.is_series))
    if source.spec and source.path:
        return load_table(TableSpec(**source.spec), Path(source.path), build)
    return load_catalogued(source.name, DATA, build, as_published=source.as_published)


def _load_files(source: Source, kind: DataKind) -> Dataset:
    """The task's loader reads them, and the card gains where they came from."""
    from granubench.datasets.download import fetch

    if source.path:
        path = Path(source.path)
        options = kind.section.model_validate(source.spec).model_dump(exclude={kind.name})
        origin = {"source": path.name, "sha256": source.sha256}
    else:
        entry, path, options = entries()[source.name], fetch(source.name, DATA)[0], {}
        origin = {"source": path.name, "sha256": entry.files[path.name]}
        origin |= entry.model_dump(include={"title", "licence", "citation"})
    dataset: Dataset = resolve_name(kind.loader)(path, source.view, **options)
    return replace(dataset, card=Card(**origin | dataset.card.facts()))


def collection_of(source: Source) -> str | None:
    member_of = None if source.spec else entries()[source.name].member_of
    return member_of[0] if member_of else None


def quoted(dataset: Dataset, source: Source) -> dict[str, Any] | None:
    """The published scores, if it is run on the partitions that they were made on."""
    if not (source.as_published and (collection := collection_of(source))):
        return None
    from granubench.datasets.quoted import quoted_for

    return quoted_for(collection, source.name, dataset, DATA)


def summary_of(dataset: Dataset, source: Source) -> DatasetSummary:
    """Without the `quoted` scores, which take a download."""
    from granubench.datasets.overlap import fingerprint

    shown: dict[str, Any] = {
        "card": dataset.card.facts(),
        "classes": dataset.classes,
        "series": dataset.series and dataset.series.model_dump(),
        "target": dataset.target,
        "features": dataset.features,
    }
    if not len(dataset.y):
        return DatasetSummary(size=dataset.shape, shown=shown)
    shown["fingerprint"] = fingerprint(dataset.X)
    if not source.spec:
        shown["origin"] = entries()[source.name].same_source_as or source.name
    shown |= dataset.recipe.model_dump(include={"examples"})
    return DatasetSummary(size=dataset.shape, shown=shown)
