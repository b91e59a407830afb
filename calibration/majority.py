"""`python -m calibration.majority` measures the test against the commonest class.

It counts how often the verdict lets a method pass as better than always answering the commonest class.
"""

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calibration.outcome import ALPHA
from calibration.rows import FEATURES, Learner, linear, neighbour, sample_of, stored
from granubench.core.dataset import Dataset
from granubench.core.fits import Fit
from granubench.protocols.contract import protocol_of
from granubench.stats.sampling.rows import Splits
from granubench.tasks.classification.report import against_majority

STUDIES, SEEDS = 1000, 3
CV, HOLDOUT = {"kind": "cv", "folds": 5}, {"kind": "holdout"}
# The share of rows that `alarm` calls positive.
ALARMS = 0.06


def alarm(X: np.ndarray, targets: np.ndarray, new: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A fixed rule. If half of its alarms are true, it is exactly as accurate as never raising one."""
    return np.eye(2)[(new[:, 0] > 1 - ALARMS).astype(int)]


@dataclass(frozen=True)
class Setting:
    """`useless` and `useful` are the chance of the positive class on most rows, and on the top ones."""

    rows: int
    metric: str
    learner: Learner
    useless: tuple[float, float]
    useful: tuple[float, float]
    top: float = 0.5
    protocol: Any = None
    groups: int | None = None

    def passes(self, chances: tuple[float, float], random: np.random.Generator) -> bool:
        group = np.arange(self.rows) % (self.groups or self.rows)
        X = random.random((self.rows, FEATURES))
        X = X[group] if self.groups else X  # A group's rows share their inputs and their class.
        y = (random.random(self.rows)[group] < np.where(X[:, 0] > 1 - self.top, *chances[::-1])).astype(int)
        notes = {"group": group} if self.groups else {}
        dataset = Dataset("classification", X, y, list("abcd"), "y", ["no", "yes"], {}, notes)
        protocol, name = protocol_of(self.protocol or CV), str(random.integers(2**62))
        splits = [split for seed in range(SEEDS) for split in protocol.splits(dataset, name, 0, seed)]
        fits: list[Fit] = []
        for split in splits:
            outputs = self.learner(X[split.train], np.eye(2)[y[split.train]], X[split.test], random)
            fit = stored(dataset, split, outputs)
            fits.append(replace(fit, arrays=fit.arrays | {"train_truth": y[split.train]}))
        sample = sample_of(Splits, self.metric, splits, {"method": fits}, groups=self.groups)
        found = against_majority(sample, ["method"], 2, ALPHA)
        return found is not None and found.methods["method"] == "better"

    def rate(self, chances: tuple[float, float], studies: int) -> float:
        return float(
            np.mean([self.passes(chances, np.random.default_rng(study)) for study in range(studies)])
        )


_RULE = "accuracy", alarm, (0.06, 0.5), (0.04, 0.9), ALARMS
_EVEN, _RARE = ((0.5, 0.5), (0.25, 0.75)), ((0.1, 0.1), (0.02, 0.8), 0.1)
SETTINGS = {
    "470 rows, 8.6% positive, a rule that is right in half of its alarms": Setting(470, *_RULE),
    "The same on 3,000 rows": Setting(3000, *_RULE),
    "The same on 470 rows, under `holdout`": Setting(470, *_RULE, HOLDOUT),
    "300 rows of noise, even classes, linear": Setting(300, "accuracy", linear, *_EVEN),
    "60 rows of noise, even classes, linear": Setting(60, "accuracy", linear, *_EVEN),
    "60 groups of 5 rows of noise, even classes, linear": Setting(300, "accuracy", linear, *_EVEN, groups=60),
    "300 rows of noise, 10% positive, neighbour, `balanced_accuracy`": Setting(
        300, "balanced_accuracy", neighbour, *_RARE
    ),
    "300 rows of noise, 10% positive, linear, `roc_auc`": Setting(300, "roc_auc", linear, *_RARE),
}


def main() -> int:
    print("| setting | a useless method passes (%) | a useful one passes (%) |\n|---|--:|--:|")
    worst = 0.0
    for name, setting in SETTINGS.items():
        false, power = setting.rate(setting.useless, STUDIES), setting.rate(setting.useful, STUDIES // 5)
        print(f"| {name} | {100 * false:.1f} | {100 * power:.0f} |", flush=True)
        worst = max(worst, false)
    return worst > ALPHA


if __name__ == "__main__":
    sys.exit(main())
