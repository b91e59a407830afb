"""`python -m calibration` rewrites results.csv, and the table in docs/findings.md that sums it up.

`python -m calibration WORD ...` only prints the scenarios that have all those words.
"""

import sys
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from calibration.outcome import Rates, Scenario, rates
from calibration.scenarios import KINDS
from tools.blocks import replace_block

STUDIES, MORE_STUDIES = 1000, 4000
RESULTS = Path(__file__).with_name("results.csv")
MOST_FALSE_POSITIVES, MOST_FALSE_EQUIVALENCE = 0.075, 0.05
# On tables, as shares of the oracle's power.
LEAST_POWER, LEAST_MEAN_POWER = 0.45, 0.70
_HEADER = (
    "| kind of study | scenarios | false positives | false equivalence | score covered | power, of the "
    "oracle's | textbook's false positives |\n|---|--:|--:|--:|--:|--:|--:|"
)


def measured(scenario: Scenario) -> Rates:
    """False positives within two standard errors of their limit, on either side, get more studies."""
    found = rates(scenario, STUDIES)
    error = (MOST_FALSE_POSITIVES * (1 - MOST_FALSE_POSITIVES) / STUDIES) ** 0.5
    return (
        rates(scenario, MORE_STUDIES)
        if abs(found.false_positive - MOST_FALSE_POSITIVES) < 2 * error
        else found
    )


def summary(results: pd.DataFrame) -> str:
    def percent(rate: float, digits: int = 1) -> str:
        return "–" if pd.isna(rate) else f"{100 * rate:.{digits}f}"

    lines = [_HEADER]
    for kind, own in results.groupby("kind", sort=False):
        share = own["power"] / own["oracle_power"]
        power = "–" if share.isna().any() else f"{percent(share.mean(), 0)} ({percent(share.min(), 0)})"
        worst = own["false_positive"].max(), own["false_equivalence"].max(), own["score_covered"].min()
        cells = kind, len(own), *map(percent, worst), power, percent(own["textbook_false_positive"].max())
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def misses(results: pd.DataFrame) -> list[str]:
    share = results["power"] / results["oracle_power"]
    on_tables = results["kind"].str.startswith("Tables")
    missed = (
        (results["false_positive"] > MOST_FALSE_POSITIVES)
        | (results["false_equivalence"] > MOST_FALSE_EQUIVALENCE)
        | (on_tables & (share < LEAST_POWER))
    )
    names = (results["protocol"] + ", " + results["setting"])[missed].tolist()
    return [*names, "the mean power on tables"] if share[on_tables].mean() < LEAST_MEAN_POWER else names


def main(words: list[str]) -> int:
    chosen = [
        (kind, one)
        for kind, scenarios in KINDS.items()
        for one in scenarios
        if all(word in f"{kind} {one.protocol} {one.setting}" for word in words)
    ]
    outcomes = Parallel(-1, return_as="generator")(delayed(measured)(one) for _, one in chosen)
    print(*Rates._fields)
    rows = []
    for (kind, one), found in zip(chosen, outcomes, strict=True):
        rows.append((kind, one.protocol, one.setting, one.gap, *found))
        print(*(f"{100 * rate:5.1f}" for rate in found), f" {one.protocol}, {one.setting}", flush=True)
    results = pd.DataFrame(rows, columns=["kind", "protocol", "setting", "gap", *Rates._fields])
    if not words:
        results.to_csv(RESULTS, index=False, float_format="%.3f")
        replace_block(Path(__file__).parents[1] / "docs" / "findings.md", "calibration", summary(results))
    if missed := misses(results):
        print("These miss a limit:", *missed, sep="\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
