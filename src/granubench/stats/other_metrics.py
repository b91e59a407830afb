"""The means of the metrics that an experiment records and does not test."""

from collections.abc import Sequence

import pandas as pd

from granubench.stats.analysis import Analysis


def means_of(analysis: Analysis, metrics: Sequence[str]) -> pd.DataFrame:
    """A row for each dataset and method, and a column for each of the metrics that was recorded.

    As in the tested metric, a failed fit scores as the trivial predictor, and a method that lacks a score
    which another has gets no mean.
    """
    scores, cell = analysis.experiment.scores, ["dataset", "method"]
    names = {prefix + name: name for name in metrics for prefix in ("", "trivial_")}
    rows = scores[scores["metric"].isin(names)]
    values = rows["value"].groupby([rows["dataset"], rows["method"], rows["metric"].map(names)])
    counts = values.count()
    means = values.mean().where(counts == counts.groupby(["dataset", "metric"]).transform("max")).unstack()
    scored = analysis.summary.dropna(subset="mean")[cell]
    means = means.reindex(index=pd.MultiIndex.from_frame(scored), columns=metrics)
    return means.dropna(axis="columns", how="all").dropna(how="all").reset_index()
