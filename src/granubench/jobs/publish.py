"""Put the staged scores and their report in the results folder together, unless that would only lose."""

from typing import Any

import pandas as pd

from granubench.core.errors import UserError
from granubench.core.files import atomic
from granubench.report.build import files_of
from granubench.results import Results
from granubench.store.layout import SCORE_FILES, VERDICT_FILES, Layout
from granubench.store.outputs import write_outputs

_CELL = ["experiment", "dataset", "method"]
_MOST_CAUSES = 8


def publish(layout: Layout, threads: int) -> None:
    results = Results(layout.results, scores_in=layout.staged)
    if _only_loses(results):
        causes = results.failures.drop_duplicates(_CELL).head(_MOST_CAUSES)
        lines = (f"  {', '.join(filter(None, row[_CELL]))}: {row.cause}" for _, row in causes.iterrows())
        listed = f"All failures are in {layout.staged / 'failures.csv'}"
        raise UserError("\n".join(["Nothing new was scored:", *lines, listed]))
    files = files_of(results, threads=threads)
    for name in VERDICT_FILES:
        with atomic(layout.staged / name) as scratch:
            scratch.write_bytes(files[name])
    write_outputs(layout.results, files, [layout.staged / name for name in SCORE_FILES])


def _only_loses(new: Results) -> bool:
    """Whether a failed run has no good fit that the last report lacks, and lacks some that it has."""
    if new.failures.empty:
        return False
    try:
        old = Results(new.folder)
    except UserError:
        return False
    good = _good_fits(new)
    if not good < _good_fits(old):
        return False
    # Taking a method out of a study is no failure, even if another goes on failing as before.
    try:
        return not good or not _cells(new.failures) <= _cells(old.failures)
    except UserError:
        return True


def _good_fits(results: Results) -> set[Any]:
    """The files of each method that has a score on a dataset, or its place if its job is unfinished."""
    files = {
        (name, dataset, method): listed
        for name, experiment in results.provenance["experiments"].items()
        for dataset, by_method in experiment["fits"].items()
        for method, listed in by_method.items()
    }
    try:
        metric = results.scores["metric"]
        scored = _cells(results.scores[(metric != "failed") & ~metric.str.startswith("trivial_")])
    except UserError:  # With its scores gone, any of its fits may be good.
        scored = set(files)
    return {name for cell in scored for name in files.get(cell) or [cell]}


def _cells(table: pd.DataFrame) -> set[tuple[str, str, str]]:
    return set(table[_CELL].drop_duplicates().itertuples(index=False, name=None))
