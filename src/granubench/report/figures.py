"""Which figures an experiment gets, and their files."""

from collections.abc import Iterator
from dataclasses import dataclass

from granubench.files import slug
from granubench.report import fit_figures, rank_figures, score_figures
from granubench.report.style import figure_style, image_files
from granubench.stats.analysis import Analysis

# Each draws nothing where it does not apply.
_KINDS = (
    score_figures.intervals,
    rank_figures.critical_difference,
    rank_figures.matrix,
    score_figures.heat_map,
    fit_figures.signatures,
    fit_figures.curves,
    score_figures.cost,
    score_figures.overfitting,
    fit_figures.confusions,
    fit_figures.forecasts,
    fit_figures.sofpnn_growth,
)


@dataclass(frozen=True)
class Image:
    """`files` holds the bytes by extension, and `width` is in inches."""

    name: str
    caption: str
    width: float
    files: dict[str, bytes]


def images_of(analysis: Analysis, colours: dict[str, str]) -> list[Image]:
    with figure_style():
        return list(_images(analysis, colours)) if analysis.experiment.datasets else []


def _images(analysis: Analysis, colours: dict[str, str]) -> Iterator[Image]:
    experiment = analysis.experiment
    for kind in _KINDS:
        for drawn in kind(analysis, colours):
            figure, caption = drawn.figure, drawn.caption
            if experiment.caveat:
                # In the figure itself, which is pasted without its caption.
                figure.suptitle(experiment.caveat, x=0.01, ha="left", color="#A33B00")
                figure.set_figheight(figure.get_figheight() + 0.2)
                caption += f" ({experiment.caveat.capitalize()}.)"
            name = f"{slug(experiment.name)}-{drawn.what}"
            yield Image(name, caption, figure.get_figwidth(), image_files(figure))
