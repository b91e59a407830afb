"""Figures of mean scores, with a panel for each dataset."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from granubench.report.panels import Drawn, Page, label_edges, label_rows, pages
from granubench.report.style import looks, round_ticks, text_size, wrapped
from granubench.report.tables import interval_text
from granubench.stats.analysis import Analysis
from granubench.stats.experiment import Measure
from granubench.stats.summaries import spread_of, summarise


def intervals(analysis: Analysis, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment, measure = analysis.experiment, analysis.experiment.measure
    shades = [colours[method] for method in experiment.methods]
    interval = interval_text(analysis)
    caption = f"Mean {measure.label}" + (f", with its {interval}." if interval else ".")
    if interval and analysis.tested:
        caption += " Intervals that overlap do not show that methods are alike: the tests are paired."
    if analysis.summary["failed"].any():
        caption += " A cross marks a mean that includes failed fits."
    for page in _method_rows("intervals", experiment.datasets, experiment.methods, measure.heading):
        for dataset, axes in page.panels.items():
            rows = analysis.summary[analysis.summary["dataset"] == dataset]
            mean, half = (measure.factor * rows[key].to_numpy() for key in ("mean", "half_width"))
            low, high, places = mean - half, mean + half, np.arange(len(rows))
            if measure.percent:
                low, high = low.clip(0, 100), high.clip(0, 100)
            elif measure.relative:
                low = low.clip(0)
            if _needs_log(measure, mean):
                axes.set_xscale("log")
                low = np.maximum(low, np.nanmin(mean) / 3)
            axes.hlines(places, low, high, colors=shades)
            axes.scatter(mean, places, s=14, c=shades, zorder=3)
            failed = rows["failed"].to_numpy()
            axes.plot(mean[failed], places[failed], "x", color="black", markersize=6, zorder=4)
        yield Drawn(page.what, page.figure, caption)


def overfitting(analysis: Analysis, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = analysis.experiment
    measure = Measure.named("mse" if experiment.design["task"] == "regression" else "accuracy")
    training = summarise(experiment, Measure.named(f"train_{measure.name}"))
    held_out = summarise(experiment, measure)
    datasets = [name for name in training["dataset"].unique() if name in set(held_out["dataset"])]
    if experiment.protocol == "resubstitution":
        return
    shades = [colours[method] for method in experiment.methods]
    caption = f"Mean {measure.label} on the training rows (open) and on the test rows (filled)."
    dot = {"color": "0.2", "marker": "o", "linestyle": ""}
    legend = {"training rows": dot | {"markerfacecolor": "white"}, "test rows": dot}
    for page in _method_rows("overfitting", datasets, experiment.methods, measure.heading, legend):
        for dataset, axes in page.panels.items():
            seen, unseen = (
                measure.factor * table["mean"][table["dataset"] == dataset].to_numpy()
                for table in (training, held_out)
            )
            places = np.arange(len(seen))
            if _needs_log(measure, np.r_[seen, unseen]):
                axes.set_xscale("log")
                # An exact fit has no place on a log axis, so it is drawn at the edge.
                seen = np.maximum(seen, np.nanmin(unseen) / 1e3)
            axes.hlines(places, seen, unseen, colors=shades, linewidth=0.8)
            axes.scatter(seen, places, s=22, facecolors="white", edgecolors=shades, zorder=3)
            axes.scatter(unseen, places, s=12, c=shades, zorder=4)
        yield Drawn(page.what, page.figure, caption)


def cost(analysis: Analysis, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment, measure = analysis.experiment, analysis.experiment.measure
    seconds = spread_of(experiment, "cpu_seconds")
    seconds = seconds[seconds["mean"] > 0]
    markers = looks(experiment.methods, colours)
    for look in markers.values():
        look.update(linestyle="", markeredgewidth=0, markersize=5)
    caption = f"Mean {measure.label} against the mean CPU time of one fit, tuning included."
    for page in pages("cost", list(seconds["dataset"].unique()), height=1.7, legend=markers):
        for dataset, axes in page.panels.items():
            means = measure.factor * analysis.means.loc[dataset]
            for row in seconds[seconds["dataset"] == dataset].itertuples():
                axes.plot(row.mean, means[row.method], **markers[row.method])
            axes.set_xscale("log")
            axes.yaxis.set_major_locator(round_ticks())
            if _needs_log(measure, means.to_numpy()):
                axes.set_yscale("log")
            axes.margins(0.1)
        label_edges(page, "CPU seconds", measure.heading)
        yield Drawn(page.what, page.figure, caption)


def heat_map(analysis: Analysis, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment, measure, grid = analysis.experiment, analysis.experiment.measure, analysis.grid
    if grid is None:
        return
    # The longer factor runs down the page, where names have room.
    grid = grid.T if grid.shape[1] > grid.shape[0] else grid
    down, along = [wrapped(name) for name in grid.index], [wrapped(name, 18, 2) for name in grid.columns]
    (margin, row_height), (longest, _) = text_size(down), text_size(along)
    cell_width = 0.55 if measure.percent else 0.68
    turned = longest > cell_width
    height = len(down) * (row_height + 0.04) + 0.35 + (longest if turned else 0.15)
    caption = f"Mean {measure.heading} by model and learner. Within a dataset, darker is better."
    sizes = {"height": height, "narrowest": max(1.3, cell_width * len(along)), "margin": margin + 0.2}
    for page in pages("heatmap", experiment.datasets, legend=None, **sizes):
        for dataset, axes in page.panels.items():
            _shade(axes, grid.map(analysis.means.loc[dataset].get), measure)
            axes.set_xticks(range(len(along)), along, rotation=90 * turned)
            axes.tick_params(length=0)
        label_rows(page, down)
        yield Drawn(page.what, page.figure, caption)


def _shade(axes: Axes, means: pd.DataFrame, measure: Measure) -> None:
    values = means.to_numpy(dtype=float)
    shade = measure.sign * (np.log(values.clip(1e-300)) if measure.relative else values)
    shade = shade - np.fmin.reduce(shade, axis=None)
    shade /= max(np.fmax.reduce(shade, axis=None), 1e-9)
    edges = [np.arange(count + 1) - 0.5 for count in values.shape[::-1]]
    axes.pcolormesh(*edges, shade, cmap="Blues", vmin=-0.1, vmax=1.15, edgecolors="white", linewidth=0.5)
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if shade[row, column] > 0.65 else "black"
        axes.text(
            column,
            row,
            measure.number(value),
            ha="center",
            va="center",
            color=colour,
            fontsize=7,
            in_layout=False,
        )
    axes.spines[:].set_visible(False)


def _method_rows(
    what: str,
    datasets: list[str],
    methods: list[str],
    x: str,
    legend: dict[str, dict[str, Any]] | None = None,
) -> Iterator[Page]:
    labels = [wrapped(method) for method in methods]
    margin, row_height = text_size(labels)
    for page in pages(
        what,
        datasets,
        height=len(labels) * row_height + 0.6,
        narrowest=1.35,
        margin=margin + 0.2,
        legend=legend,
    ):
        for axes in page.panels.values():
            axes.xaxis.set_major_locator(round_ticks())
            axes.hlines(
                range(len(labels)),
                0,
                1,
                "0.92",
                linewidth=0.5,
                transform=axes.get_yaxis_transform(),
                zorder=0,
            )
            axes.spines["left"].set_visible(False)
            axes.margins(x=0.08)
        label_rows(page, labels)
        label_edges(page, x, "")
        yield page


def _needs_log(measure: Measure, values: np.ndarray) -> bool:
    return measure.relative and np.nanmin(values) > 0 and np.nanmax(values) > 20 * np.nanmin(values)
