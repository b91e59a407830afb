"""A method's place among the classifiers that were published with a collection, by mean rank."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from granubench.core.errors import UserError, unknown
from granubench.datasets.collection import collections
from granubench.stats.paired import differences

# The method's column. A published classifier's name is never empty.
OURS = ""


@dataclass(frozen=True)
class Place:
    """One method, ranked alone with the published classifiers.

    Attributes
    ----------
    place, of : 1 plus the number of classifiers with a better mean rank, and how many were ranked.
    shared_with : the number with the same mean rank.
    best_quoted, best_quoted_rank : the leading published classifier, and its mean rank in this ranking.
    scores, ranks : what was ranked, in percent, and its ranks. A row is a dataset, and the method is `OURS`.
    """

    place: int
    of: int
    mean_rank: float
    shared_with: int
    best_quoted: str
    best_quoted_rank: float
    scores: pd.DataFrame = field(repr=False, compare=False)
    ranks: pd.DataFrame = field(repr=False, compare=False)

    @property
    def tally(self) -> tuple[int, int, int]:
        """The datasets on which the method beats, ties with and loses to `best_quoted`."""
        lead = self.ranks[self.best_quoted] - self.ranks[OURS]
        return int((lead > 0).sum()), int((lead == 0).sum()), int((lead < 0).sum())


def place(accuracies: Mapping[str, float], collection: str = "uci90", data_dir: str | Path = "data") -> Place:
    """The place of a method with these accuracies, among the published classifiers on the same datasets.

    `accuracies` are by dataset, such as `uci90_iris`. Each is a mean over the given partitions, from 0 to 1,
    or NaN where the method failed. The published scores are downloaded to `data_dir` if they are not there.
    """
    from granubench.datasets.quoted import quoted_scores

    if collection not in collections():
        raise UserError(unknown("collection", collection, collections()))
    own = pd.Series(accuracies, dtype=float)
    if own.empty:
        raise UserError("A place takes the accuracy on at least one dataset.")
    for name, accuracy in own[(own < 0) | (own > 1)].items():
        raise UserError(f"An accuracy is from 0 to 1, but that on {name} is {accuracy:g}.")
    quoted = quoted_scores(collection, Path(data_dir))
    for name in own.index.difference(quoted.index):
        raise UserError(unknown(f"member of {collection}:", name, quoted.index))
    return place_among(quoted.loc[own.index], own, collections()[collection].scores.decimals)


def place_among(quoted: pd.DataFrame, own: pd.Series, decimals: int) -> Place:
    """`quoted` are percentages with so many `decimals`, and `own` are from 0 to 1.

    A published gap takes the mean of its dataset, as in Fernández-Delgado et al. (2014). A gap of the
    method's own ranks last, so that failing never helps it.
    """
    filled = np.where(quoted.isna(), quoted.mean(axis="columns").round(9).to_numpy()[:, None], quoted)
    ours = as_printed(own.reindex(quoted.index), decimals)
    scores = pd.DataFrame(np.column_stack([filled, ours]), quoted.index, [*quoted.columns, OURS])
    ranks = scores.rank(axis="columns", ascending=False, na_option="bottom")
    mean_ranks = ranks.mean()
    places, rivals = places_by(mean_ranks), mean_ranks.drop(OURS)
    return Place(
        place=int(places[OURS]),
        of=len(places),
        mean_rank=float(mean_ranks[OURS]),
        shared_with=int((places == places[OURS]).sum()) - 1,
        best_quoted=str(rivals.idxmin()),
        best_quoted_rank=float(rivals.min()),
        scores=scores,
        ranks=ranks,
    )


def places_by(mean_ranks: pd.Series) -> pd.Series:
    """Equal mean ranks share the better place."""
    behind = differences(mean_ranks.to_numpy(), mean_ranks.to_numpy().min(keepdims=True))
    return pd.Series(behind, mean_ranks.index).rank(method="min").astype(int)


def as_printed(rates: pd.Series, decimals: int) -> pd.Series:
    """Percentages at the published precision. A half goes to the even digit, whatever the rounding noise.

    >>> as_printed(pd.Series([13 / 16, 15 / 16, 0.97973]), 1).tolist()
    [81.2, 93.8, 98.0]
    """
    return np.rint((rates * 100 * 10**decimals).round(6)) / 10**decimals
