"""Describe a questioned signature by how far it is from a trial's references."""

import numpy as np

from granubench.datasets.signatures.dtw import align
from granubench.datasets.signatures.time_functions import standardise, time_functions


class Description:
    def __init__(self, points: np.ndarray) -> None:
        self.series = standardise(np.array(list(time_functions(points).values())))


def _pair(a: Description, b: Description) -> list[float]:
    cost, path = align(a.series, b.series)
    return [cost / path.shape[1], path.shape[1] / min(a.series.shape[1], b.series.shape[1])]


def dissimilarities(
    enrolment: list[Description], references: np.ndarray, questioned: list[Description]
) -> dict[str, np.ndarray]:
    among = np.array([[_pair(a, b) for a in enrolment] for b in enrolment])
    to = np.array([[_pair(a, b) for a in enrolment] for b in questioned])
    out = np.array(
        [
            np.log(to[:, r].mean(1) + 1e-3)
            - np.log(among[np.ix_(r, r)][np.triu_indices(5, 1)].mean(0) + 1e-3)
            for r in references
        ]
    )
    return {"dtw": out[..., 0], "warp": out[..., 1]}
