"""The page beside a saved model: how well it did on held-out rows, and what it has learned."""

from granubench.core import own_code
from granubench.deploy.model import Model
from granubench.drawing.style import embedded, figure_style
from granubench.drawing.views import Names, Passage
from granubench.markup.page import render
from granubench.models.contract import FAMILIES
from granubench.training.encoding import BLANK


def model_page(model: Model, file_name: str) -> str:
    encoder = model.predictor.encoder
    passages: list[tuple[Passage, str | None]] = []
    if (family := FAMILIES.get(model.about["model"])) and family.page:
        names = Names(_input_names(model), model.target, model.classes)
        with figure_style():
            explained = own_code.resolve(family.page)(model.predictor.estimator, names)
            passages = [(passage, passage.figure and embedded(passage.figure)) for passage in explained]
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
    shown = {"about": model.about, "target": model.target, "ranges": ranges, "passages": passages}
    return render("granubench.deploy", "model.html", file_name=file_name, **shown)


def _input_names(model: Model) -> list[str]:
    encoder = model.predictor.encoder
    return [n if level is None else f"[{n}]" for n, level in zip(encoder.names, encoder.levels, strict=True)]
