"""`python -m calibration` rewrites the table in docs/statistics.md.

`python -m calibration WORD ...` only prints the rows that have all those words.
"""

import math
import sys
from pathlib import Path

from joblib import Parallel, delayed

from calibration.outcome import Rates, Scenario, rates
from calibration.scenarios import SCENARIOS
from tools.blocks import replace_block

STUDIES = 1000
MOST_FALSE_POSITIVES, MOST_FALSE_EQUIVALENCE = 0.075, 0.05
HEADER = (
    "| protocol | setting | false positives | false equivalence | gap covered | score covered | "
    "power | at a gap of |\n"
    "|---|---|--:|--:|--:|--:|--:|---|"
)


def row(scenario: Scenario, found: Rates) -> str:
    numbers = " | ".join("–" if math.isnan(rate) else f"{100 * rate:.1f}" for rate in found)
    return f"| {scenario.protocol} | {scenario.setting} | {numbers} | {scenario.gap} |"


def main(words: list[str]) -> int:
    chosen = [one for one in SCENARIOS if all(word in f"{one.protocol} {one.setting}" for word in words)]
    outcomes = Parallel(-1, return_as="generator")(delayed(rates)(one, STUDIES) for one in chosen)
    lines, missed = [HEADER], []
    print(HEADER)
    for scenario, found in zip(chosen, outcomes, strict=True):
        lines.append(row(scenario, found))
        print(lines[-1], flush=True)
        if found.false_positive > MOST_FALSE_POSITIVES or found.false_equivalence > MOST_FALSE_EQUIVALENCE:
            missed.append(lines[-1])
    if not words:
        replace_block(Path(__file__).parents[1] / "docs" / "statistics.md", "calibration", "\n".join(lines))
    if missed:
        print("These rows pass a limit:", *missed, sep="\n")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
