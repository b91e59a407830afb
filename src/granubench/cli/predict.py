"""`granubench predict`."""

from pathlib import Path
from typing import Annotated

import typer

from granubench.core.errors import UserError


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
