"""Datasets that a formula defines."""

import numpy as np
import pandas as pd


def waveform(rows: int = 5000, seed: int = 0) -> pd.DataFrame:
    """Each class mixes two of three triangular waves, under unit noise (Breiman et al. 1984)."""
    # NumPy freezes this generator's stream, so the sample is the same in every version.
    random = np.random.RandomState(seed)
    waves = np.maximum(6 - np.abs(np.arange(1, 22) - np.array([[7], [11], [15]])), 0)
    label = random.randint(3, size=rows)
    first, second = np.array([[0, 2], [0, 1], [1, 2]])[label].T
    share = random.uniform(size=(rows, 1))
    X = share * waves[first] + (1 - share) * waves[second] + random.standard_normal((rows, 21))
    return pd.DataFrame(X, columns=[f"x{i}" for i in range(1, 22)]).assign(**{"class": label})


def mackey_glass(first: int = 100, last: int = 1123, steps_per_unit: int = 10) -> pd.DataFrame:
    """x at whole times, where dx/dt = 0.2·x(t−17) / (1 + x(t−17)^10) − 0.1·x(t) and x(0) = 1.2.

    Fourth-order Runge-Kutta, with the delayed value at half steps from cubic Hermite interpolation.
    """
    h, delay = 1 / steps_per_unit, 17 * steps_per_unit

    def slope(now: float, delayed: float) -> float:
        return 0.2 * delayed / (1 + delayed**10) - 0.1 * now

    x = [1.2]
    halfway: list[float] = []
    for step in range(last * steps_per_unit):
        past = step - delay
        start, middle, end = (x[past], halfway[past], x[past + 1]) if past >= 0 else (0.0, 0.0, 0.0)
        now = x[-1]
        k1 = slope(now, start)
        k2 = slope(now + h / 2 * k1, middle)
        k3 = slope(now + h / 2 * k2, middle)
        k4 = slope(now + h * k3, end)
        x.append(now + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4))
        halfway.append((now + x[-1]) / 2 + h / 8 * (k1 - slope(x[-1], end)))
    return pd.DataFrame({"x": x[first * steps_per_unit :: steps_per_unit]})
