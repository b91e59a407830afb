"""What the pen did at each point, free of where on the tablet and when on the clock it did so."""

import numpy as np

from granubench.datasets.signatures.read import AZIMUTH, BUTTON, PRESSURE, TIME, X, Y

# The azimuth is in tenths of a degree.
_FULL_TURN = 3600
# As a share of the mean speed. It keeps the logarithm finite where the pen rests.
_RESTING_SPEED = 0.05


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
    """Named series, one value a point. The last three need the seven-column format."""
    x, y = points[:, X] - points[0, X], points[:, Y] - points[0, Y]
    velocity_x, velocity_y = derivative(x), derivative(y)
    speed = np.hypot(velocity_x, velocity_y)
    direction = np.arctan2(velocity_y, velocity_x)
    functions = {
        "x": x,
        "y": y,
        "speed": speed,
        "log_speed": np.log(_RESTING_SPEED + speed / (speed.mean() or 1.0)),
        "cos": np.cos(direction),
        "sin": np.sin(direction),
        "turning": derivative(np.unwrap(direction)),
    }
    if points.shape[1] > PRESSURE:
        functions["pressure"] = points[:, PRESSURE]
        functions["pressure_change"] = derivative(points[:, PRESSURE])
        functions["azimuth"] = np.unwrap(points[:, AZIMUTH], period=_FULL_TURN)
    return functions
