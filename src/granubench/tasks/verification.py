"""Accept a writer's genuine signatures, and refuse forgeries of them."""

from collections.abc import Iterator, Sequence

import numpy as np

from granubench.core.fits import Fit
from granubench.datasets.signatures.kinds import GENUINE, RANDOM
from granubench.metrics.contract import Metric, Predictions
from granubench.metrics.verification import FORGERIES, Threshold, equal_error
from granubench.tasks.contract import Scored, Task


def pooled_tests(fits: Sequence[Fit]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The score, kind and writer of every test row of `fits`."""
    return (
        np.concatenate([fit.arrays["test_score"][:, 1] for fit in fits]),
        np.concatenate([fit.arrays["test_kind"] for fit in fits]),
        np.concatenate([fit.arrays["test_writer"] for fit in fits]),
    )


def score_writers(fits: Sequence[Fit]) -> list[tuple[Fit, str, dict[str, float]]]:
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


def _score(fits: Sequence[Fit], metrics: dict[str, Metric]) -> Iterator[Scored]:
    """A user's own metric is given each writer's test rows."""
    for fit, writer, rates in score_writers(fits):
        own = fit.arrays["test_writer"] == int(writer)
        truth, predicted, scores = (
            fit.arrays[f"test_{name}"][own] for name in ("truth", "prediction", "score")
        )
        further = {
            name: metrics[name].of(Predictions(truth, predicted, scores)) for name in metrics.keys() - rates
        }
        yield Scored(fit, writer, rates | further)


DECLARED = (
    Task(
        "verification",
        default_metric="eer_skilled",
        fitting="granubench.training.verifying",
        score=_score,
        shares_fits=True,
        weighted_metric="eer_skilled",
        line_up=(
            {"model": "rbfn", "learner": "auto"},
            {"model": "hen", "learner": "jaya_pinv"},
            {"model": ["linear", "dtw"]},
        ),
        line_up_control="dtw",
        figures=("granubench.report.figures.signatures.figures",),
        tables=("granubench.report.tables.verification.errors_by_writers",),
    ),
)
