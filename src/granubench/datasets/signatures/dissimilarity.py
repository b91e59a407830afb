"""Describe a questioned signature by how far it is from a trial's references.

Every choice and constant in this file was made on writers 1-20 of SVC2004 Task 2.
"""

import numpy as np

from granubench.datasets.signatures.dtw import align
from granubench.datasets.signatures.time_functions import intervals, standardise, time_functions

# The standardised time functions that DTW aligns, and their weights.
ALIGNED = {"cos": 1, "sin": 1, "log_speed": 1, "pressure": 1, "pressure_change": 0.5, "x": 0.5, "y": 0.5}
# The standardised time functions that are compared one by one along the warping path.
COMPARED = ("turning", "pressure_change", "azimuth")
# Five references estimate a writer's spread roughly, so dividing by all of it adds noise.
SPREAD_EXPONENT = 0.7
# Keeps the logarithm of a distance within reach of the others when two signatures are identical.
_FLOOR = 0.01


class Description:
    """What is computed once for a signature, whichever signatures it is compared with."""

    def __init__(self, points: np.ndarray) -> None:
        functions = time_functions(points)
        standard = {name: standardise(values) for name, values in functions.items()}
        self.aligned = np.array([ALIGNED[name] * standard[name] for name in ALIGNED if name in standard])
        compared = [name for name in COMPARED if name in standard]
        # Speed is not standardised, which would hide that a forger is slower throughout.
        self.compared = np.array([*(standard[name] for name in compared), functions["speed"]])
        self.distance_names = ["dtw", *(f"path_{name}" for name in compared), "path_speed"]
        self.mean_speed = functions["speed"].mean() or 1.0
        self.log_duration = np.log1p(intervals(points).sum())


def distances(questioned: Description, reference: Description) -> np.ndarray:
    """One distance for each of `distance_names`. None depends on the tablet's resolution."""
    cost, path = align(questioned.aligned, reference.aligned)
    along_path = np.abs(questioned.compared[:, path[0]] - reference.compared[:, path[1]]).mean(axis=1)
    along_path[-1] /= reference.mean_speed
    # Dividing by the reference's length, not the path's, makes a slow forgery pay for its extra points.
    return np.array([cost / reference.aligned.shape[1], *along_path])


def dissimilarities(
    enrolment: list[Description], references: np.ndarray, questioned: list[Description]
) -> dict[str, np.ndarray]:
    """Each feature as an array (trials, questioned). A row of `references` picks from `enrolment`."""
    among = np.array([[distances(one, other) for other in enrolment] for one in enrolment])
    towards = np.array([[distances(one, other) for other in enrolment] for one in questioned])
    relative = np.array([_relative(towards[:, rows], among[np.ix_(rows, rows)]) for rows in references])
    features = {name: relative[..., index] for index, name in enumerate(enrolment[0].distance_names)}

    usual_duration = np.array([one.log_duration for one in enrolment])[references].mean(axis=1)
    features["duration"] = np.array([one.log_duration for one in questioned]) - usual_duration[:, None]
    return features


def _relative(towards: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Log distances to the references, in terms of the references' distances to each other."""
    spread = among[~np.eye(len(among), dtype=bool)].mean(axis=0)
    typical = (towards.mean(axis=1) + towards.min(axis=1)) / 2
    return np.log(_FLOOR + typical) - SPREAD_EXPONENT * np.log(_FLOOR + spread)
