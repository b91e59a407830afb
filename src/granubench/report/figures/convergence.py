"""How each search went."""

from collections.abc import Iterator

from granubench.drawing.panels import Drawn, label_edges, mark_point, pages
from granubench.drawing.style import looks
from granubench.report.objectives import by_objective, file_suffix
from granubench.report.view import View
from granubench.stats.stored import convergence


def curves(view: View, colours: dict[str, str]) -> Iterator[Drawn]:
    experiment = view.experiment
    bands = {
        (dataset, method): band
        for dataset in experiment.datasets
        for method in view.methods
        if (band := convergence([fit for fit in experiment.searches(dataset, method) if not fit.failure]))
    }
    searching = {method for _, method in bands}
    groups = by_objective(filter(searching.__contains__, view.methods), experiment)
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
