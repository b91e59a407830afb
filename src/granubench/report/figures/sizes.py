"""Score against size, with the Pareto front."""

from collections.abc import Iterator
from itertools import pairwise, product
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from granubench.drawing.panels import Drawn, label_edges, mark_point, pages
from granubench.drawing.style import TWO_COLUMNS, new_figure, point_styles, round_ticks
from granubench.report.text.places import rivals_of, scope_of
from granubench.report.text.wording import few
from granubench.report.view import View
from granubench.stats.places import OURS
from granubench.stats.sizes import SIZES, pareto_front, scores_and_sizes

_FRONT: dict[str, Any] = {"color": "0.7", "linewidth": 0.8, "drawstyle": "steps-post", "zorder": 1}
_QUOTED: dict[str, Any] = {"color": "0.45", "marker": "o", "markersize": 3, "linestyle": ""}
_BELOW: dict[str, Any] = _QUOTED | {"marker": "v", "markersize": 4, "clip_on": False}


def score_against_size(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    """A figure for each measure of size, with a panel for each dataset on which the sizes differ."""
    measure = view.experiment.measure
    if (
        measure.name in SIZES
        or not view.experiment.is_held_out
        or view.many_datasets
        or not view.analysis.tested
    ):
        return
    every = scores_and_sizes(view.analysis).dropna(subset="mean")
    markers = point_styles(view.methods, colours)
    for size, label in SIZES.items():
        sized = every[every[size] > 0].assign(score=lambda rows: measure.factor * rows["mean"])
        panels = {str(name): rows for name, rows in sized.groupby("dataset", sort=False)}
        datasets = [name for name, rows in panels.items() if rows[size].nunique() > 1]
        methods = [method for method in view.methods if method in set(sized["method"])]
        legend = {view.label(method): markers[method] for method in methods} | {"Pareto front": _FRONT}
        caption = (
            f"Mean {measure.label} against the mean {label}. Of the methods that report it, none is both "
            "smaller and better than one on the Pareto front. The front joins means, and is no test."
        )
        for page in pages(f"size-{label.split()[-1]}", datasets, height=1.7, legend=legend):
            shown = every[every["dataset"].isin(list(page.panels))]
            for dataset, axes in page.panels.items():
                rows = panels[dataset].sort_values(size)
                front = rows[rows[f"front_by_{size}"]]
                # It runs on to the largest method, since more size could always match the best score.
                axes.plot([*front[size], rows[size].max()], [*front["score"], *front["score"][-1:]], **_FRONT)
                for method, x, y in rows.loc[
                    rows["method"].isin(methods), ["method", size, "score"]
                ].to_numpy():
                    axes.plot(x, y, **markers[method])
                    mark_point(axes, x, y, view.mark(method, dataset))
                axes.set_xscale("log")
                axes.yaxis.set_major_locator(round_ticks())
                if measure.relative and rows["score"].max() > 20 * rows["score"].min() > 0:
                    axes.set_yscale("log")
                axes.margins(0.1)
            label_edges(page, label, measure.heading)
            yield Drawn(page.what, page.figure, caption + _not_drawn(shown, size))


def among_published(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    """Our methods among a collection's published ones, where those came with their sizes."""
    markers = point_styles(view.methods, colours, size=7)
    for standings in view.analysis.standings:
        if not (sizes := standings.record.sizes):
            continue
        measure, ranked = standings.measure, next(iter(standings.places.values())).scores
        quoted = pd.DataFrame({"size": standings.quoted_sizes, "score": ranked.drop(columns=OURS).median()})
        quoted = quoted.dropna().sort_values("size")
        own_scores = measure.factor * standings.own.median(skipna=False)
        own = pd.DataFrame({"size": standings.own_sizes, "score": own_scores}).loc[view.methods]
        drawn = own[own["size"] > 0].dropna()
        # One method that fails badly would squeeze all the others together.
        lower, upper = quoted["score"].quantile([0.25, 0.75])
        floor = min([lower - 3 * (upper - lower), *drawn["score"]])
        inside, below = quoted[quoted["score"] >= floor], quoted[quoted["score"] < floor]

        figure = new_figure(TWO_COLUMNS, 4.6)
        axes = figure.add_subplot(xscale="log")
        front = quoted[pareto_front(quoted["size"].to_numpy(), quoted["score"].to_numpy())]
        axes.plot(inside["size"], inside["score"], **_QUOTED)
        for method, size, score in drawn.itertuples():
            axes.plot([size, sizes.per_parameter * size], [score] * 2, color=colours[method], linewidth=1.2)
            axes.plot(size, score, **markers[method])
        axes.margins(0.08)
        bottom = axes.set_ylim(axes.get_ylim())[0]
        axes.plot(below["size"], [bottom] * len(below), **_BELOW)
        axes.plot([*front["size"], quoted["size"].max()], [*front["score"], front["score"].max()], **_FRONT)
        axes.set_xlabel(f"median size: {sizes.unit} if quoted, and parameters if measured here")
        axes.set_ylabel(f"median {measure.heading}")
        axes.set_title(f"On {scope_of(standings)}")
        key = {view.label(method): markers[method] for method in drawn.index}
        key |= {f"quoted, {standings.years}": _QUOTED, "Pareto front of the quoted": _FRONT}
        axes.legend(
            [Line2D([], [], **style) for style in key.values()], key, loc="upper left", bbox_to_anchor=(1, 1)
        )
        note = (
            f"{sizes.text} Each of our points has a line to {sizes.per_parameter:g} times its count, which "
            f"is roughly its size in {sizes.unit}."
        )
        figure.supxlabel(fill(note, 168), x=0.01, ha="left", fontsize=6, color="0.3")
        points = {str(name): (size, score) for name, size, score in inside.itertuples()}
        # These all lie on one line, where level names would cover each other.
        upright: dict[str, Any] = {
            "textcoords": "offset points",
            "fontsize": 6,
            "rotation": 90,
            "ha": "center",
        }
        for name, size, score in below.itertuples():
            axes.annotate(f"{name} ({score:.2f})", (size, bottom), (0, 4), **upright)
        _name_points(axes, points)
        caption = (
            f"Score against size among {rivals_of(standings)}. Both are medians over {scope_of(standings)}. "
            f"{note} The front joins medians, and is no test."
        )
        if len(left_out := own.index.difference(drawn.index)):
            caption += f" Not drawn, for want of a size or a score on some dataset: {few(left_out)}."
        yield Drawn(f"size_{standings.name}", figure, caption)


def _name_points(axes: Axes, points: dict[str, tuple[float, float]]) -> None:
    """Put each name on the side of its point where it covers least."""
    axes.figure.draw_without_rendering()  # type: ignore[union-attr]
    taken = []
    for line in axes.lines:
        corners = axes.transData.transform(line.get_path().vertices)
        if line.get_linestyle() == "None":
            taken += [Bbox([at, at]).padded(3) for at in corners]
        else:
            taken += [Bbox(np.sort(ends, axis=0)).padded(1) for ends in pairwise(corners)]
    for name, point in points.items():
        text = axes.annotate(name, point, (0, 0), textcoords="offset points", fontsize=6, in_layout=False)
        boxes = {}
        for side in product((1, -1, 0), (0, 1, -1)):
            _put(text, side)
            boxes[side] = text.get_window_extent()
        del boxes[0, 0]
        best = min(boxes, key=lambda side: _covered(boxes[side], taken, axes.bbox))
        _put(text, best)
        taken.append(boxes[best])


def _put(text: Annotation, side: tuple[int, ...]) -> None:
    across, up = side
    text.set(position=(3 * across, 2.5 * up), ha=("right", "center", "left")[across + 1])
    text.set(va=("top", "center", "bottom")[up + 1])


def _covered(box: Bbox, taken: list[Bbox], frame: Bbox) -> float:
    """How much of the box lies on others, or outside the frame."""
    shared = [Bbox.intersection(box, other) for other in (frame, *taken)]
    inside, *on_others = (one.width * one.height if one else 0 for one in shared)
    return round(box.width * box.height - inside + sum(on_others), 3)


def _not_drawn(rows: pd.DataFrame, size: str) -> str:
    """Names the methods that have no place on a logarithmic axis of that size."""
    unknown, zero = (rows["method"][mask].unique() for mask in (rows[size].isna(), rows[size] == 0))
    text = f" There is no {SIZES[size]} for {few(unknown)}, which may be smaller." if len(unknown) else ""
    return text + (f" It is 0 for {few(zero)}, which the axis cannot show." if len(zero) else "")
