"""The page beside a saved model: how well it did on held-out rows, and what it has learned."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from granubench.deploy.model import Model
from granubench.report.page import render
from granubench.report.sofpnn_figures import draw_topology
from granubench.report.style import PALETTE, TWO_COLUMNS, embedded, figure_style, new_figure, wrapped
from granubench.study.encoding import BLANK

# Past these a page is no longer read, and the model file has them all.
MOST_GRANULES, MOST_PANELS = 60, 24


def model_page(model: Model, file_name: str) -> str:
    estimator, names = model.predictor.estimator, _input_names(model)
    encoder = model.predictor.encoder
    parts: dict[str, Any] = {"rules": None, "granules": None, "image": None}
    with figure_style():
        if hasattr(estimator, "networks_") and not model.about["code_folder"]:
            figure = new_figure(TWO_COLUMNS, 3.0)
            draw_topology(figure, estimator, names)
            parts |= {"image": embedded(figure), "rules": estimator.rules(names, model.target)}
            if model.classes:
                key = "; ".join(f"{index} is {label}" for index, label in enumerate(model.classes))
                parts["rules"] = f"Classes: {key}.\n\n{parts['rules']}"
        elif hasattr(estimator, "hidden_layer") and not model.about["code_folder"]:
            parts |= _granular_parts(model)
    levels: dict[int, list[str]] = {}
    blanks = set()
    for column, level, name in zip(encoder.columns, encoder.levels, encoder.names, strict=True):
        if level == BLANK:
            blanks.add(column)
        elif level is not None:
            levels.setdefault(column, []).append(name.removeprefix(f"{model.features[column]} = "))
    ranges = []
    for j, name in enumerate(model.features):
        values = ", ".join(levels[j]) if j in levels else f"{model.low[j]:.6g} to {model.high[j]:.6g}"
        ranges.append((name, f"{values}, or blank" if j in blanks else values))
    return render(
        "model.html", about=model.about, target=model.target, file_name=file_name, ranges=ranges, **parts
    )


def _input_names(model: Model) -> list[str]:
    encoder = model.predictor.encoder
    return [n if level is None else f"[{n}]" for n, level in zip(encoder.names, encoder.levels, strict=True)]


def _rounded(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):g}"


def _granular_parts(model: Model) -> dict[str, Any]:
    estimator, names = model.predictor.estimator, _input_names(model)
    centers, spreads = estimator.granules_in_input_units()
    shown = np.unique(np.linspace(0, len(centers) - 1, MOST_GRANULES).round().astype(int))
    owners = estimator.granule_classes_ if model.classes else np.arange(len(centers))
    labels = [model.classes[owner] if model.classes else "" for owner in owners]
    rows = [
        [
            str(v + 1),
            labels[v],
            *(f"{_rounded(c, 5)} ± {_rounded(s, 3)}" for c, s in zip(centers[v], spreads[v], strict=True)),
        ]
        for v in shown
    ]
    figure = _memberships(estimator, names, shown, owners, labels)
    summary = {"form": estimator.form, "count": len(centers), "names": names, "rows": rows}
    return {"granules": summary | {"panels": min(len(names), MOST_PANELS)}, "image": embedded(figure)}


def _memberships(
    estimator: Any, names: list[str], shown: np.ndarray, owners: np.ndarray, labels: list[str]
) -> Figure:
    n_panels = min(len(names), MOST_PANELS)
    columns = min(n_panels, 3 if n_panels <= 9 else 4)
    n_rows = -(-n_panels // columns)
    figure = new_figure(TWO_COLUMNS, 0.4 + 1.4 * n_rows)
    grid = np.linspace(estimator.input_min_, estimator.input_min_ + estimator.input_span_, 150)
    grades, legend = estimator.memberships(grid), {}
    for j in range(n_panels):
        axes = figure.add_subplot(n_rows, columns, j + 1)
        for v in shown:
            (line,) = axes.plot(grid[:, j], grades[:, v, j], color=PALETTE[owners[v] % len(PALETTE)], lw=0.9)
            legend[labels[v]] = line
        axes.set(xlabel=wrapped(names[j], 26), ylabel="membership" if j % columns == 0 else "")
    if 1 < len(legend) <= len(PALETTE):
        figure.legend(
            legend.values(), [f" {wrapped(n)}" for n in legend], loc="outside upper center", ncols=4
        )
    return figure
