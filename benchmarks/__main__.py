"""`python -m benchmarks PEERS_PYTHON [PART...]` measures those parts, or all, for docs/speed.md."""

import os
import sys
from datetime import date
from pathlib import Path

from granubench.jobs.__main__ import THREAD_VARIABLES

os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))

from benchmarks import (
    auto,
    baselines,
    compiling,
    granular,
    many_pairs,
    overhead,
    signatures,
    soak,
    sofpnn,
    submissions,
    tsk,
    workflow,
)
from benchmarks.released import RELEASED
from benchmarks.timing import Row
from granubench.jobs.environment import environment
from tools.blocks import replace_block

PAGE = Path("docs/speed.md")


def for_users(rows: list[Row]) -> list[Row]:
    """The rows as the page shows them: with no targets, and no times of our own earlier release."""
    shown = []
    for row in rows:
        if row.get("against") != RELEASED:
            shown.append(row | {"target": ""})
        elif "page_note" in row:
            shown.append({"work": row["work"], "ours_seconds": row["ours_seconds"], "note": row["page_note"]})
    return shown


def as_markdown(rows: list[Row]) -> str:
    def number(value: float | None, unit: str = "") -> str:
        return "" if value is None else (f"{value:,.0f}" if value >= 100 else f"{value:#.3g}") + unit

    table = [["work", "against", "ours", "theirs", "ratio", "target", "loss, ours / theirs", "note"]]
    for row in rows:
        times = (number(row.get(key), " s") for key in ("ours_seconds", "peer_seconds"))
        losses = " / ".join(
            number(row[key]) for key in ("ours_loss", "peer_loss") if row.get(key) is not None
        )
        cells = [
            row["work"],
            row.get("against"),
            *times,
            number(row.get("ratio"), "×"),
            row.get("target"),
            losses,
        ]
        table.append([cell or "" for cell in [*cells, row.get("note")]])
    filled = [column for column in zip(*table, strict=True) if any(column[1:])]
    header, *lines = ("| " + " | ".join(cells) + " |" for cells in zip(*filled, strict=True))
    return "\n".join([header, "|---" * len(filled) + "|", *lines])


def main(peers_python: str, *wanted: str) -> None:
    peers = Path(peers_python).absolute()
    parts = {
        "granular": lambda: granular.measure(peers),
        "auto": auto.measure,
        "sofpnn": sofpnn.measure,
        "tsk": lambda: tsk.measure(peers),
        "signatures": lambda: signatures.measure(peers),
        "five_lines": baselines.five_lines,
        "overhead": overhead.measure,
        "submissions": submissions.measure,
        "many_pairs": many_pairs.measure,
        "workflow": workflow.measure,
        "compile": compiling.measure,
    }
    on_request = {"soak": soak.measure}
    about = environment()
    versions = ", ".join(
        f"{name} {about['versions'][name]}" for name in ("python", "numpy", "numba", "scikit-learn")
    )
    where = f"at commit `{about['commit']}`: {about['machine']}, {os.cpu_count()} cores; {versions}"
    for name in wanted or parts:
        print(f"Measuring: {name}", file=sys.stderr, flush=True)
        start, rows = sum(os.times()[:4]), (parts | on_request)[name]()
        minutes = (sum(os.times()[:4]) - start) / 60
        print(f"{as_markdown(rows)}\n\nPart `{name}` took {minutes:.1f} CPU minutes.\n", flush=True)
        if (shown := for_users(rows)) and f"<!-- begin {name} -->" in PAGE.read_text(encoding="utf-8"):
            text = f"{as_markdown(shown)}\n\nPart `{name}`, measured on {date.today()} {where}."
            replace_block(PAGE, name, text)


main(*sys.argv[1:])
