"""An experiment's tables. They lay out what `stats` computed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from granubench.files import slug
from granubench.report.objectives import by_objective, file_suffix
from granubench.report.table import Cell, Table
from granubench.report.view import FAILED, View
from granubench.stats.analysis import ACROSS, SIGNIFICANT, Analysis
from granubench.stats.comparisons import Row, as_frame
from granubench.stats.experiment import Experiment, Measure
from granubench.stats.factors import Factors
from granubench.stats.samples import SAMPLES
from granubench.stats.stored import tuned_values
from granubench.stats.summaries import over_datasets, spread_of, verification_by_writers
from granubench.stats.wording import p_number, p_text, rope_text

_PAIR_HEADER = ["A", "B", "A − B", "win/tie/loss", "p", "Holm p", "P(A)", "P(ROPE)", "P(B)", "verdict"]
_VERDICTS = {"a_better": "A is better", "b_better": "B is better", "out_of_reach": "too few datasets"}


def tables_of(analysis: Analysis) -> Iterator[Table]:
    if not analysis.experiment.datasets:
        return
    view = View(analysis)
    makers = (_scores, _verification, _ranks, _pairs, _factors, _factor_tests, _seeds)
    for table in (*(make(view) for make in makers), *_objectives(view), _tuned(view)):
        if table and table.rows:
            yield table


def interval_text(analysis: Analysis) -> str:
    """Such as "95% interval over writers", or nothing where there is one score a cell."""
    kinds = analysis.summary.dropna(subset="half_width").groupby("over", sort=False)["dataset"].unique()
    ways = [
        SAMPLES[kind].interval_text + (f" ({', '.join(names)})" if len(kinds) > 1 else "")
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


def _table(
    view: View,
    what: str,
    title: str,
    caption: str,
    *parts: Any,
    finished_only: bool = False,
    abridged: bool = False,
    **options: Any,
) -> Table:
    """Every table is made here, so that each explains the failure mark and says whom it leaves out."""
    experiment = view.experiment
    header, rows, data = parts
    if any(FAILED in cell.mark for row in rows for cell in row if isinstance(cell, Cell)):
        caption += f" {view.mark_key(finished_only=finished_only)}"
    if "method" in data and "failed" not in data:
        datasets = data["dataset"] if "dataset" in data else [None] * len(data)
        data = data.assign(
            failed=[bool(view.mark(*key)) for key in zip(data["method"], datasets, strict=True)]
        )
    if abridged:
        caption += f" Shown: {view.selection}. The CSV has them all."
    label = f" ({experiment.caveat})" if experiment.caveat else ""
    context = {"experiment": experiment.name, "protocol": experiment.protocol}
    data = data.assign(**context, optimistic=experiment.optimistic)
    name, title = f"{slug(experiment.name)}-{what}", title + label
    return Table(name, title, f"{title}. {caption}", header, rows, data, **options)


def _named(view: View, method: str, dataset: str | None = None) -> Cell:
    return Cell(method, mark=view.mark(method, dataset))


def _scores(view: View) -> Table:
    analysis, experiment, measure = view.analysis, view.experiment, view.experiment.measure
    data = analysis.summary.drop(columns=["median_seed", "worst_seed"])
    data["mark"] = [_mark(analysis, row.dataset, row.method) for row in data.itertuples()]
    shown = data[data["method"].isin(view.methods)]
    cells = {
        (row.dataset, row.method): Cell(
            with_interval(measure, row.mean, row.half_width),
            row.best,
            row.mark + view.mark(row.method, row.dataset),
        )
        for row in shown.itertuples()
    }
    datasets, methods = experiment.datasets, view.methods
    rows: list[list[Cell | str]]
    if len(datasets) > len(methods):
        header, rows = ["dataset", *methods], [[d, *(cells[d, m] for m in methods)] for d in datasets]
    else:
        header, rows = ["method", *datasets], [[m, *(cells[d, m] for d in datasets)] for m in methods]
    interval, marks = interval_text(analysis), "".join(shown["mark"])
    notes = [
        (True, f"{'Higher' if measure.higher_is_better else 'Lower'} is better."),
        (interval, f"Mean ± {interval}."),
        (shown["best"].any(), f"Bold: the best mean{' of all methods' * view.abridged}."),
        ("†" in marks, "†: not significantly worse than the best (Holm, over all pairs)."),
        (
            "↑" in marks or "↓" in marks,
            f"↑, ↓: significantly better, worse than {experiment.control} (Holm).",
        ),
    ]
    caption = " ".join(note for applies, note in notes if applies)
    options: dict[str, Any] = {"abridged": view.abridged, "folded": view.many_datasets}
    return _table(view, "scores", f"Mean {measure.heading}", caption, header, rows, data, **options)


def _mark(analysis: Analysis, dataset: str, method: str) -> str:
    if (control := analysis.experiment.control) is not None:
        return {"a_better": "↑", "b_better": "↓"}.get(analysis.verdict(dataset, method, control), "")
    against_best = {analysis.verdict(dataset, method, best) for best in analysis.best(dataset)}
    return "†" if against_best and not against_best & {"b_better", "untested"} else ""


def _verification(view: View) -> Table | None:
    experiment = view.experiment
    if experiment.protocol != "svc2004":
        return None
    data = verification_by_writers(experiment)
    metrics = list(data["metric"].unique())
    rows = []
    for (dataset, writers, method), group in data.groupby(["dataset", "writers", "method"], sort=False):
        means = group.set_index("metric")["mean"].reindex(metrics)
        numbers = [Measure.named(metric).number(mean) for metric, mean in means.items()]
        rows.append([dataset, writers, _named(view, method, dataset), *numbers])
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
    return _table(view, "verification", "Verification errors (%)", caption, header, rows, data, labels=3)


def _ranks(view: View) -> Table | None:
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
        [_named(view, method), *(columns[key][1](row[key]) for key in data)]
        for method, row in data.iterrows()
    ]
    data = data.rename_axis("method").reset_index()
    data = data.assign(**{f"friedman_{key}": value for key, value in test._asdict().items()})
    caption = (
        f"Over {len(analysis.sources)} datasets; 1 is best. Friedman χ² = {test.chi2:.2f} with ties "
        f"corrected, {p_text(test.p)} ({test.how})."
    )
    if analysis.out_of_reach:
        caption += " The datasets are too few to tell which pairs differ."
    if view.abridged:
        caption += " Beats, loses to: how many methods it differs from significantly, of the pairs tested."
    parts = (header, rows, data.assign(nemenyi_cd=ranking.nemenyi))
    return _table(view, "ranks", "Mean ranks", caption, *parts, folded=True)


def _significant_pairs(analysis: Analysis) -> pd.DataFrame:
    counts = {method: {"beats": 0, "loses_to": 0} for method in analysis.experiment.methods}
    for row in analysis.comparisons:
        if row["dataset"] == ACROSS and row["verdict"] in SIGNIFICANT:
            winner, loser = (row["method_a"], row["method_b"])[:: 1 if row["verdict"] == "a_better" else -1]
            counts[winner]["beats"] += 1
            counts[loser]["loses_to"] += 1
    return pd.DataFrame.from_dict(counts, orient="index")


def _pair_row(experiment: Experiment, row: Row, mark: Callable[[str], str]) -> list[Cell | str]:
    chances = [row.get(key, np.nan) for key in ("p_a_better", "p_rope", "p_b_better")]
    names = [Cell(name, mark=mark(name)) for name in (row["method_a"], row["method_b"])]
    return [
        *names,
        *(difference_text(experiment, row), tally_text(row)),
        *(p_number(row.get("p", np.nan)), p_number(row["p_adjusted"])),
        *("–" if np.isnan(chance) else f"{chance:.2f}" for chance in chances),
        str(_VERDICTS.get(row["verdict"], row["verdict"])),
    ]


def _pair_key(experiment: Experiment, rows: list[Row]) -> str:
    return (
        f"P(A), P(ROPE), P(B): Bayesian probabilities that A is better, that the two are within "
        f"{rope_text(experiment)}, and that B is better."
        + (" ×: the geometric mean of A's error over B's." if rows[0]["scale"] == "log" else "")
        + (" –: not computed." if any(np.isnan(row.get("p_rope", np.nan)) for row in rows) else "")
    )


def _pairs(view: View) -> Table | None:
    analysis, experiment = view.analysis, view.experiment
    rows = [row for row in analysis.comparisons if row["dataset"] == analysis.scope]
    if not rows:
        return None
    caption = f"{test_text(analysis)} {_pair_key(experiment, rows)}"
    # Against a control there is only a row for each method.
    abridged = view.abridged and experiment.control is None
    shown = [row for row in rows if not abridged or {row["method_a"], row["method_b"]} <= set(view.methods)]
    parts = (_PAIR_HEADER, [_pair_row(experiment, row, view.mark) for row in shown], as_frame(rows))
    return _table(
        view, "pairs", "Pairwise comparisons", caption, *parts, abridged=abridged, labels=2, folded=True
    )


def test_text(analysis: Analysis) -> str:
    """Name the test behind the experiment's widest family of comparisons."""
    experiment = analysis.experiment
    if analysis.scope == ACROSS:
        test = f"Wilcoxon signed-rank tests across {len(analysis.sources)} datasets"
    else:
        test = f"{experiment.sample(analysis.scope).test_title} on {analysis.scope}"
    family = "over all pairs" if experiment.control is None else f"against {experiment.control}"
    reach = f" {analysis.out_of_reach}" if analysis.scope == ACROSS and analysis.out_of_reach else ""
    return f"{test}, with Holm's correction {family}.{reach}"


def _factors(view: View) -> Table | None:
    factors, grid = view.analysis.factors, view.analysis.grid
    if factors is None or grid is None:
        return None
    marks = {name: _any_mark(view, grid.to_numpy().ravel(), [name]) for name in factors.shares.index}
    named = [*factors.shares.iterrows(), *[("(mean)", factors.mean_shares)] * (len(factors.shares) > 1)]
    rows = [
        [
            Cell(name, mark=marks.get(name, max(marks.values()))),
            *("–" if np.isnan(s) else f"{100 * s:.0f}" for s in shares),
        ]
        for name, shares in named
    ]
    caption = (
        "Shares of the sum of squares among the crossed methods' mean scores. They say where the spread "
        "lies, not whether it is large or significant."
    ) + _uncrossed(view, factors)
    data = factors.shares.assign(failed=list(map(bool, marks.values()))).rename_axis("dataset").reset_index()
    parts = (["dataset", *factors.shares], rows, data)
    return _table(view, "factors", "Model, learner and pairing (%)", caption, *parts, folded=True)


def _uncrossed(view: View, factors: Factors) -> str:
    names = [name for name in view.experiment.datasets if name not in factors.shares.index]
    return f" Left out, as a crossed method has no score there: {', '.join(names)}." if names else ""


def _any_mark(view: View, methods: Iterable[str], datasets: Sequence[str]) -> str:
    """The failure mark of a figure to which all these methods and datasets contribute."""
    return max(view.mark(method, dataset) for method in methods for dataset in datasets)


def _factor_tests(view: View) -> Table | None:
    experiment, factors, grid = view.experiment, view.analysis.factors, view.analysis.grid
    if factors is None or grid is None or not factors.tests:
        return None
    marks = {
        factor: {level: _any_mark(view, methods, factors.shares.index) for level, methods in levels}
        for factor, levels in (("model", grid.iterrows()), ("learner", grid.items()))
    }
    tests = [row for rows in factors.tests.values() for row in rows]
    kinds = [factor for factor, rows in factors.tests.items() for _ in rows]
    data = as_frame(tests).assign(metric=experiment.measure.name).rename(columns={"dataset": "factor"})
    caption = (
        "Wilcoxon signed-rank tests across datasets of models averaged over learners, and of learners "
        f"averaged over models, with Holm's correction within each. {_pair_key(experiment, tests)}"
    ) + _uncrossed(view, factors)
    rows = [
        _pair_row(experiment, row, marks[kind].__getitem__) for row, kind in zip(tests, kinds, strict=True)
    ]
    failed = [any(isinstance(cell, Cell) and cell.mark for cell in row) for row in rows]
    parts = (_PAIR_HEADER, rows, data.assign(factor=kinds, failed=failed))
    return _table(view, "factortests", "Models and learners compared", caption, *parts, labels=2, folded=True)


def _by_cell(
    view: View, data: pd.DataFrame, columns: list[str], written: Callable[[Any], str]
) -> list[list[Cell | str]]:
    return [
        [row["dataset"], _named(view, row["method"], row["dataset"]), *(written(row[key]) for key in columns)]
        for row in data[data["method"].isin(view.methods)].to_dict("records")
    ]


def _seeds(view: View) -> Table | None:
    experiment, measure = view.experiment, view.experiment.measure
    if experiment.design["seeds"] < 2:
        return None
    columns = ["mean", "median_seed", "worst_seed"]
    data = view.analysis.summary[["dataset", "method", "metric", *columns, "failed"]]
    header = ["dataset", "method", "mean", "median seed", "worst seed"]
    caption = f"Each of {experiment.design['seeds']} seeds has one score: its mean over folds or writers."
    parts = (header, _by_cell(view, data, columns, measure.number), data)
    title = f"Seeds' {measure.heading}"
    return _table(view, "seeds", title, caption, *parts, abridged=view.abridged, labels=2, folded=True)


def _objectives(view: View) -> Iterator[Table]:
    experiment = view.experiment
    if experiment.protocol == "table":  # Another tool's loss could be anything.
        return
    spread = spread_of(experiment, "loss").drop(columns="mean")
    columns = ["best", "median", "worst", "sd", "fits"]
    header = ["dataset", "method", "best", "median", "worst", "SD", "fits"]
    about = experiment.design["methods"]
    groups = by_objective([m for m in spread["method"].unique() if about[m].get("model")], about)
    options: dict[str, Any] = {"finished_only": True, "abridged": view.abridged, "labels": 2, "folded": True}
    for objective, methods in groups.items():
        data = spread[spread["method"].isin(methods)].assign(quantity=objective.label)
        rows = _by_cell(view, data, columns, lambda value: "–" if np.isnan(value) else f"{value:.4g}")
        caption = (
            f"This is {objective.meaning}. Lower is better. Each row spans all seeds and folds. Where these "
            "differ in their training rows, the spread is mostly the folds', and says little of the learner."
        )
        what = f"objective{file_suffix(objective, groups)}"
        yield _table(view, what, f"Final {objective.label}", caption, header, rows, data, **options)


def _tuned(view: View) -> Table:
    experiment = view.experiment
    data = pd.concat([tuned_values(experiment, dataset) for dataset in experiment.datasets])
    groups = data[data["method"].isin(view.methods)].groupby(["dataset", "method", "parameter"], sort=False)
    rows = [
        [dataset, _named(view, method, dataset), parameter, _choices(group)]
        for (dataset, method, parameter), group in groups
    ]
    caption = "What the inner search chose on the training rows, with the number of fits that chose it."
    parts = (["dataset", "method", "parameter", "values (fits)"], rows, data)
    options: dict[str, Any] = {"finished_only": True, "abridged": view.abridged, "labels": 3, "folded": True}
    return _table(view, "tuned", "Tuned values", caption, *parts, **options)


def _choices(group: pd.DataFrame) -> str:
    return ", ".join(f"{row.value} ({row.fits})" for row in group.itertuples())
