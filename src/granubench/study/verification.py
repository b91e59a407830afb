"""Error rates of a signature verifier. A signature is accepted if its score reaches the threshold."""

from typing import NamedTuple

import numpy as np

from granubench.datasets.signatures.kinds import GENUINE, RANDOM, SKILLED
from granubench.study.fits import Fit

FORGERIES = {"skilled": SKILLED, "random": RANDOM}


class Threshold(NamedTuple):
    """Accepts scores above `score`, and the share `tie` of those equal to it, as if by lot.

    The share lets FAR and FRR meet exactly, however few the scores are and however many are tied.
    """

    score: float
    tie: float

    def accepted(self, scores: np.ndarray) -> np.ndarray:
        return (scores > self.score) + self.tie * (scores == self.score)


def error_curve(
    scores: np.ndarray, genuine: np.ndarray, writers: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct scores, ascending, then FAR and FRR with each as threshold and with one above them all.

    Given `writers`, each writer weighs the same, however many signatures they have.
    """
    levels, level = np.unique(scores, return_inverse=True)
    rejected = []
    for members in (~genuine, genuine):
        weights = None
        if writers is not None:
            _, writer, counts = np.unique(writers[members], return_inverse=True, return_counts=True)
            weights = 1 / counts[writer]
        below = np.append(0, np.cumsum(np.bincount(level[members], weights, len(levels))))
        rejected.append(below / below[-1])
    return levels, 1 - rejected[0], rejected[1]


def equal_error(
    scores: np.ndarray, genuine: np.ndarray, writers: np.ndarray | None = None
) -> tuple[float, Threshold]:
    """The rate at which FAR equals FRR on the straight-line ROC curve, and the threshold that gives it."""
    levels, far, frr = error_curve(scores, genuine, writers)
    gap = far - frr  # falls from 1 to -1
    last = np.flatnonzero(gap > 0)[-1]
    refused = gap[last] / (gap[last] - gap[last + 1])
    rate = frr[last] + refused * (frr[last + 1] - frr[last])
    return float(rate), Threshold(float(levels[last]), float(1 - refused))


def pooled_tests(fits: list[Fit]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The score, kind and writer of every test row of `fits`."""
    return (
        np.concatenate([fit.arrays["test_score"][:, 1] for fit in fits]),
        np.concatenate([fit.arrays["test_kind"] for fit in fits]),
        np.concatenate([fit.arrays["test_writer"] for fit in fits]),
    )


def score_writers(fits: list[Fit]) -> list[tuple[Fit, str, dict[str, float]]]:
    """Each tested writer's fit, name and error rates, from all the folds of one method and seed.

    A `_global` rate is the writer's mean of FAR and FRR at the threshold that equalises them over all the
    writers in `fits`, so its mean over those writers is the global EER.
    """
    if not fits:
        return []
    scores, kind, writer = pooled_tests(fits)
    common = {}
    for name, forgery in FORGERIES.items():
        rows = np.isin(kind, (GENUINE, forgery))
        common[name] = equal_error(scores[rows], kind[rows] == GENUINE, writer[rows])[1]

    scored = []
    for fit in fits:
        fixed = _training_threshold(fit)
        for tested in np.unique(fit.arrays["test_writer"]):
            scored.append((fit, str(tested), _writer_rates(fit, tested, common, fixed)))
    return sorted(scored, key=lambda entry: int(entry[1]))


def _training_threshold(fit: Fit) -> Threshold:
    """Where the training writers' genuine signatures and skilled forgeries have equal error rates."""
    scores, kind = fit.arrays["train_score"][:, 1], fit.arrays["train_kind"]
    rows = kind != RANDOM
    scores = scores[rows]
    threshold = equal_error(scores, kind[rows] == GENUINE, fit.arrays["train_writer"][rows])[1]
    higher = scores[scores > threshold.score]
    if threshold.tie < 1e-9 and higher.size:
        # Any threshold up to the next score does as well in training. The middle is safest on new writers.
        return Threshold((threshold.score + higher.min()) / 2, 0.5)
    return threshold


def _writer_rates(fit: Fit, writer: int, common: dict[str, Threshold], fixed: Threshold) -> dict[str, float]:
    own = fit.arrays["test_writer"] == writer
    scores = fit.arrays["test_score"][own, 1]
    kind, trial = fit.arrays["test_kind"][own], fit.arrays["test_trial"][own]
    genuine = kind == GENUINE
    rates = {"frr": 1 - fixed.accepted(scores[genuine]).mean()}
    for name, forgery in FORGERIES.items():
        forged = kind == forgery
        trials = [(trial == number) & (genuine | forged) for number in np.unique(trial)]
        rates[f"eer_{name}"] = np.mean([equal_error(scores[rows], genuine[rows])[0] for rows in trials])
        accepted = common[name].accepted(scores)
        rates[f"eer_{name}_global"] = (accepted[forged].mean() + 1 - accepted[genuine].mean()) / 2
        rates[f"far_{name}"] = fixed.accepted(scores[forged]).mean()
    return {metric: float(rate) for metric, rate in rates.items()}
