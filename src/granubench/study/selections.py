"""The datasets that an experiment's names stand for: a collection stands for its members."""

from collections.abc import Iterator, Mapping

from granubench.core.errors import UserError, unknown
from granubench.datasets.catalogue import entries
from granubench.datasets.collection import Selection, collections


def dataset_names(listed: list[str], own: Mapping[str, object], where: str) -> list[str]:
    """`own` is the study's key `datasets`. A member of two selections is run once."""
    for name in (name for name in listed if listed.count(name) > 1):
        raise UserError(f"{where}: {name!r} is listed twice")
    return list(dict.fromkeys(one for name in listed for one in _expanded(name, own, where)))


def _expanded(name: str, own: Mapping[str, object], where: str) -> Iterator[str]:
    spec = own.get(name)
    if spec is None and name not in entries():
        if name not in collections():
            raise UserError(f"{where}: {unknown('dataset', name, [*own, *collections(), *entries()])}")
        spec = Selection(collection=name)
    if not isinstance(spec, Selection):
        yield name
        return
    for member in spec.names:
        if member in own:
            raise UserError(f"datasets.{member}: this name is taken by a member of {name}; choose another")
        yield member
