"""Figures drawn from stored fits: convergence, confusions, forecasts, and those of one kind of model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from granubench.files import slug
from granubench.report.objectives import by_objective, file_suffix
from granubench.report.panels import Drawn, label_edges, mark_point, pages
from granubench.report.signature_figures import draw_det, draw_eer_by_writer, draw_signature_pair
from granubench.report.sofpnn_figures import draw_apexes, draw_generations
from granubench.report.style import TWO_COLUMNS, looks, new_figure, text_size, wrapped
from granubench.report.view import View
from granubench.stats.stored import confusion, convergence, joined_forecasts
from granubench.study.fits import Fit

_MOST_FORECAST_ROWS = 300
_MOST_NUMBERED_CLASSES, _MOST_NAMED_CLASSES = 8, 26


def curves(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = view.experiment
    bands = {
        (dataset, method): band
        for dataset in experiment.datasets
        for method in view.methods
        if (band := convergence([fit for fit in experiment.searches(dataset, method) if not fit.failure]))
    }
    searching = {method for _, method in bands}
    groups = by_objective(filter(searching.__contains__, view.methods), experiment.design["methods"])
    lines = looks(view.methods, colours)
    for objective, methods in groups.items():
        caption = (
            f"The least {objective.label} so far, averaged over folds: the median over seeds, in a band from "
            "the best seed to the worst."
        )
        what = f"convergence{file_suffix(objective, groups)}"
        datasets = list(dict.fromkeys(dataset for dataset, method in bands if method in methods))
        legend = {view.label(method): lines[method] for method in methods}
        for page in pages(what, datasets, height=1.9, legend=legend):
            for dataset, axes in page.panels.items():
                drawn = {method: bands[dataset, method] for method in methods if (dataset, method) in bands}
                for method, band in drawn.items():
                    axes.fill_between(
                        band.evaluations, band.low, band.high, color=colours[method], alpha=0.15, lw=0
                    )
                    axes.plot(band.evaluations, band.median, markevery=[-1], markersize=3, **lines[method])
                    mark_point(axes, band.evaluations[-1], band.median[-1], view.mark(method, dataset))
                axes.set_xscale("log")
                if all(band.low.min() > 0 for band in drawn.values()):
                    axes.set_yscale("log")
            label_edges(page, "evaluations", objective.label)
            yield Drawn(page.what, page.figure, caption, finished_only=True)


def confusions(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = view.experiment
    if experiment.design["task"] != "classification":
        return
    shown = {}
    for dataset in experiment.datasets:
        method = (view.analysis.best(dataset) or view.methods)[0]
        classes = experiment.design["datasets"][dataset].get("classes")
        if classes and (fits := view.finished(dataset, method)):
            shown[dataset] = method, [wrapped(name, 12, 1) for name in classes], confusion(fits, len(classes))
    which = "the method with the best mean" if view.analysis.tested else "the first method"
    caption = f"Where {which} puts each true class, in per cent of the class, over all test predictions."
    crowded = any(len(classes) > 12 for _, classes, _ in shown.values())
    margin = max((text_size(classes)[0] for _, classes, _ in shown.values()), default=0)
    sizes = (
        {"height": 2.9 + margin, "narrowest": 3.2}
        if crowded
        else {"height": 1.7 + margin, "narrowest": 1.3 + margin}
    )
    for page in pages("confusion", list(shown), legend=None, **sizes):
        for dataset, axes in page.panels.items():
            method, classes, shares = shown[dataset]
            edges = np.arange(len(classes) + 1) - 0.5
            named = classes if len(classes) <= _MOST_NAMED_CLASSES else []
            axes.pcolormesh(edges, edges, shares, cmap="Blues", vmin=0, vmax=1.1, rasterized=not named)
            axes.set_title(f"{wrapped(dataset, 22, 1)}\n{wrapped(method, 22, 1)}{view.mark(method, dataset)}")
            axes.set_xticks(range(len(named)), named, rotation=90 * (max(map(len, classes)) > 1), fontsize=6)
            axes.set_yticks(range(len(named)), named, fontsize=6)
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
            axes.invert_yaxis()
            for (y, x), share in np.ndenumerate(shares):
                if len(classes) <= _MOST_NUMBERED_CLASSES and share > 0:
                    text, colour = (
                        "<1" if share < 0.005 else f"{100 * share:.0f}",
                        "w" if share > 0.6 else "k",
                    )
                    axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=6, in_layout=False)
        label_edges(page, "predicted", "true")
        yield Drawn(page.what, page.figure, caption, finished_only=True, by_method=False)


def forecasts(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = view.experiment
    if experiment.design["task"] != "regression":
        return
    for dataset in filter(experiment.series, experiment.datasets):
        joined = {
            method: joined_forecasts(list(map(_own_forecast, experiment.fits(dataset, method))))
            for method in view.methods
        }
        found = {method: forecast for method, forecast in joined.items() if forecast}
        target = experiment.design["datasets"][dataset].get("target") or "target"
        last = slice(-_MOST_FORECAST_ROWS, None)
        observed: dict[str, Any] = {"color": "0.8", "linewidth": 2.2}
        legend = {"observed": observed, "forecast": {"color": "0.2", "linewidth": 0.7}}
        for page in pages("forecast", list(found), height=1.3, narrowest=2.2, legend=legend):
            for method, axes in page.panels.items():
                rows, truth = found[method].rows[last], found[method].truth[last]
                axes.plot(rows, truth, **observed)
                median = pd.DataFrame(found[method].predictions[:, last]).median()
                axes.plot(rows, median, color=colours[method], linewidth=0.7)
                axes.set_title(axes.get_title() + view.mark(method, dataset))
                # One scale for all, which a wild forecast cannot flatten.
                reach = 0.15 * (np.ptp(truth) or 1)
                axes.set_ylim(truth.min() - reach, truth.max() + reach)
                axes.locator_params(nbins=4)
            label_edges(page, "row", target)
            caption = (
                f"{dataset}: the series (grey) and each method's median forecast over seeds, on the last "
                f"{len(rows)} test rows."
            )
            yield Drawn(f"{page.what}-{slug(dataset)}", page.figure, caption, finished_only=True)


def _own_forecast(fit: Fit) -> Fit:
    """A failed fit keeps its rows, with a gap in place of the trivial predictor's forecast."""
    if not fit.failure or "test_truth" not in fit.arrays:
        return fit
    gap = np.full(len(fit.arrays["test_truth"]), np.nan)
    return replace(fit, arrays=fit.arrays | {"test_prediction": gap})


def sofpnn_growth(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = view.experiment
    methods = [name for name in view.methods if experiment.design["methods"][name].get("model") == "sofpnn"]
    for dataset in filter(experiment.series, experiment.datasets):
        runs = {
            method: details for method in methods if (details := _details(view.finished(dataset, method)))
        }
        if not runs:
            continue
        features = [wrapped(name) for name in experiment.design["datasets"][dataset]["features"]]
        draw_apexes(figure := new_figure(TWO_COLUMNS, 2.6), next(iter(runs.values()))[0], features)
        caption = (
            f"{dataset}: apexes by hard c-means against min-max, on the first finished fit's training set."
        )
        yield Drawn(f"apexes-{slug(dataset)}", figure, caption, by_method=False)
        selected_on = "test" if experiment.protocol == "select_on_test" else "validation"
        figure = new_figure(TWO_COLUMNS, 2.5 + 0.08 * len(runs))
        shown = {view.label(method, dataset): details for method, details in runs.items()}
        draw_generations(
            figure,
            shown,
            {view.label(method, dataset): colours[method] for method in runs},
            f"{selected_on} MSE",
        )
        caption = (
            f"{dataset}: errors of the best node so far, as the median over fits within their quartiles."
        )
        yield Drawn(f"generations-{slug(dataset)}", figure, caption, finished_only=True)


def _details(fits: list[Fit]) -> list[dict[str, np.ndarray]]:
    return [
        {
            name.removeprefix("detail_"): array
            for name, array in fit.arrays.items()
            if name.startswith("detail_")
        }
        for fit in fits
        if "detail_selection_error" in fit.arrays
    ]


def signatures(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = view.experiment
    if experiment.protocol != "svc2004":
        return
    for dataset in experiment.datasets:
        labels = {method: view.label(method, dataset) for method in view.methods}
        shades = {label: colours[method] for method, label in labels.items()}
        height = max(2.8, (text_size(shades)[1] + 0.03) * len(shades) + 0.3)
        fits = {label: view.finished(dataset, method) for method, label in labels.items()}
        if any(fits.values()):
            draw_det(figure := new_figure(TWO_COLUMNS, height), fits, shades)
            caption = (
                f"{dataset}: errors as one threshold for all writers moves. Nearer the origin is better."
            )
            yield Drawn(f"det-{slug(dataset)}", figure, caption, finished_only=True)
        scores = experiment.rows(dataset, "eer_skilled")
        if len(scores := scores.assign(method=scores["method"].map(labels)).dropna(subset="method")):
            draw_eer_by_writer(figure := new_figure(TWO_COLUMNS, height), scores, shades)
            caption = f"{dataset}: each writer's EER on skilled forgeries, with the hardest writers last."
            yield Drawn(f"writers-{slug(dataset)}", figure, caption, finished_only=True)
        if examples := experiment.design["datasets"][dataset].get("examples"):
            draw_signature_pair(figure := new_figure(TWO_COLUMNS, 2.2), examples)
            yield Drawn(
                f"signatures-{slug(dataset)}",
                figure,
                f"{dataset}: a genuine signature and a forgery.",
                by_method=False,
            )
