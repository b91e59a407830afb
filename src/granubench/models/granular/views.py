"""What a saved RBFN's or HEN's page shows: its membership functions and its granules."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from granubench.drawing.style import PALETTE, TWO_COLUMNS, new_figure, wrapped
from granubench.drawing.views import Names, Passage

# Past these a page is no longer read, and the model file has them all.
MOST_GRANULES, MOST_PANELS = 60, 24


def explain(estimator: Any, names: Names) -> Iterator[Passage]:
    centers, spreads = estimator.granules_in_input_units()
    shown = np.unique(np.linspace(0, len(centers) - 1, MOST_GRANULES).round().astype(int))
    owners = estimator.granule_classes_ if names.classes else np.arange(len(centers))
    labels = [names.classes[owner] if names.classes else "" for owner in owners]
    inputs = f"the first {MOST_PANELS} inputs" if len(names.inputs) > MOST_PANELS else "each input"
    yield Passage(
        "Membership functions",
        f"One curve for each granule, over the training range of {inputs}. Hidden units of the form "
        f"“{estimator.form}” combine them, and a linear layer weighs the units. A curve's width is no "
        "measure of its input's importance.",
        _memberships(estimator, names.inputs, shown, owners, labels),
    )
    keys = 1 + bool(names.classes)
    rows = [
        [
            *(str(v + 1), labels[v])[:keys],
            *(f"{_rounded(c, 5)} ± {_rounded(s, 3)}" for c, s in zip(centers[v], spreads[v], strict=True)),
        ]
        for v in shown
    ]
    note = "Centre ± spread in the data's own units. Membership is one half at that distance from the centre."
    if len(shown) < len(centers):
        note += f" {len(shown)} of the {len(centers)} granules are shown."
    yield Passage(
        "Granules", note, header=[*("granule", "class")[:keys], *names.inputs], rows=rows, labels=keys
    )


def _rounded(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):g}"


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
