"""The command line. Each command imports what it uses, so that `--help` is quick."""

import gc
import os
import shutil
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from granubench.core.errors import UserError, unknown

if TYPE_CHECKING:
    from granubench.study.records import Design

app = typer.Typer(
    help="Is this granular or fuzzy neural model, trained by this learner, really better?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Study = Annotated[str, typer.Argument(metavar="STUDY", help="A study file, or `papers` or `suite`.")]
_STARTERS = {
    path.parent.name: path.parent for path in sorted(Path(__file__).parent.glob("starter/*/study.yaml"))
}


def _design(study: str) -> "Design":
    from granubench.study.design import read_design
    from granubench.study.study_file import locate
    from granubench.upkeep.damage import discard_damaged_facts

    discard_damaged_facts(locate(study))
    return read_design(locate(study))


def _console() -> Any:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    study: Study,
    cores: Annotated[str | None, typer.Option(metavar="N", help="Cores to use. [default: all]")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="EXPERIMENT", help="Train only this.")] = None,
    profile: Annotated[str | None, typer.Option(help="`slurm`, or a Snakemake profile of your own.")] = None,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Train failed fits again.")] = False,
) -> None:
    """Run a study, or resume it. Other options pass to Snakemake."""
    from granubench.jobs.launch import launch

    launch(study, cores, only or [], profile, retry_failed, context.args)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    kind: Annotated[str, typer.Option("--for", help=f"One of: {', '.join(_STARTERS)}.")] = "study",
) -> None:
    """Write a working study to start from: a small one, or that of a paper on a new optimizer or model."""
    if kind not in _STARTERS:
        raise UserError(f"--for: {unknown('kind', kind, _STARTERS)}")
    files = sorted(path for path in _STARTERS[kind].iterdir() if path.is_file())
    if taken := [folder / path.name for path in files if (folder / path.name).exists()]:
        raise UserError(f"{taken[0]} exists already, so nothing was written.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copyfile(path, folder / path.name)
    print(
        f"Wrote {', '.join(path.name for path in files)} to {folder}. From there: granubench run study.yaml"
    )


@app.command()
def check(study: Study) -> None:
    """Show how the data were read, the methods, and a rough cost. Trains nothing of size."""
    from granubench.jobs.__main__ import economise

    economise()
    from granubench.jobs.preview import preview
    from granubench.study.plan import make_plan

    if not preview(make_plan(_design(study)), _console()):
        raise UserError("The study has problems; see above.")


@app.command()
def datasets() -> None:
    """List the catalogue."""
    from rich.table import Column, Table

    from granubench.datasets.catalogue import catalogue

    counts = (Column(name, justify="right") for name in ("rows", "features", "classes"))
    table = Table(Column("name", no_wrap=True), Column("task", no_wrap=True), *counts, "source", box=None)
    for name, entry in catalogue().items():
        task = "signatures" if entry.is_signatures else "series" if entry.is_series else entry.task
        sizes = (f"{count:,}" if count else "" for count in (entry.rows, entry.features, entry.classes))
        table.add_row(name, task, *sizes, "download" if entry.files else "built in")
    _console().print(table)


@app.command()
def fetch(
    study: Study,
    to: Annotated[Path, typer.Option(metavar="DIR", help="It can serve as a mirror.")] = Path("data"),
) -> None:
    """Download a study's data ahead of time, for compute nodes with no network."""
    from granubench.datasets import download

    failures = []
    names = dict.fromkeys(source.name for source in _design(study).datasets.values() if source.download)
    for name in names:
        try:
            download.fetch(name, to)
        except UserError as error:
            failures.append(str(error))
    print(f"{len(names) - len(failures)} of the study's {len(names)} downloads are in {to}.")
    if failures:
        raise UserError("\n\n".join(failures))


@app.command()
def figures(
    folder: Annotated[Path, typer.Argument(metavar="RESULTS", help="Such as results/default.")],
) -> None:
    """Redraw a results folder's tables, figures and report, with no data and no training."""
    from granubench.report.build import build_report
    from granubench.results import Results
    from granubench.store.lock import holding_results

    with holding_results(Results(folder).folder):
        build_report(folder, os.cpu_count() or 1)
    print(f"Wrote {folder / 'report.html'}")


@app.command()
def compare(
    table: Annotated[Path, typer.Argument(help="A row a dataset and a column a method, or a scores.csv.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")],
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="The scores are errors.")
    ] = False,
    higher_is_better: Annotated[
        bool, typer.Option("--higher-is-better", help="For a metric whose direction is not known.")
    ] = False,
    metric: Annotated[str | None, typer.Option(help="Which metric the scores are.")] = None,
    control: Annotated[str | None, typer.Option(help="Test against this method, not all pairs.")] = None,
    rope: Annotated[float | None, typer.Option(min=0, help="The practically equivalent difference.")] = None,
) -> None:
    """Statistics, figures and a report for scores made elsewhere."""
    from granubench.compare.command import compare_table

    compare_table(
        table,
        out,
        lower_is_better=lower_is_better,
        higher_is_better=higher_is_better,
        metric=metric,
        control=control,
        rope=rope,
    )


@app.command()
def fit(
    study: Study,
    dataset: Annotated[str, typer.Option(help="One of the study's datasets.")],
    method: Annotated[str | None, typer.Option(help="[default: the best leak-free one]")] = None,
    experiment: Annotated[
        str | None, typer.Option(help="[default: the first leak-free one that fits]")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="[default: in the results' models/]")
    ] = None,
) -> None:
    """Refit a method on all rows, and save it with a page that shows what it learned."""
    from granubench.core.files import write_text
    from granubench.deploy import model_file, refit
    from granubench.deploy.page import model_page
    from granubench.study.study_file import locate
    from granubench.upkeep.owner import require_owner

    design = _design(study)
    if out is None:
        require_owner(design.layout, locate(study))
    model = refit.refit(design, dataset, method, experiment)
    is_named, out = out is not None, out or refit.default_path(model)
    page = out.with_name(f"{out.name.removesuffix('.model')}.html")
    taken = [path for path in (out, page) if path.exists()]
    if is_named and taken and not model_file.is_model(out):
        raise UserError(f"{taken[0]} exists, and is not from an earlier fit. Give --out another name.")
    model_file.save(model, out)
    write_text(page, model_page(model, out.name))
    score = model.about["held_out"]
    print(f"Fitted {model.about['method']} on all {model.about['rows']} rows of {dataset}.")
    print(
        f"Held-out {score['metric']} in the study: {score['text']}" if score else "It has no held-out score."
    )
    if score and "uncorrected" in score:
        print(f"That allows for the luck of being the best method. Its own mean was {score['uncorrected']}.")
    print(f"Model: {out}\nPage:  {page}")
    if model_file.needs_pickle(model.predictor.estimator):
        print("This estimator is not ours, so it is stored as a pickle: predict needs --trust.")


@app.command()
def predict(
    model: Annotated[Path, typer.Argument(help="A file that `fit` wrote.")],
    table: Annotated[Path, typer.Argument(help="New rows, with the training file's column names.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Open a pickled estimator, which runs code.")
    ] = False,
) -> None:
    """Write a table's rows with predictions added."""
    from granubench.deploy.model_file import load
    from granubench.deploy.predictions import write_predictions

    if out.exists() and (out.samefile(table) or out.samefile(model)):
        raise UserError(f"{out} is an input. Give --out another name.")
    counts = write_predictions(load(model, trust), table, out, sheet)
    print(f"Wrote {counts['rows']:,} rows to {out}; {counts['outside']:,} are outside the training range.")
    if counts["unpredicted"]:
        print(f"{counts['unpredicted']:,} have no prediction, because the rows before them are missing.")


@app.command()
def prune(
    study: Study, dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only list them.")] = False
) -> None:
    """Delete fits that neither the study as it stands nor its last report uses."""
    from granubench.store.lock import holding_results
    from granubench.study.plan import make_plan
    from granubench.study.study_file import locate
    from granubench.upkeep.owner import require_owner
    from granubench.upkeep.prune import delete, superseded

    design = _design(study)
    folder = design.layout.results
    if not folder.is_dir():
        raise UserError(f"There is no {folder} in this folder.")
    with holding_results(folder):
        require_owner(design.layout, locate(study))
        paths = superseded(make_plan(design))
        fits = [path for path in paths if path.is_relative_to(folder / "fits")]
        megabytes = sum(path.stat().st_size for path in paths) / 1e6
        if dry_run:
            print(*fits, sep="\n")
        else:
            delete(paths)
    verb = "Would delete" if dry_run else "Deleted"
    print(f"{verb} {len(fits)} superseded fits and {len(paths) - len(fits)} work files ({megabytes:.1f} MB).")


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Note: {message}\n"
    try:
        status = app(standalone_mode=False)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
    except typer.Abort:
        sys.exit("Interrupted.")
    except Exception as error:
        # Typer has these from Click or, in later versions, from a private copy of it.
        if not hasattr(error, "format_message"):
            raise
        message = error.format_message()
        print(message if message.startswith("Usage") else f"Error: {message}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # Spares a last search of all the imports for garbage.
    sys.exit(status)
