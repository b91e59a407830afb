"""What the pen did at each point, free of where on the tablet and when on the clock it did so."""

import numpy as np

from granubench.datasets.signatures.read import ALTITUDE, AZIMUTH, BUTTON, PRESSURE, TIME, X, Y


def stroke_starts(points: np.ndarray) -> np.ndarray:
    """Only the button's lowest bit is the tip. The others are the pen's side switches."""
    starts = points[:, BUTTON] % 2 == 0
    starts[0] = True
    return starts


def intervals(points: np.ndarray) -> np.ndarray:
    """The time since the previous point. A clock that ran backwards counts as one that stood still."""
    return np.maximum(np.diff(points[:, TIME], prepend=points[0, TIME]), 0.0)


def standardise(values: np.ndarray) -> np.ndarray:
    """Zero mean and unit variance along the last axis; zero where it is constant."""
    centred = values - values.mean(axis=-1, keepdims=True)
    spread = centred.std(axis=-1, keepdims=True)
    return np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 1e-9)


def derivative(values: np.ndarray) -> np.ndarray:
    """The slope of a line through five points. It is per point: time stamps jitter, the sampling does not."""
    padded = np.pad(values, 2, mode="edge")
    return (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10


def time_functions(points: np.ndarray) -> dict[str, np.ndarray]:
    """Named series, one value a point, in the tablet's own units."""
    x, y = points[:, X] - points[0, X], points[:, Y] - points[0, Y]
    vx, vy = derivative(x), derivative(y)
    speed = np.hypot(vx, vy)
    angle = np.arctan2(vy, vx)
    functions = {
        "x": x - x.mean(),
        "y": y - y.mean(),
        "vx": vx,
        "vy": vy,
        "speed": speed,
        "cos": np.cos(angle),
        "sin": np.sin(angle),
        "acceleration": derivative(speed),
    }
    if points.shape[1] > PRESSURE:
        functions["pressure"] = points[:, PRESSURE]
        functions["azimuth"] = points[:, AZIMUTH]
        functions["altitude"] = points[:, ALTITUDE]
    return functions
