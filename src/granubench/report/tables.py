"""An experiment's tables. They lay out what `stats` computed."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from granubench.files import slug
from granubench.report.table import Cell, Table
from granubench.stats.analysis import ACROSS, Analysis
from granubench.stats.comparisons import Row, as_frame
from granubench.stats.experiment import Experiment, Measure
from granubench.stats.stored import tuned_values
from granubench.stats.summaries import over_datasets, spread_of, verification_by_writers
from granubench.stats.verdicts import p_number, p_text, rope_text

INTERVALS = {
    "splits": "corrected for overlapping training sets",
    "writers": "over writers",
    "seeds": "over seeds (the optimiser's variation only)",
}
_PAIR_HEADER = ["A", "B", "A − B", "win/tie/loss", "p", "Holm p", "P(A)", "P(ROPE)", "P(B)", "verdict"]
_VERDICTS = {"a_better": "A is better", "b_better": "B is better", "out_of_reach": "too few datasets"}


def tables_of(analysis: Analysis) -> Iterator[Table]:
    experiment = analysis.experiment
    if not experiment.datasets:
        return
    makers = (_scores, _verification, _ranks, _pairs, _factors, _factor_tests, _seeds, _objective, _tuned)
    for make in makers:
        if (table := make(analysis)) and table.rows:
            yield table


def interval_text(analysis: Analysis) -> str:
    """Such as "95% interval over writers", or nothing where there is one score a cell."""
    kinds = analysis.summary.dropna(subset="half_width").groupby("over", sort=False)["dataset"].unique()
    ways = [
        INTERVALS[kind] + (f" ({', '.join(names)})" if len(kinds) > 1 else "")
        for kind, names in kinds.items()
    ]
    return f"{100 * (1 - analysis.experiment.alpha):g}% interval {', or '.join(ways)}" if ways else ""


def with_interval(measure: Measure, mean: float, half_width: float) -> str:
    if not np.isfinite(half_width):
        return measure.number(mean)
    rough = measure.percent or 100 <= half_width < 1e6
    return f"{measure.number(mean)} ± {measure.number(half_width) if rough else f'{half_width:.2g}'}"


def signed(measure: Measure, difference: float) -> str:
    size = measure.number(abs(difference))
    return size if np.isnan(difference) or not size.strip("0.") else ("+" if difference > 0 else "-") + size


def difference_text(experiment: Experiment, row: Row) -> str:
    if row["scale"] == "log" and np.isfinite(row["difference"]):
        return f"×{np.exp(row['difference']):.3g}"
    return signed(experiment.measure, row["difference"])


def tally_text(row: Row) -> str:
    return f"{row['wins']}/{row['ties']}/{row['losses']}" if "n" in row else "–"


def _table(experiment: Experiment, what: str, title: str, caption: str, *parts: Any, **options: Any) -> Table:
    header, rows, data = parts
    label = f" ({experiment.caveat})" if experiment.caveat else ""
    context = {"experiment": experiment.name, "protocol": experiment.protocol}
    data = data.assign(**context, optimistic=experiment.optimistic)
    name, title = f"{slug(experiment.name)}-{what}", title + label
    return Table(name, title, f"{title}. {caption}", header, rows, data, **options)


def _scores(analysis: Analysis) -> Table:
    experiment, measure = analysis.experiment, analysis.experiment.measure
    data = analysis.summary.drop(columns=["median_seed", "worst_seed"])
    data["mark"] = [_mark(analysis, row.dataset, row.method) for row in data.itertuples()]
    cells = {
        (row.dataset, row.method): Cell(
            with_interval(measure, row.mean, row.half_width), row.best, row.mark + "‡" * row.failed
        )
        for row in data.itertuples()
    }
    datasets, methods = experiment.datasets, experiment.methods
    rows: list[list[Cell | str]]
    if len(datasets) > len(methods):
        header, rows = ["dataset", *methods], [[d, *(cells[d, m] for m in methods)] for d in datasets]
    else:
        header, rows = ["method", *datasets], [[m, *(cells[d, m] for d in datasets)] for m in methods]
    interval, marks = interval_text(analysis), "".join(data["mark"])
    notes = [
        (True, f"{'Higher' if measure.higher_is_better else 'Lower'} is better."),
        (interval, f"Mean ± {interval}."),
        (data["best"].any(), "Bold: the best mean."),
        ("†" in marks, "†: not significantly worse than the best (Holm, over all pairs)."),
        (
            "↑" in marks or "↓" in marks,
            f"↑, ↓: significantly better, worse than {experiment.control} (Holm).",
        ),
        (data["failed"].any(), "‡: some fits failed, and score as the trivial predictor."),
        (data["mean"].isna().any(), "–: no complete score."),
    ]
    caption = " ".join(note for applies, note in notes if applies)
    return _table(experiment, "scores", f"Mean {measure.heading}", caption, header, rows, data)


def _mark(analysis: Analysis, dataset: str, method: str) -> str:
    if (control := analysis.experiment.control) is not None:
        return {"a_better": "↑", "b_better": "↓"}.get(analysis.verdict(dataset, method, control), "")
    against_best = {analysis.verdict(dataset, method, best) for best in analysis.best(dataset)}
    return "†" if against_best and not against_best & {"b_better", "untested"} else ""


def _verification(analysis: Analysis) -> Table | None:
    experiment = analysis.experiment
    if experiment.protocol != "svc2004":
        return None
    data = verification_by_writers(experiment)
    metrics = list(data["metric"].unique())
    rows = []
    for (dataset, writers, method), group in data.groupby(["dataset", "writers", "method"], sort=False):
        means = group.set_index("metric")["mean"].reindex(metrics)
        numbers = [Measure.named(metric).number(mean) for metric, mean in means.items()]
        rows.append(
            [dataset, writers, Cell(method, mark="‡" * (method in experiment.failed(dataset))), *numbers]
        )
    caption = (
        "Means over writers. EER has a threshold for each writer, and global EER one for all of the "
        "dataset's writers: at it, a group's figure is the mean of its FAR and FRR. FAR and FRR are at a "
        "threshold fixed on the training writers."
    )
    header = [
        "dataset",
        "writers",
        "method",
        *(" ".join([m[:3].upper(), *m.split("_")[1:]]) for m in metrics),
    ]
    return _table(
        experiment, "verification", "Verification errors (%)", caption, header, rows, data, labels=3
    )


def _ranks(analysis: Analysis) -> Table | None:
    if (ranking := analysis.ranking) is None:
        return None
    test, measure = ranking.friedman, analysis.experiment.measure
    data = ranking.mean_ranks.to_frame("mean_rank").join(over_datasets(analysis.experiment, analysis.means))
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "mean_rank": ("mean rank", "{:.2f}".format),
        "mean_score": (f"mean {measure.heading}", measure.number),
        "mean_cpu_seconds": ("CPU seconds a fit", lambda value: "–" if np.isnan(value) else f"{value:.2f}"),
    }
    header = ["method", *(columns[key][0] for key in data)]
    rows = [[method, *(columns[key][1](row[key]) for key in data)] for method, row in data.iterrows()]
    data = data.rename_axis("method").reset_index()
    data = data.assign(**{f"friedman_{key}": value for key, value in test._asdict().items()})
    caption = (
        f"Over {len(analysis.means)} datasets; 1 is best. Friedman χ² = {test.chi2:.2f} with ties corrected, "
        f"{p_text(test.p)} ({test.how})."
    )
    if analysis.out_of_reach:
        caption += " The datasets are too few to tell which pairs differ."
    parts = (header, rows, data.assign(nemenyi_cd=ranking.nemenyi))
    return _table(analysis.experiment, "ranks", "Mean ranks", caption, *parts, folded=True)


def _pair_row(experiment: Experiment, row: Row) -> list[str]:
    chances = [row.get(key, np.nan) for key in ("p_a_better", "p_rope", "p_b_better")]
    return [
        *(row["method_a"], row["method_b"], difference_text(experiment, row), tally_text(row)),
        *(p_number(row.get("p", np.nan)), p_number(row["p_adjusted"])),
        *("–" if np.isnan(chance) else f"{chance:.2f}" for chance in chances),
        _VERDICTS.get(row["verdict"], row["verdict"]) + "‡" * row["failed"],
    ]


def _pair_key(experiment: Experiment, rows: list[Row]) -> str:
    return (
        f"P(A), P(ROPE), P(B): Bayesian probabilities that A is better, that the two are within "
        f"{rope_text(experiment)}, and that B is better."
        + (" ×: the geometric mean of A's error over B's." if rows[0]["scale"] == "log" else "")
        + (" ‡: includes failed fits or missing scores." if any(row["failed"] for row in rows) else "")
    )


def _pairs(analysis: Analysis) -> Table | None:
    experiment = analysis.experiment
    rows = [row for row in analysis.comparisons if row["dataset"] == analysis.scope]
    if not rows:
        return None
    caption = f"{test_text(analysis)} {_pair_key(experiment, rows)}"
    parts = (_PAIR_HEADER, [_pair_row(experiment, row) for row in rows], as_frame(rows))
    return _table(experiment, "pairs", "Pairwise comparisons", caption, *parts, labels=2, folded=True)


def test_text(analysis: Analysis) -> str:
    """Name the test behind the experiment's widest family of comparisons."""
    experiment = analysis.experiment
    if analysis.scope == ACROSS:
        test = f"Wilcoxon signed-rank tests across {len(experiment.datasets)} datasets"
    else:
        names = {"writers": "Paired t-tests over writers", "forecasts": "Diebold-Mariano tests"}
        test = f"{names.get(experiment.sampling(analysis.scope), 'Corrected t-tests')} on {analysis.scope}"
    family = "over all pairs" if experiment.control is None else f"against {experiment.control}"
    reach = f" {analysis.out_of_reach}" if analysis.scope == ACROSS and analysis.out_of_reach else ""
    return f"{test}, with Holm's correction {family}.{reach}"


def _factors(analysis: Analysis) -> Table | None:
    if (factors := analysis.factors) is None:
        return None
    named = [*factors.shares.iterrows(), *[("(mean)", factors.mean_shares)] * (len(factors.shares) > 1)]
    rows = [[name, *("–" if np.isnan(s) else f"{100 * s:.0f}" for s in shares)] for name, shares in named]
    caption = (
        "Shares of the sum of squares among the crossed methods' mean scores. They say where the spread "
        "lies, not whether it is large or significant."
    )
    parts = (["dataset", *factors.shares], rows, factors.shares.rename_axis("dataset").reset_index())
    return _table(
        analysis.experiment, "factors", "Model, learner and pairing (%)", caption, *parts, folded=True
    )


def _factor_tests(analysis: Analysis) -> Table | None:
    experiment, factors = analysis.experiment, analysis.factors
    if factors is None or not factors.tests:
        return None
    tests = [row for rows in factors.tests.values() for row in rows]
    kinds = [factor for factor, rows in factors.tests.items() for _ in rows]
    data = as_frame(tests).assign(metric=experiment.measure.name).rename(columns={"dataset": "factor"})
    caption = (
        "Wilcoxon signed-rank tests across datasets of models averaged over learners, and of learners "
        f"averaged over models, with Holm's correction within each. {_pair_key(experiment, tests)}"
    )
    parts = (_PAIR_HEADER, [_pair_row(experiment, row) for row in tests], data.assign(factor=kinds))
    return _table(
        experiment, "factortests", "Models and learners compared", caption, *parts, labels=2, folded=True
    )


def _by_cell(data: pd.DataFrame, columns: list[str], written: Callable[[Any], str]) -> list[list[str]]:
    return [
        [row["dataset"], row["method"], *(written(row[column]) for column in columns)]
        for row in data.to_dict("records")
    ]


def _seeds(analysis: Analysis) -> Table | None:
    experiment, measure = analysis.experiment, analysis.experiment.measure
    if experiment.design["seeds"] < 2:
        return None
    columns = ["mean", "median_seed", "worst_seed"]
    data = analysis.summary[["dataset", "method", "metric", *columns, "failed"]]
    header = ["dataset", "method", "mean", "median seed", "worst seed"]
    caption = f"Each of {experiment.design['seeds']} seeds has one score: its mean over folds or writers."
    parts = (header, _by_cell(data, columns, measure.number), data)
    return _table(experiment, "seeds", f"Seeds' {measure.heading}", caption, *parts, labels=2, folded=True)


def _objective(analysis: Analysis) -> Table:
    data = spread_of(analysis.experiment, "loss").drop(columns="mean")
    columns = ["best", "median", "worst", "sd", "fits"]
    rows = _by_cell(data, columns, lambda value: "–" if np.isnan(value) else f"{value:.4g}")
    caption = (
        "What each model minimised, at the end of its search, over the fits that finished. Lower is better."
    )
    parts = (["dataset", "method", "best", "median", "worst", "SD", "fits"], rows, data)
    return _table(analysis.experiment, "objective", "Final objective", caption, *parts, labels=2, folded=True)


def _tuned(analysis: Analysis) -> Table:
    experiment = analysis.experiment
    data = pd.concat([tuned_values(experiment, dataset) for dataset in experiment.datasets])
    rows = [
        [*key, ", ".join(f"{row.value} ({row.fits})" for row in group.itertuples())]
        for key, group in data.groupby(["dataset", "method", "parameter"], sort=False)
    ]
    caption = "What the inner search chose on the training rows, with the number of fits that chose it."
    parts = (["dataset", "method", "parameter", "values (fits)"], rows, data)
    return _table(experiment, "tuned", "Tuned values", caption, *parts, labels=3, folded=True)
