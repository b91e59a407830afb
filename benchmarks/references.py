"""Our optimisers against stored runs of their reference code, by the rank-sum test.

`python -m benchmarks.references [OPTIMIZER...]` prints the table. With no names it rewrites the one in
docs/findings.md.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from benchmarks.lshade import SHARED
from granubench.stats.paired import holm
from granubench.tasks.functions.libraries import Function, function_of
from granubench.tasks.functions.minimizer import Minimizer
from tools.blocks import replace_block

RUNS, PAGE = SHARED / "oracles" / "optimizer_reference_runs.csv", Path("docs/findings.md")
PROBLEMS = ("shifted_sphere", "cec2022_f1", "cec2022_f4", "cec2022_f6", "cec2022_f9")
# The file's names that are not an optimiser of ours with its defaults.
VARIANTS = {"jaya_abs": {"optimizer": "jaya", "settings": {"signed": True}}}
# Runs that end in one local minimum tie, whatever their last digits.
ALPHA, DIGITS = 0.05, 6


def problem_of(name: str, dimension: int) -> Function:
    if name == "shifted_sphere":
        optimum = 40 * np.sin(np.arange(1, dimension + 1))
        return Function(lambda points: ((points - optimum) ** 2).sum(axis=1), (-100.0, 100.0), 0.0)
    suite, number = name.split("_f")
    return function_of(suite, int(number), dimension)


def our_errors(learner: dict[str, Any], reference: pd.DataFrame) -> np.ndarray:
    """One run for each of the reference's on one problem, with the same budget."""
    name, dimension, budget = reference[["problem", "dimension", "budget"]].iloc[0]
    function, seeds = problem_of(name, int(dimension)), 1000 * PROBLEMS.index(name) + reference["run"]
    minimizers = (Minimizer(int(budget), learner, seed) for seed in seeds)
    return function.error(
        [one.minimize(function.values, dimension, function.domain).loss for one in minimizers]
    )


def compared(learner: dict[str, Any], reference: pd.DataFrame) -> pd.DataFrame:
    """For each problem the medians, the two-sided p after Holm's correction over them, and the verdict."""
    rows = {}
    for problem, runs in reference.groupby("problem"):
        ours, theirs = (
            [float(f"{error:.{DIGITS}g}") for error in errors]
            for errors in (our_errors(learner, runs), runs["error"])
        )
        test = mannwhitneyu(ours, theirs)
        side = "worse" if test.statistic > len(ours) * len(theirs) / 2 else "better"
        # Where all runs tie, the test has no p.
        rows[problem] = np.median(ours), np.median(theirs), np.nan_to_num(test.pvalue, nan=1.0), side
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["ours", "theirs", "p", "verdict"])
    table["p"] = holm(table["p"].to_numpy())
    table["verdict"] = table["verdict"].where(table["p"] < ALPHA, "")
    return table


def _line(name: str, table: pd.DataFrame) -> str:
    def number(error: float) -> str:
        return f"{error:,.0f}" if error >= 100 else f"{error:.2g}"

    cells = [
        f"{number(row['ours'])} / {number(row['theirs'])} {row['verdict']}".strip()
        for _, row in table.loc[list(PROBLEMS)].iterrows()
    ]
    return f"| `{name}` | {' | '.join(cells)} | {table['p'].min():.3f} |"


def main(*names: str) -> None:
    references = pd.read_csv(RUNS)
    lines = [f"| optimiser | {' | '.join(PROBLEMS)} | least Holm p |", "|---|" + "--:|" * (len(PROBLEMS) + 1)]
    print(*lines, sep="\n")
    for name in names or references["optimizer"].unique():
        learner = VARIANTS.get(name, {"optimizer": name})
        lines.append(_line(name, compared(learner, references[references["optimizer"] == name])))
        print(lines[-1], flush=True)
    if not names:
        replace_block(PAGE, "references", "\n".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
