"""Puts rows in time order, and looks back from each without crossing a gap."""

from dataclasses import dataclass

import numpy as np

from granubench.tables.table import Table

# Calendar months, clock changes and a logger's jitter stay within this share of a step. A lost row does not.
_STEP_TOLERANCE = 0.25


@dataclass(frozen=True)
class Timeline:
    """The rows that have a time, earliest first, and how many unbroken steps lie before each."""

    rows: int
    order: np.ndarray
    history: np.ndarray
    step: float | None

    @classmethod
    def in_file_order(cls, rows: int) -> "Timeline":
        return cls(rows, np.arange(rows), np.arange(rows), None)

    @classmethod
    def of(cls, times: np.ndarray, step: float | None = None) -> "Timeline":
        """Unless given, the step is the median interval."""
        order = np.argsort(times, kind="stable")[: np.isfinite(times).sum()]
        intervals = np.diff(times[order])
        if step is None:
            step = float(np.quantile(intervals, 0.5, method="lower")) if len(intervals) else 1.0
        position = np.arange(len(order))
        starts_a_run = np.r_[True, np.abs(intervals - step) > _STEP_TOLERANCE * step][: len(order)]
        return cls(len(times), order, position - np.maximum.accumulate(position * starts_a_run), step)

    def reaches(self, steps: int) -> np.ndarray:
        """Whether each row of the table has that many unbroken steps before it."""
        reached = np.zeros(self.rows, dtype=bool)
        reached[self.order] = self.history >= steps
        return reached

    def earlier(self, values: np.ndarray, steps: int) -> np.ndarray:
        """For each row of the table, the value that many steps before it, or NaN."""
        shifted = np.full(self.rows, np.nan)
        position = np.flatnonzero(self.history >= steps)
        shifted[self.order[position]] = values[self.order[position - steps]]
        return shifted

    def last_known(self, values: np.ndarray, horizon: int) -> np.ndarray:
        """For each row of the table, the latest value at least `horizon` rows before it, or NaN."""
        ordered = values[self.order]
        latest = ordered[np.maximum.accumulate(np.arange(len(ordered)) * ~np.isnan(ordered))]
        known = np.full(self.rows, np.nan)
        known[self.order[horizon:]] = latest[:-horizon]
        return known


def refuse_repeated_times(table: Table, name: str, times: np.ndarray) -> None:
    order = np.argsort(times, kind="stable")
    for position in np.flatnonzero(np.diff(times[order]) == 0)[:1]:
        problem = f"is also the time of line {table.lines[order[position]]}. Lags need one row for each time."
        raise table.error_at(order[position + 1], name, problem)
