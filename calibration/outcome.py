"""What one simulated study found, and the rates over many."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from granubench.stats.comparisons import DatasetTests, Row, decide
from granubench.stats.experiment import DEFAULT_ROPE
from granubench.stats.measure import Measure
from granubench.stats.sample import Sample

ALPHA = 0.05
# Every study has these methods. `twin` is as good as `base`, on other inputs or with other luck. `near` is
# `base` made worse by twice the ROPE. `far` is `twin` made worse by the scenario's stated gap.
METHODS = ("base", "twin", "near", "far")


class Outcome(NamedTuple):
    """Each rival against `base`, as a family of its own; and `base`'s mean with half its interval."""

    tests: dict[str, Row]
    mean: float = np.nan
    half_width: float = np.nan


@dataclass(frozen=True)
class Scenario:
    protocol: str
    setting: str
    gap: str
    simulate: Callable[[np.random.Generator], Outcome]


class Rates(NamedTuple):
    false_positive: float
    false_equivalence: float
    difference_covered: float
    score_covered: float
    power: float


def outcome_of(sample: Sample, metric: str) -> Outcome:
    tests = DatasetTests(sample, Measure.named(metric), ALPHA, DEFAULT_ROPE)
    found = {rival: decide([tests.versus_method("base", rival)], ALPHA)[0] for rival in METHODS[1:]}
    estimate = sample.estimate("base")
    return Outcome(found, estimate.mean, estimate.half_width(ALPHA))


def rates(scenario: Scenario, studies: int, seed: int = 0) -> Rates:
    """A true value is the mean over the studies, which estimates it far better than any one of them."""
    outcomes = [scenario.simulate(np.random.default_rng([seed, study])) for study in range(studies)]

    def column(rival: str, key: str) -> np.ndarray:
        return np.array([outcome.tests[rival][key] for outcome in outcomes])

    # The rank-sum test's difference is a median, and skewed runs would pull a mean of medians off it.
    centre = np.median if "effect" in outcomes[0].tests["far"] else np.mean
    gap = centre(column("far", "difference"))
    means, half_widths = np.array([outcome[1:] for outcome in outcomes]).T
    return Rates(
        np.isin(column("twin", "verdict"), ("a_better", "b_better")).mean(),
        column("near", "within_rope").mean(),
        ((column("far", "low") <= gap) & (gap <= column("far", "high"))).mean(),
        np.nan if np.isnan(half_widths).all() else (abs(means - means.mean()) <= half_widths).mean(),
        (column("far", "verdict") == "a_better").mean(),
    )
