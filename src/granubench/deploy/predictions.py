"""Write a user's rows with predictions added."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from granubench.core.errors import UserError
from granubench.core.files import atomic, write_text
from granubench.core.hashing import sha256
from granubench.deploy.model import Annotated, Model
from granubench.markup.csv_rows import csv_rows


@dataclass
class Written:
    """Counts of rows: all, those outside the training range, those with no prediction, and `Model.tally`."""

    rows: int = 0
    outside: int = 0
    unpredicted: int = 0
    remarks: Counter[str] = field(default_factory=Counter)


def write_predictions(
    model: Model, table: Path, out: Path, sheet: str | None = None, level: float | None = None
) -> Written:
    _check(model, out, level)
    new = model.read(table, sheet)
    written = _write(model, Annotated(model.blocks(new, level), new.separator, new.decimal), out)
    written.unpredicted = int((~new.usable).sum())
    return written


def write_path(
    model: Model,
    steps: int,
    table: Path | None,
    out: Path,
    sheet: str | None = None,
    level: float | None = None,
) -> Written:
    """Write the next steps of a series."""
    _check(model, out, level)
    return _write(model, model.path(steps, table, sheet, level), out)


def _check(model: Model, out: Path, level: float | None) -> None:
    if out.suffix.lower() != ".csv":
        raise UserError(f"Predictions are written as CSV; name the output {out.with_suffix('.csv')}")
    if out.exists() and out.stat().st_size and not _is_as_written(out):
        raise UserError(
            f"{out} exists, and is not from an earlier prediction or has been changed since. "
            "Give --out another name, or delete it."
        )
    model.require_level(level)


def _write(model: Model, table: Annotated, out: Path) -> Written:
    written, (blocks, separator, decimal) = Written(), table
    with atomic(out) as scratch, scratch.open("wb") as stream:
        for index, (given, added) in enumerate(blocks):
            written.rows += len(added)
            written.outside += int(added.iloc[:, -2].sum())
            written.remarks += model.tally(added)
            if model.classes and pd.api.types.is_float_dtype(added.iloc[:, 0]):
                # Beside a row with no prediction, the class 1 has become 1.0.
                added = added.astype({added.columns[0]: "Int64"})
            stream.write(csv_rows(pd.concat([given, added], axis=1), separator, decimal, header=index == 0))
    write_text(_checksum_file(out), sha256(out))
    return written


def _is_as_written(out: Path) -> bool:
    stored = _checksum_file(out)
    return stored.is_file() and stored.read_bytes() == sha256(out).encode()


def _checksum_file(out: Path) -> Path:
    """Beside the predictions, since a CSV file has no room for one."""
    return out.with_name(f".{out.name}.sha256")
