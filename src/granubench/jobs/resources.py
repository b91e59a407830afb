"""Threads, memory and run time for each job, from the size of its data. Each retry doubles the last two."""

import math

from granubench.core.dataset import Shape

# An interpreter with the scientific stack, and the largest table of the fast path.
BASE_MB, TABLE_MB = 500, 550


def threads(shape: Shape) -> int:
    """More than one only where fits are long enough to repay starting more workers."""
    return 4 if shape.rows * shape.features > 150_000 else 1


def memory_mb(shape: Shape, attempt: int, workers: int = 1) -> int:
    copies_of_data = 10 * 8 * shape.rows * (shape.features + (shape.classes or 1)) / 2**20
    return math.ceil(workers * (BASE_MB + TABLE_MB + copies_of_data)) * 2 ** (attempt - 1)


def minutes(shape: Shape, attempt: int, fits: int = 1) -> int:
    """Generous: 5 s a fit, and 0.5 ms more for each value in the data."""
    seconds = fits * (5 + 5e-4 * shape.rows * shape.features)
    return min(15 + math.ceil(seconds / 60), 12 * 60) * 2 ** (attempt - 1)
