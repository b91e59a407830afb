"""What the report says of series: whether any method beats the naive forecasts, and how levels were followed.

Every fit stores the naive forecasts, so an experiment need not list them.
"""

from dataclasses import replace

from granubench.core.dataset import Series
from granubench.core.fits import Fit
from granubench.metrics.contract import METRICS
from granubench.models.contract import FAMILIES
from granubench.report.text.wording import MOST_LISTED, few
from granubench.stats.analysis import ACROSS, Analysis
from granubench.stats.experiment import Experiment
from granubench.stats.measure import Measure
from granubench.stats.sampling.base import Sample
from granubench.stats.sampling.rows import FreeRuns
from granubench.stats.trivial import AgainstTrivial, against_trivial, stored_fits

# By the annotation that each repeats.
NAIVE = {"last_known": "the last value", "last_season": "the last season"}


def numeric_series(experiment: Experiment) -> dict[str, Series]:
    """Its series by name, but for those whose target is a class."""
    entries = {name: experiment.design.datasets[name] for name in experiment.datasets}
    return {name: entry.series for name, entry in entries.items() if entry.series and not entry.classes}


def against_naive(
    sample: Sample, methods: list[str], names: list[str], alpha: float
) -> AgainstTrivial | None:
    """`names` are keys of `NAIVE`. None unless the fits store those forecasts."""
    stored = stored_fits(sample, methods)
    if not stored or any(f"test_{name}" not in stored[0].arrays for name in names):
        return None
    forecasts = {
        name: [
            replace(fit, arrays=fit.arrays | {"test_prediction": fit.arrays[f"test_{name}"]})
            for fit in stored
        ]
        for name in names
    }
    return against_trivial(sample, methods, forecasts, alpha)


def dataset_findings(analysis: Analysis) -> dict[str, str]:
    """What each series' verdict gains, and a count over them if they are too many to read."""
    experiment = analysis.experiment
    if not experiment.is_held_out or experiment.has_runs:
        return {}
    metric = METRICS.built_in(experiment.measure.name)
    assert experiment.task is not None
    measure = experiment.measure if metric else Measure.named(experiment.task.default_metric)
    tested = {name: _tested_on(analysis, name, measure) for name in numeric_series(experiment)}
    found = {name: one for name, one in tested.items() if one}
    are_free_runs = experiment.protocol_about.sampling == FreeRuns.over
    why = "by a gap that this free run cannot test" if are_free_runs else "on too few forecasts for a test"
    said = {name: _sentence(one, measure, why) for name, one in found.items()}
    if len(found) > MOST_LISTED:
        beaten = sum(bool(one.those("better")) for one in found.values())
        said[ACROSS] = (
            f"On {beaten} of the {len(found)} series, some method is shown to beat the naive forecasts."
        )
    return said


def _reads(experiment: Experiment, method: str) -> str:
    family = FAMILIES.built_in(experiment.design.methods[method].model)
    return family.reads if family else ""


def _tested_on(analysis: Analysis, dataset: str, measure: Measure) -> AgainstTrivial | None:
    experiment = analysis.experiment
    sample = experiment.sample(dataset, measure.name)
    series = experiment.series(dataset)
    names = list(NAIVE) if series and series.season > 1 else ["last_known"]
    listed = {_reads(experiment, method): method for method in experiment.methods}
    methods = [
        method
        for method in experiment.methods
        if method in sample.scores.values
        and not (_reads(experiment, method) or experiment.described(method).is_trivial)
    ]
    found = against_naive(sample, methods, names, experiment.alpha)
    if found and measure == experiment.measure:
        # If the experiment lists the naive forecasts, it has tested these pairs too, and its verdicts hold.
        for method in found.those("better", "ahead"):
            own = {analysis.verdict(dataset, method, listed.get(name, "")) for name in names}
            if own == {"a_better"}:
                found.methods[method] = "better"
            elif own - {"a_better", "untested"}:
                found.methods[method] = "ahead"
    return found


def _sentence(found: AgainstTrivial, measure: Measure, why_untested: str) -> str:
    scores = ", and ".join(
        f"{NAIVE[name]} {'scores ' if name == 'last_known' else ''}{measure.text(score)}"
        for name, score in found.scores.items()
    )
    them = "these naive forecasts" if len(found.scores) > 1 else "that naive forecast"
    opening = f"Repeating {scores} in {measure.label}."
    if better := found.those("better"):
        findings = [f"{few(better)} {'beat' if better[1:] else 'beats'} {them}"]
    elif found.those("ahead"):
        findings = [f"No method is shown to beat {them}"]
    elif found.those("untested"):  # A gap of any size may go untested, so "not shown" would mislead.
        findings = []
    else:
        return f"{opening} No method beats {them}."
    wording = {
        "ahead": ("scores better, but not significantly", "score better, but not significantly"),
        "untested": (f"scores better, {why_untested}", f"score better, {why_untested}"),
        "behind": ("scores no better", "score no better"),
    }
    findings += [
        f"{few(names)} {words[len(names) > 1]}"
        for key, words in wording.items()
        if (names := found.those(key))
    ]
    return f"{opening} {'; '.join(findings)}."


def method_text(experiment: Experiment) -> list[str]:
    """For the methods paragraph."""

    def fits(dataset: str) -> list[Fit]:
        return [fit for method in experiment.methods for fit in experiment.searches(dataset, method)]

    series = numeric_series(experiment)
    followed = [name for name in series if any("inputs" in fit.info for fit in fits(name))]
    if not followed:
        return []
    forced = any(method.follow_level for method in experiment.design.methods.values())
    where = "" if forced else " wherever the first training rows called for it"
    return [
        f"On {few(followed)}, all methods but the naive ones saw the target's lags relative to its recent "
        f"level and predicted its distance from a naive forecast{where}. That forecast was the one that "
        "varied least from the target on the first training rows, and scores are in the target's own units."
    ]
