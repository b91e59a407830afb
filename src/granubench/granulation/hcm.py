"""Apexes of one variable's membership functions (Park, Oh and Ahn 2005, §3.1 and Fig. 4)."""

import numpy as np

from granubench.core.compiled import bare_kernel
from granubench.core.lanes import item

FUNCTION_COUNTS = (2, 3)
# Values closer than this share of their size differ by rounding alone.
RESOLUTION = 1e-12


def apex_table(variables: np.ndarray, method: str) -> np.ndarray:
    """Apexes for 2 and for 3 functions on each row of `variables`: shape (variables, 2, 3).

    NaN pads each set. A variable gets no more apexes than it has distinct values.
    """
    table = np.full((len(variables), len(FUNCTION_COUNTS), max(FUNCTION_COUNTS)), np.nan)
    for sets, variable in zip(table, variables, strict=True):
        values, counts = _distinct(variable)
        for apexes, asked in zip(sets, FUNCTION_COUNTS, strict=True):
            k = min(asked, len(values))
            apexes[:k] = (
                _centres(values, counts, k) if method == "hcm" else np.linspace(values[0], values[-1], k)
            )
    return table


def _distinct(variable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ordered = np.sort(variable)
    is_new = ordered[1:] - ordered[:-1] > RESOLUTION * max(-ordered[0], ordered[-1])
    edges = np.flatnonzero(np.concatenate(([True], is_new, [True])))
    return ordered[edges[:-1]], (edges[1:] - edges[:-1]).astype(np.float64)


def _centres(values: np.ndarray, counts: np.ndarray, k: int) -> np.ndarray:
    """The hard c-means optimum for sorted, distinct values. It is exact, so it needs no seed."""
    centres, shape = np.empty(k), (k, len(values) + 1)
    size, total = np.zeros(shape[1]), np.zeros(shape[1])
    _best_runs(values, counts, size, total, np.empty(shape), np.zeros(shape, np.int64), centres)
    return centres


@bare_kernel
def _best_runs(
    values: np.ndarray,
    counts: np.ndarray,
    size: np.ndarray,
    total: np.ndarray,
    gain: np.ndarray,
    start: np.ndarray,
    centres: np.ndarray,
) -> None:
    """`size` and `total` are room for running sums, and `start` for where each run starts, given its end.

    In one dimension a cluster is a run of values, and the least squared error is the greatest sum of
    (run's total)² / (run's size). The best start of the last run never falls as its end rises, so
    halving the gaps between ends finds every start in n log n steps.
    """
    n = len(values)
    middle = values[n // 2]
    for i in range(n):
        size[i + 1] = size[i] + counts[i]
        total[i + 1] = total[i] + counts[i] * (values[i] - middle)
        gain[0, i + 1] = total[i + 1] ** 2 / size[i + 1]
    widest = 1
    while 2 * widest <= n:
        widest *= 2
    for run in range(1, len(start)):
        # The last run has only one end.
        gap = n if run == len(start) - 1 else widest
        while gap:
            for end in range(gap, n + 1, 2 * gap):
                best, most = item(start, (run, end - gap)) if end > gap else run, -1.0
                last = item(start, (run, end + gap)) if end + gap <= n else n
                for i in range(best, last + 1 if last < end else end):
                    rise = item(total, (end,)) - item(total, (i,))
                    candidate = item(gain, (run - 1, i)) + rise * rise / (
                        item(size, (end,)) - item(size, (i,))
                    )
                    if candidate > most:
                        best, most = i, candidate
                start[run, end], gain[run, end] = best, most
            gap = 0 if run == len(start) - 1 else gap // 2
    end = n
    for run in range(len(start) - 1, -1, -1):
        i = start[run, end]
        centres[run], end = middle + (total[end] - total[i]) / (size[end] - size[i]), i
