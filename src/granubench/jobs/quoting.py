"""What an experiment's provenance keeps of the collections that its datasets belong to."""

from typing import Any

from granubench.datasets.collection import collections
from granubench.study.records import Source
from granubench.study.sources import collection_of


def collection_records(available: list[tuple[Source, dict[str, Any]]]) -> dict[str, Any]:
    """From each dataset's source and facts. A member that was split in another way has no quoted scores."""
    records: dict[str, Any] = {}
    for source, facts in available:
        if (name := collection_of(source)) is None:
            continue
        record = records.setdefault(name, {"datasets": {}})
        if quoted := facts.get("quoted"):
            collection = collections()[name]
            record |= collection.model_dump(include={"authors", "citation"})
            record |= collection.scores.model_dump(exclude={"folder", "classifiers"})
            record |= {"members": len(collection.members), "classifiers": list(quoted["scores"])}
            record["datasets"][source.name] = quoted | {"scores": list(quoted["scores"].values())}
    return records
