"""`granubench fit`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from granubench.cli.study import Study, design_of
from granubench.core.errors import UserError

if TYPE_CHECKING:
    from granubench.deploy.model import Model


def fit(
    study: Study,
    dataset: Annotated[str, typer.Option(help="One of the study's datasets.")],
    method: Annotated[str | None, typer.Option(help="The method to fit. [default: the best]")] = None,
    experiment: Annotated[
        str | None,
        typer.Option(help="Where to find the method. [default: the first leak-free one with the dataset]"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The model to write. [default: in the results' models/]"),
    ] = None,
    sensitivity: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Choose a threshold that finds this share of the positive class."),
    ] = None,
    threshold: Annotated[
        str | None,
        typer.Option(
            metavar="METRIC|P",
            help="The threshold that is best by a metric, such as mcc; or a probability, such as 0.2.",
        ),
    ] = None,
    far: Annotated[
        float | None,
        typer.Option(
            metavar="RATE", help="For signatures, the share of forgeries to accept. [default: equal errors]"
        ),
    ] = None,
    ceiling: Annotated[
        float | None,
        typer.Option(
            metavar="VALUE", help="The most that the target can be, or inf. [default: as its rows show]"
        ),
    ] = None,
) -> None:
    """Refit a method on all rows, and save it with a page that shows what it learned."""
    from granubench.deploy import model_file, refit
    from granubench.deploy.contract import Options
    from granubench.deploy.model import Model
    from granubench.results.owner import require_owner
    from granubench.study.study_file import locate

    design = design_of(study)
    if out is None:
        require_owner(design.layout, locate(study))
    options, kind = (
        Options(threshold, sensitivity, far, ceiling),
        refit.model_class(design, dataset, method, experiment),
    )
    kind.check(options)
    if out and not model_file.is_model(out):
        for path in (out, _page_of(out)) if issubclass(kind, Model) else (out,):
            if os.path.lexists(path):
                raise UserError(f"{path} exists, and is not from an earlier fit. Give --out another name.")
    model = refit.refit(design, dataset, method, experiment, options)
    out = out or refit.default_path(model.about)
    if isinstance(model, Model):
        _save_with_page(model, out, is_best=method is None, has_threshold=options.set_a_threshold)
    else:
        model_file.save(model, out, private=model_file.needs_pickle(model.predictor.estimator))
        print(*model.summary(), f"Verifier: {out}", sep="\n")


def _save_with_page(model: "Model", out: Path, is_best: bool, has_threshold: bool) -> None:
    """Save a model for tables, write its page, and print the gist."""
    from granubench.core.files import write_text
    from granubench.deploy.model_file import needs_pickle, save
    from granubench.deploy.page import model_page, privacy_warning

    about, score, page = model.about, model.about.held_out, _page_of(out)
    warning = privacy_warning(model)
    save(model, out, private=bool(warning))
    write_text(page, model_page(model, out.name))
    print(f"Fitted {about.method} on all {about.rows} rows of {about.dataset}.")
    where = "in the study, with no threshold" if has_threshold else "in the study"
    print(f"Held-out {score.metric} {where}: {score.text}" if score else "It has no held-out score.")
    if score and score.uncorrected not in (None, score.text):
        print(f"That allows for the luck of being the best method. Its own mean was {score.uncorrected}.")
    if is_best and about.is_trivial:
        print("No method did better in the study than this one, which gives every row the same answer.")
    print(*model.summary(), sep="\n")
    print(f"Model: {out}\nPage:  {page}")
    if warning:
        print(warning, "Only you can read it.")
    if needs_pickle(model.predictor.estimator):
        print("This estimator is not ours, so it is stored as a pickle: predict needs --trust.")


def _page_of(model: Path) -> Path:
    return model.parent / f"{model.name.removesuffix('.model')}.html"
