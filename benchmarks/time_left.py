"""How right a run's time left was: `granubench run papers 2>&1 | python -m benchmarks.time_left`.

It passes the run's lines on, and notes when each arrives. So it costs nothing but the run.
"""

import re
import sys
import time
from collections.abc import Iterable
from typing import NamedTuple

_LINE = re.compile(r"[\d,]+ of ([\d,]+) fits( done)?(?:; about ([\d.]+) (s|min|h) left)?")
_SECONDS = {"s": 1, "min": 60, "h": 3600}
TARGET = 1.5


class Shown(NamedTuple):
    """One line of progress. `at` and `left` are seconds, and `left` is 0 if it gave none."""

    at: float
    fits: int
    left: float


def follow(lines: Iterable[str]) -> list[Shown]:
    started_at, shown = time.monotonic(), []
    for line in lines:
        print(line, end="", flush=True)
        if match := _LINE.match(line):
            left = float(match[3]) * _SECONDS[match[4]] if match[3] else 0
            shown.append(Shown(time.monotonic() - started_at, int(match[1].replace(",", "")), left))
    return shown


def report(shown: list[Shown]) -> None:
    """The last line is the one that ends the run."""
    end = shown[-1].at
    timed = [(line, line.left / (end - line.at)) for line in shown[:-1] if line.left]
    print("\n| share of the run | time left, as shown | as it was | ratio |\n|--:|--:|--:|--:|")
    for line, ratio in timed:
        print(f"| {line.at / end:.0%} | {line.left:,.0f} s | {end - line.at:,.0f} s | {ratio:.2f} |")
    totals = " and ".join(f"{total:,}" for total in sorted({line.fits for line in shown}))
    print(f"\nThe run took {end:,.0f} s. Its total of fits was shown as {totals}.")
    if later := [(line, ratio) for line, ratio in timed if line.at >= end / 5]:
        line, ratio = later[0]
        print(
            f"After {line.at / end:.0%} of it, the time left was off by a factor of "
            f"{max(ratio, 1 / ratio):.2f}. The target is at most {TARGET}."
        )


if __name__ == "__main__":
    if not (lines := follow(sys.stdin)):
        sys.exit("The run showed no progress.")
    report(lines)
