"""The commands that start, check, run and tidy a study, and report on scores."""

import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from granubench.core.errors import UserError, unknown
from granubench.core.files import atomic

if TYPE_CHECKING:
    from granubench.study.records import Design

_MOST_CAUSES = 3
Study = Annotated[str, typer.Argument(metavar="STUDY", help="A study file, or `papers`, `suite` or `wide`.")]
_STARTERS = {
    path.parent.name: path.parent for path in sorted(Path(__file__).parents[1].glob("starter/*/study.yaml"))
}


def design_of(study: str) -> "Design":
    from granubench.results.damage import discard_damaged_summaries
    from granubench.study.design import read_design
    from granubench.study.study_file import locate

    discard_damaged_summaries(locate(study))
    return read_design(locate(study))


def _console() -> Any:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def run(
    context: typer.Context,
    study: Study,
    cores: Annotated[str | None, typer.Option(metavar="N", help="Cores to use. [default: all]")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="EXPERIMENT", help="Train only this experiment.")
    ] = None,
    profile: Annotated[str | None, typer.Option(help="`slurm`, or a Snakemake profile of your own.")] = None,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Train failed fits again.")] = False,
) -> None:
    """Run a study, or resume it. Other options pass to Snakemake."""
    from granubench.jobs.launch import launch

    launch(study, cores, only or [], profile, retry_failed, context.args)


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
        with atomic(folder / path.name) as scratch:
            shutil.copyfile(path, scratch)
    print(
        f"Wrote {', '.join(path.name for path in files)} to {folder}. From there: granubench run study.yaml"
    )


def check(study: Study) -> None:
    """Show how the data were read, the methods, and a rough cost. It trains only a few tiny trial fits."""
    from granubench.jobs.__main__ import limit_threads_and_gc

    limit_threads_and_gc()
    from granubench.cli.check import preview
    from granubench.study.plan import make_plan

    if not preview(make_plan(design_of(study)), _console()):
        raise UserError("The study has problems; see above.")


def datasets(
    collection: Annotated[str | None, typer.Argument(help="List this collection's members.")] = None,
) -> None:
    """List the catalogue and the collections."""
    from rich.table import Column, Table

    from granubench.datasets.catalogue import catalogue, entries
    from granubench.datasets.collection import Selection, collections

    if collection is not None and collection not in collections():
        raise UserError(unknown("collection", collection, collections()))
    counts = (Column(name, justify="right") for name in ("rows", "features", "classes"))
    table = Table(Column("name", no_wrap=True), Column("task", no_wrap=True), *counts, "source", box=None)
    for name in Selection(collection=collection).names if collection else catalogue():
        entry = entries()[name]
        task = entry.kind or ("series" if entry.is_series else entry.task)
        sizes = (f"{count:,}" if count else "" for count in (entry.rows, entry.features, entry.classes))
        table.add_row(name, task, *sizes, "download" if entry.files else "built in")
    if collection:  # Their names are long, and they have one task and one source.
        table.columns = [table.columns[0], *table.columns[2:-1]]
    _console().print(table)
    for name, one in ({} if collection else collections()).items():
        print(f"\nThe collection {name}: {one.title}\n`granubench datasets {name}` lists its members.")


def fetch(
    study: Study,
    to: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder to write, which can be a mirror.")
    ] = Path("data"),
) -> None:
    """Download a study's data ahead of time, for compute nodes with no network."""
    from granubench.datasets import download

    failures = []
    names = dict.fromkeys(source.name for source in design_of(study).datasets.values() if source.download)
    for name in names:
        try:
            download.fetch(name, to)
        except UserError as error:
            failures.append(str(error))
    if not names:
        print("The study needs no download.")
        return
    print(f"{len(names) - len(failures)} of the study's {len(names)} downloads are in {to}.")
    if causes := list(dict.fromkeys(failures)):
        shown = causes[:_MOST_CAUSES]
        if len(causes) > _MOST_CAUSES:
            shown.append(f"And {len(causes) - _MOST_CAUSES} more like these.")
        raise UserError("\n\n".join(shown))


def figures(
    folder: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A results folder, such as results/default.")
    ],
) -> None:
    """Redraw a results folder's tables, figures and report, with no data and no training."""
    from granubench.report.build import build_report
    from granubench.results.lock import holding_results
    from granubench.results.reader import Results

    with holding_results(Results(folder).folder):
        build_report(folder, os.cpu_count() or 1)
    print(f"Wrote {folder / 'report.html'}")


def paper(
    folder: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A results folder, such as results/default.")
    ],
    style: Annotated[
        str | None, typer.Option(help="ieee, elsevier or plain. [default: as last time, or ieee]")
    ] = None,
) -> None:
    """Write a paper's experimental section in LaTeX. A file that you have edited is kept."""
    from granubench.report.paper.build import build_paper
    from granubench.results.lock import holding_results
    from granubench.results.reader import Results

    with holding_results(Results(folder).folder):
        notes = build_paper(Results(folder), style)
    compiling = "pdflatex main && bibtex main && pdflatex main && pdflatex main"
    print(f"Wrote {folder / 'paper'}. From there: {compiling}", *notes, sep="\n")


def compare(
    table: Annotated[Path, typer.Argument(help="A table of datasets by methods, or a scores.csv.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")],
    lower_is_better: Annotated[
        bool, typer.Option("--lower-is-better", help="The scores are errors.")
    ] = False,
    higher_is_better: Annotated[
        bool, typer.Option("--higher-is-better", help="For a metric whose direction is not known.")
    ] = False,
    metric: Annotated[str | None, typer.Option(help="The name of the scores' metric.")] = None,
    control: Annotated[str | None, typer.Option(help="Test against this method, not all pairs.")] = None,
    rope: Annotated[float | None, typer.Option(min=0, help="The largest gap that does not matter.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only these datasets or methods.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Leave out this row or column.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This is a dataset or a method, however it looks."),
    ] = None,
) -> None:
    """Statistics, figures and a report for scores made elsewhere."""
    from granubench.compare.command import compare_table
    from granubench.compare.selection import Selection

    compare_table(
        table,
        out,
        lower_is_better=lower_is_better,
        higher_is_better=higher_is_better,
        metric=metric,
        control=control,
        rope=rope,
        selection=Selection(only or (), skip or (), keep or ()),
    )


def prune(
    study: Study, dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only list them.")] = False
) -> None:
    """Delete fits that neither the study as it stands nor its last report uses."""
    from granubench.results.lock import holding_results
    from granubench.results.owner import require_owner
    from granubench.results.prune import delete, superseded
    from granubench.study.plan import make_plan
    from granubench.study.study_file import locate

    design = design_of(study)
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
