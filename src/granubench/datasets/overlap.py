"""Which datasets share rows or a source. A test across datasets counts those as one."""

import hashlib
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

# The smallest hashes are a sample that two datasets agree on wherever they hold the same thing.
_SAMPLED_ROWS, _SAMPLED_COLUMNS = 256, 32
_MOST_COLUMNS, _FEWEST_TELLING_VALUES = 1000, 20
_SHARED_ROWS, _SHARED_COLUMNS = 0.1, 0.5


def fingerprint(X: np.ndarray) -> dict[str, str]:
    """Short hashes of some rows and columns. Neither depends on the order of the rows.

    Rows find a subset or a superset. Columns find the same rows with other columns, or another target.
    What could agree by chance is left out: rows of a few categories, and columns that count or code.
    """
    with np.errstate(over="ignore"):
        values = np.nan_to_num(X[:, :_MOST_COLUMNS].astype(np.float32), nan=np.inf) + np.float32(0)
    rows = np.unique(pd.util.hash_pandas_object(pd.DataFrame(values), index=False).to_numpy() >> 16)
    columns = []
    for column in np.sort(values.T, axis=1):
        distinct = np.unique(column)
        if len(distinct) >= _FEWEST_TELLING_VALUES and np.ptp(np.diff(distinct[:-1])) > 0:
            columns.append(_hash(column))
    return {
        "rows": _text(rows[:_SAMPLED_ROWS] if 2 * len(rows) >= len(X) and columns else []),
        "columns": _text(sorted(set(columns))[:_SAMPLED_COLUMNS]),
    }


def related(datasets: dict[str, dict[str, Any]]) -> list[list[str]]:
    """The names in groups, from each dataset's `card`, and its `fingerprint` and `origin` if it has them."""
    marks = {name: _marks(about) for name, about in datasets.items()}
    group = {name: [name] for name in datasets}
    for a, b in combinations((name for name in datasets if any(marks[name])), 2):
        if group[a] is not group[b] and _overlap(marks[a], marks[b]):
            joined = [name for name in datasets if name in group[a] or name in group[b]]
            group |= dict.fromkeys(joined, joined)
    return [names for name, names in group.items() if names[0] == name]


def count_once(table: pd.DataFrame, groups: list[list[str]]) -> pd.DataFrame:
    """One row for each group of a table's rows: their mean. A gap in one of them is a gap in it."""
    merged = [table.loc[names].to_numpy().mean(axis=0) for names in groups]
    return pd.DataFrame(merged, [" + ".join(names) for names in groups], table.columns)


Marks = tuple[set[str], set[str], set[str]]


def _marks(about: dict[str, Any]) -> Marks:
    sources = {about.get("origin"), (about.get("card") or {}).get("sha256")}
    hashes = about.get("fingerprint") or {}
    return (
        set(filter(None, sources)),
        set(hashes.get("rows", "").split()),
        set(hashes.get("columns", "").split()),
    )


def _overlap(a: Marks, b: Marks) -> bool:
    return (
        bool(a[0] & b[0])
        or _share(a[1], b[1], _SAMPLED_ROWS) >= _SHARED_ROWS
        or _share(a[2], b[2], _SAMPLED_COLUMNS) >= _SHARED_COLUMNS
    )


def _share(a: set[str], b: set[str], sampled: int) -> float:
    """How much of the smaller set lies in the other, judged where both samples are complete."""
    if not a & b:
        return 0.0
    reach = min((max(sample) for sample in (a, b) if len(sample) == sampled), default=max(a | b))
    return len(a & b) / min(sum(mark <= reach for mark in sample) for sample in (a, b))


def _hash(values: np.ndarray) -> int:
    return int.from_bytes(hashlib.blake2b(values.tobytes(), digest_size=6).digest())


def _text(hashes: Any) -> str:
    return " ".join(f"{mark:012x}" for mark in hashes)
