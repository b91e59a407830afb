"""How a metric's scores are compared and shown."""

from dataclasses import dataclass

import numpy as np

from granubench.metrics.contract import METRICS


@dataclass(frozen=True)
class Measure:
    """A metric, and how it is compared and shown.

    `relative`: only ratios carry over between datasets. `percent`: stored in 0..1, shown in 0..100.
    """

    name: str
    label: str
    higher_is_better: bool
    relative: bool = False
    percent: bool = False

    @classmethod
    def named(cls, name: str) -> "Measure":
        held_out = name.removeprefix("train_")
        metric = METRICS[held_out]
        label = metric.label if name == held_out else f"training {metric.label}"
        return cls.declared(name, label, metric.higher_is_better, metric.scale)

    @classmethod
    def declared(cls, name: str, label: str, higher_is_better: bool, scale: str) -> "Measure":
        return cls(name, label, higher_is_better, scale == "error", scale == "rate")

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1

    @property
    def factor(self) -> int:
        return 100 if self.percent else 1

    @property
    def heading(self) -> str:
        return self.label + (" (%)" if self.percent else "")

    def number(self, value: float) -> str:
        if not np.isfinite(value):
            return "–"
        if self.percent:
            return f"{100 * value:.2f}"
        return f"{value:.0f}" if 1e3 <= abs(value) < 1e6 else f"{value:#.4g}"

    def text(self, value: float) -> str:
        return self.number(value) + ("%" if self.percent else "")
