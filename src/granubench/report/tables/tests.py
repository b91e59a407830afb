"""Tables of ranks and of pairwise tests."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from granubench.markup.table import Cell, Table
from granubench.report.tables.cells import difference_text, method_cell, signed, table_of, tally_text
from granubench.report.view import View
from granubench.stats.analysis import ACROSS, SIGNIFICANT, Analysis
from granubench.stats.comparisons import Row, as_frame
from granubench.stats.experiment import Experiment
from granubench.stats.measure import Measure
from granubench.stats.summaries import over_datasets
from granubench.stats.wording import p_number, p_text, rope_text

PAIR_HEADER = ["A", "B", "A − B", "win/tie/loss", "p", "Holm p", "P(A)", "P(ROPE)", "P(B)", "verdict"]
_VERDICTS = {"a_better": "A is better", "b_better": "B is better"}
RUNS_HEADER = [*PAIR_HEADER[:3], "A wins (%)", "p", "Holm p", "verdict"]
RUNS_KEY = (
    "A − B: the median difference between a run of A and a run of B. A wins: how often A's is the better, "
    "with a tie as half."
)


def mean_ranks(view: View) -> Table | None:
    analysis = view.analysis
    if (ranking := analysis.ranking) is None:
        return None
    test, measure = ranking.friedman, analysis.experiment.measure
    data = ranking.mean_ranks.to_frame("mean_rank").join(over_datasets(analysis.experiment, analysis.means))
    if view.abridged:  # The matrix cannot show every pair.
        data = data.join(_significant_pairs(analysis))
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "beats": ("beats", "{:.0f}".format),
        "loses_to": ("loses to", "{:.0f}".format),
        "mean_rank": ("mean rank", "{:.2f}".format),
        "mean_score": (f"mean {measure.heading}", measure.number),
        "mean_cpu_seconds": ("CPU seconds a fit", lambda value: "–" if np.isnan(value) else f"{value:.2f}"),
    }
    header = ["method", *(columns[key][0] for key in data)]
    rows = [
        [method_cell(view, method), *(columns[key][1](row[key]) for key in data)]
        for method, row in data.iterrows()
    ]
    data = data.rename_axis("method").reset_index()
    data = data.assign(**{f"friedman_{key}": value for key, value in test._asdict().items()})
    caption = (
        f"Over {len(analysis.sources)} {analysis.experiment.noun}s; 1 is best. "
        f"Friedman χ² = {test.chi2:.2f} with ties corrected, {p_text(test.p)} ({test.how})."
    )
    if analysis.out_of_reach:
        caption += f" The {analysis.experiment.noun}s are too few to tell which pairs differ."
    if view.abridged:
        caption += " Beats, loses to: how many methods it differs from significantly, of the pairs tested."
    parts = (header, rows, data.assign(nemenyi_cd=ranking.nemenyi))
    return table_of(view, "ranks", "Mean ranks", caption, *parts, folded=True)


def _significant_pairs(analysis: Analysis) -> pd.DataFrame:
    counts = {method: {"beats": 0, "loses_to": 0} for method in analysis.experiment.methods}
    for row in analysis.comparisons:
        if row["dataset"] == ACROSS and row["verdict"] in SIGNIFICANT:
            winner, loser = (row["method_a"], row["method_b"])[:: 1 if row["verdict"] == "a_better" else -1]
            counts[winner]["beats"] += 1
            counts[loser]["loses_to"] += 1
    return pd.DataFrame.from_dict(counts, orient="index")


def pair_row(experiment: Experiment, row: Row, mark: Callable[[str], str]) -> list[Cell | str]:
    chances = [row.get(key, np.nan) for key in ("p_a_better", "p_rope", "p_b_better")]
    # A factor's levels are no methods, and have no label.
    shown = experiment.shown if "experiment" in row else str
    names = [Cell(shown(name), mark=mark(name)) for name in (row["method_a"], row["method_b"])]
    return [
        *names,
        *(difference_text(experiment, row), tally_text(row)),
        *(p_number(row.get("p", np.nan)), p_number(row["p_adjusted"])),
        *("–" if np.isnan(chance) else f"{chance:.2f}" for chance in chances),
        _verdict_text(row, f"{experiment.noun}s"),
    ]


def pair_of_runs(view: View, measure: Measure, row: Row) -> list[Cell | str]:
    """A comparison on one dataset, under `RUNS_HEADER`."""
    return [
        *(method_cell(view, row[side], row["dataset"]) for side in ("method_a", "method_b")),
        signed(measure, row["difference"]),
        f"{100 * (row['wins'] + row['ties'] / 2) / row['n']:.0f}" if row.get("n") else "–",
        *(p_number(row.get("p", np.nan)), p_number(row["p_adjusted"])),
        _verdict_text(row, "runs"),
    ]


def _verdict_text(row: Row, sampled: str) -> str:
    verdict: str = row["verdict"]
    return (_VERDICTS | {"out_of_reach": f"too few {sampled}"}).get(verdict, verdict)


def pair_key(experiment: Experiment, rows: list[Row]) -> str:
    return (
        f"P(A), P(ROPE), P(B): Bayesian probabilities that A is better, that the two are within "
        f"{rope_text(experiment)}, and that B is better."
        + (" ×: the geometric mean of A's error over B's." if rows[0]["scale"] == "log" else "")
        + (" –: not computed." if any(np.isnan(row.get("p_rope", np.nan)) for row in rows) else "")
    )


def pairwise(view: View) -> Table | None:
    analysis, experiment = view.analysis, view.experiment
    rows = [row for row in analysis.comparisons if row["dataset"] == analysis.scope]
    if not rows:
        return None
    of_runs = experiment.has_runs and analysis.scope != ACROSS
    caption = f"{test_text(analysis)} {RUNS_KEY if of_runs else pair_key(experiment, rows)}"
    # Against a control there is only a row for each method.
    abridged = view.abridged and experiment.control is None
    shown = [row for row in rows if not abridged or {row["method_a"], row["method_b"]} <= set(view.methods)]
    cells = [
        pair_of_runs(view, experiment.measure, row) if of_runs else pair_row(experiment, row, view.mark)
        for row in shown
    ]
    parts = (RUNS_HEADER if of_runs else PAIR_HEADER, cells, as_frame(rows))
    return table_of(
        view, "pairs", "Pairwise comparisons", caption, *parts, abridged=abridged, labels=2, folded=True
    )


def test_text(analysis: Analysis) -> str:
    """Name the test behind the experiment's widest family of comparisons."""
    experiment = analysis.experiment
    if analysis.scope == ACROSS:
        test = f"Wilcoxon signed-rank tests across {len(analysis.sources)} {experiment.noun}s"
    else:
        test = f"{experiment.sample(analysis.scope).test_title} on {analysis.scope}"
    family = (
        "over all pairs" if experiment.control is None else f"against {experiment.shown(experiment.control)}"
    )
    reach = f" {analysis.out_of_reach}" if analysis.scope == ACROSS and analysis.out_of_reach else ""
    return f"{test}, with Holm's correction {family}.{reach}"
