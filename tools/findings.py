"""`python -m tools.findings [RESULTS]` copies the bundled studies' tables and figures into docs/findings.md.

RESULTS holds the folders `papers`, `wide` and `suite`, and is `results` by default. A block's name says what
it gets:

    runs                      each study's fits, time and failures
    papers/TABLE              tables/TABLE.md
    papers/outputs/NAME       that named output
    wide/places/METHOD        a row for each set of datasets on which the method has a place
    wide/undecided            what it would take to decide each open claim

A name that ends in `/rows` gets no caption, and one that ends in `/3` only the first three columns.
An image `figures/wide-auto-ranks.png` gets `wide/figures/auto-ranks.png`.
"""

import re
import shutil
import sys
from pathlib import Path

import pandas as pd

from granubench import Results
from granubench.markup.text import markdown
from granubench.report.text.claims import UNDECIDED
from granubench.stats.measure import Measure
from tools.blocks import with_block

PAGE = Path("docs/findings.md")


def how_it_was_run(folder: Path) -> str:
    lines = ["| study | fits | CPU time in fits | failed | commit | machine |", "|---|--:|--:|--:|---|---|"]
    for name in ("papers", "wide", "suite"):
        results = Results(folder / name)
        about = results.provenance
        # Experiments share fits, and each counts once. One may use only some of a file's seeds.
        timed = {
            (Path(files[0]).parent, fit.seed, fit.fold, fit.unit): fit.info.get("cpu_seconds", 0)
            for experiment, design in about["experiments"].items()
            for dataset, methods in design["fits"].items()
            for method, files in methods.items()
            for fit in results.fits(experiment, dataset, method)
        }
        seconds = list(timed.values())
        counts = f"{len(seconds):,} | {sum(seconds) / 60:.0f} min | {len(results.failures)}"
        lines.append(f"| `{name}` | {counts} | `{str(about['commit'])[:12]}` | {about['machine']} |")
    return "\n".join(lines)


def places(study: Path, method: str) -> str:
    lines = [
        "| experiment | datasets | place | 95% interval | score | rivals of | our other methods' places |",
        "|---|---|--:|--:|--:|---|---|",
    ]
    for experiment, design in Results(study).record.experiments.items():
        for collection, record in design.collections.items():
            for path in sorted(study.glob(f"tables/{experiment}-places_{collection}*.csv")):
                table = pd.read_csv(path, index_col="method")
                if method not in table.index:
                    continue
                row, others = table.loc[method], table["place"].drop(method)
                score = Measure.named(record.metric).number(row[f"{record.statistic}_score"])
                cells = (
                    f"`{experiment}`",
                    f"{row['datasets']} of `{path.stem.partition('-places_')[2]}`",
                    f"{row['place']} of {row['of']}",
                    "" if pd.isna(row["place_low"]) else f"{row['place_low']:.0f}–{row['place_high']:.0f}",
                    score,
                    str(row["rivals_of"]),
                    ", ".join(f"`{name}` {place}" for name, place in others.items()),
                )
                lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def undecided(study: Path) -> str:
    rows = pd.read_csv(study / "claims.csv")
    rows = rows[rows["verdict"] == UNDECIDED]
    is_open = rows["number"].isin(rows.query("kind == 'claim'")["number"])
    open_pairs = rows[is_open & (rows["kind"] == "comparison")]
    lines = [f"- Claim {row.number}: {markdown(row.evidence)}" for row in open_pairs.itertuples()]
    return "\n".join(lines) or "No claim is undecided."


def block(study: Path, name: str) -> str:
    match name.split("/"):
        case [*whole, "rows"]:
            return block(study, "/".join(whole)).split("\n\n")[0]
        case [*whole, count] if count.isdigit():
            rows = (line[2:-2].split(" | ") for line in block(study, "/".join([*whole, "rows"])).splitlines())
            return "\n".join(f"| {' | '.join(cells[: int(count)])} |" for cells in rows)
        case ["places", method]:
            return places(study, method)
        case ["undecided"]:
            return undecided(study)
        case ["outputs", output]:
            return (study / "outputs" / f"{output}.md").read_text("utf-8")
    return (study / "tables" / f"{name}.md").read_text("utf-8")


def fill(page: Path, folder: Path) -> None:
    """The page is written last, so a table or figure that is missing leaves it as it was."""
    text = with_block(page.read_text("utf-8"), "runs", how_it_was_run(folder))
    for study, name in re.findall(r"<!-- begin (\w+)/(\S+) -->", text):
        text = with_block(text, f"{study}/{name}", block(folder / study, name))
    figures = page.parent / "figures"
    figures.mkdir(exist_ok=True)
    for study, figure in re.findall(r"\]\(figures/(\w+)-(\S+\.png)\)", text):
        shutil.copyfile(folder / study / "figures" / figure, figures / f"{study}-{figure}")
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    fill(PAGE, Path(sys.argv[1] if sys.argv[1:] else "results"))
