"""Copy the bundled studies' own tables and figures into docs/findings.md.

A block named `papers/claims` gets `results/papers/tables/claims.md`, and `papers/claims/rows` gets it without
its caption. `papers/outputs/NAME` gets that named output, and `papers/verdicts/NAME` the first verdict of
that experiment. An image `figures/wide-auto-ranks.png` gets `results/wide/figures/auto-ranks.png`.
"""

import re
import shutil
from pathlib import Path

from granubench import Results
from granubench.markup.text import markdown
from tools.blocks import replace_block

PAGE, RESULTS = Path("docs/findings.md"), Path("results")


def how_it_was_run() -> str:
    lines = ["| study | fits | CPU time in fits | failed | commit | machine |", "|---|--:|--:|--:|---|---|"]
    for name in ("papers", "wide", "suite"):
        results = Results(RESULTS / name)
        about = results.provenance
        # Experiments share fits, and each counts once.
        by_files = {
            tuple(files): (experiment, dataset, method)
            for experiment, design in about["experiments"].items()
            for dataset, methods in design["fits"].items()
            for method, files in methods.items()
        }
        seconds = [
            fit.info.get("cpu_seconds", 0) for place in by_files.values() for fit in results.fits(*place)
        ]
        counts = f"{len(seconds):,} | {sum(seconds) / 60:.0f} min | {len(results.failures)}"
        lines.append(f"| `{name}` | {counts} | `{str(about['commit'])[:12]}` | {about['machine']} |")
    return "\n".join(lines)


def block(study: str, name: str) -> str:
    def read(folder: str, file: str) -> str:
        return (RESULTS / study / folder / f"{file}.md").read_text("utf-8")

    match name.split("/"):
        case ["verdicts", experiment]:
            return read("tables", "verdicts").split(f"### {markdown(experiment)}\n\n- ")[1].splitlines()[0]
        case ["outputs", output]:
            return read("outputs", output)
        case [table, "rows"]:
            return read("tables", table).split("\n\n")[0]
    return read("tables", name)


def main() -> None:
    text = PAGE.read_text(encoding="utf-8")
    replace_block(PAGE, "runs", how_it_was_run())
    for study, table in re.findall(r"<!-- begin (\w+)/(\S+) -->", text):
        replace_block(PAGE, f"{study}/{table}", block(study, table))
    (PAGE.parent / "figures").mkdir(exist_ok=True)
    for study, figure in re.findall(r"\]\(figures/(\w+)-(\S+\.png)\)", text):
        shutil.copyfile(RESULTS / study / "figures" / figure, PAGE.parent / "figures" / f"{study}-{figure}")


if __name__ == "__main__":
    main()
