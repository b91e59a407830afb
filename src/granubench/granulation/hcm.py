"""Apexes of one variable's membership functions (Park, Oh and Ahn 2005, §3.1 and Fig. 4)."""

import numpy as np

from granubench.core.compiled import kernel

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


@kernel
def _centres(values: np.ndarray, counts: np.ndarray, k: int) -> np.ndarray:
    """The hard c-means optimum for sorted, distinct values. It is exact, so it needs no seed.

    In one dimension a cluster is a run of values, and the least squared error is the greatest sum of
    (run's total)² / (run's size). The best start of the last run never falls as its end rises, so
    halving the range of ends finds every start in n log n steps.
    """
    n = len(values)
    middle = values[n // 2]
    size, total = np.zeros(n + 1), np.zeros(n + 1)
    gain = np.zeros((k, n + 1))
    for i in range(n):
        size[i + 1] = size[i] + counts[i]
        total[i + 1] = total[i] + counts[i] * (values[i] - middle)
        gain[0, i + 1] = total[i + 1] ** 2 / size[i + 1]
    start = np.zeros((k, n + 1), np.int64)
    for run in range(1, k):
        pending = [(n if run == k - 1 else run + 1, n, run, n - 1)]
        while pending:
            first_end, last_end, first_start, last_start = pending.pop()
            end = (first_end + last_end) // 2
            gain[run, end] = -1.0
            for i in range(first_start, min(last_start, end - 1) + 1):
                candidate = gain[run - 1, i] + (total[end] - total[i]) ** 2 / (size[end] - size[i])
                if candidate > gain[run, end]:
                    gain[run, end], start[run, end] = candidate, i
            if first_end < end:
                pending.append((first_end, end - 1, first_start, start[run, end]))
            if end < last_end:
                pending.append((end + 1, last_end, start[run, end], last_start))
    centres, end = np.empty(k), n
    for run in range(k - 1, -1, -1):
        i = start[run, end]
        centres[run], end = middle + (total[end] - total[i]) / (size[end] - size[i]), i
    return centres
