"""Which figures an experiment gets, and their files."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import wrap

from matplotlib.text import Text

from granubench.files import slug
from granubench.report import fit_figures, rank_figures, score_figures
from granubench.report.panels import Drawn
from granubench.report.style import figure_style, image_files
from granubench.report.view import FAILED, View
from granubench.stats.analysis import Analysis

# Each draws nothing where it does not apply.
_KINDS = (
    score_figures.shortfalls,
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
    view = View(analysis)
    for kind in _KINDS:
        for drawn in kind(view, colours):
            figure, caveats = drawn.figure, _caveats(view, drawn)
            if caveats:
                # In the figure itself, which is pasted without its caption.
                lines = [part for line in caveats for part in wrap(line, int(15 * figure.get_figwidth()))]
                figure.suptitle("\n".join(lines), x=0.01, ha="left", color="#A33B00")
                figure.set_figheight(figure.get_figheight() + 0.07 + 0.13 * len(lines))
            name = f"{slug(view.experiment.name)}-{drawn.what}"
            caption = " ".join([drawn.caption, *caveats.values()])
            yield Image(name, caption, figure.get_figwidth(), image_files(figure))


def _caveats(view: View, drawn: Drawn) -> dict[str, str]:
    """What a reader of the figure must know: in a few words, and as the caption says it."""
    caveats = {}
    if caveat := view.experiment.caveat:
        caveats[caveat] = f"({caveat.capitalize()}.)"
    if view.abridged and drawn.by_method:
        caveats[view.selection] = f"Shown: {view.selection}."
    if view.mark_meaning and any(FAILED in text.get_text() for text in drawn.figure.findobj(Text)):
        caveats[f"{FAILED} {view.mark_meaning}"] = view.mark_key(finished_only=drawn.finished_only)
    return caveats
