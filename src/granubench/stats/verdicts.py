"""Plain sentences that claim no more than the tests do."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from granubench.stats.analysis import ACROSS, SIGNIFICANT, Analysis
from granubench.stats.comparisons import EQUIVALENT_FROM, Row
from granubench.stats.experiment import OPTIMISM, Experiment
from granubench.stats.power import datasets_needed

_MOST_LISTED = 6


class Verdicts(NamedTuple):
    general: list[str]
    by_dataset: list[str]
    cautions: list[str]


def verdicts(analysis: Analysis) -> Verdicts:
    experiment = analysis.experiment
    cautions = _cautions(analysis)
    if not experiment.datasets:
        return Verdicts(["There are no scores, so nothing is compared."], [], cautions)
    if experiment.optimistic:
        why = OPTIMISM.get(experiment.protocol, "the test rows took part in fitting")
        return Verdicts([f"These scores are optimistic: {why}. They enter no ranking or test."], [], cautions)
    general = ["There is one method, so nothing is compared."]
    if analysis.tested:
        general = [*_across(analysis), *_factors(analysis)]
    sampled = [name for name in experiment.datasets if experiment.sampling(name) != "none"]
    return Verdicts(general, [_on_dataset(analysis, name) for name in sampled], cautions)


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def p_number(p: float) -> str:
    return "–" if np.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_number(p)}"


def rope_text(experiment: Experiment) -> str:
    if experiment.measure.relative:
        return f"{100 * experiment.rope:g}% of the error"
    if experiment.measure.percent:
        return f"{100 * experiment.rope:g} point{'' if experiment.rope == 0.01 else 's'}"
    return f"{experiment.rope:g}"


def _across(analysis: Analysis) -> list[str]:
    experiment, ranking = analysis.experiment, analysis.ranking
    if analysis.out_of_reach or ranking is None:
        return [f"{analysis.out_of_reach} No general claim is made."]
    rows = [row for row in analysis.comparisons if row["dataset"] == ACROSS]
    order = list(ranking.mean_ranks.index)
    differ = ranking.friedman.p <= experiment.alpha
    sentences = [
        f"Across {len(experiment.datasets)} datasets, the Friedman test "
        f"{'finds' if differ else 'does not find'} a difference among the {len(order)} methods "
        f"({p_text(ranking.friedman.p)})."
    ]
    wins = _wins(rows, order)
    sentences += wins[:_MOST_LISTED]
    if len(wins) > _MOST_LISTED:
        sentences.append(f"{len(wins) - _MOST_LISTED} more beat at least one other method: see the matrix.")
    if wins and not differ:
        sentences.append(
            "Holm's correction protects these pairwise results whatever the Friedman test finds."
        )
    equivalent = sorted(
        " and ".join(sorted((row["method_a"], row["method_b"])))
        for row in rows
        if row["p_rope"] >= EQUIVALENT_FROM
    )
    if equivalent:
        which = "; ".join(equivalent) if len(equivalent) <= _MOST_LISTED else f"{len(equivalent)} pairs"
        sentences.append(
            f"Practically equivalent (within {rope_text(experiment)}, with probability at least "
            f"{EQUIVALENT_FROM}): {which}."
        )
    if undecided := sum(row["verdict"] == "undecided" for row in rows):
        which = "The comparison is" if len(rows) == 1 else f"{undecided} of the {len(rows)} comparisons"
        which += "" if len(rows) == 1 else " is" if undecided == 1 else " are"
        sentences.append(f"{which} undecided: the tests show neither a difference nor its absence.")
    if experiment.control is not None:
        sentences.append(f"Only comparisons with the control, {experiment.control}, were tested.")
    return sentences


def _wins(rows: list[Row], order: list[str]) -> list[str]:
    beaten: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        if row["verdict"] in SIGNIFICANT:
            winner, loser = (row["method_a"], row["method_b"])[:: 1 if row["verdict"] == "a_better" else -1]
            beaten[winner][loser] = row
    sentences = []
    for winner in sorted(beaten, key=order.index):
        largest = max(row["p_adjusted"] for row in beaten[winner].values())
        which = "adjusted" if len(beaten[winner]) == 1 else "largest adjusted"
        losers = _some(sorted(beaten[winner], key=order.index), len(order) - 1)
        sentences.append(f"{winner} beats {losers} ({which} {p_text(largest)}).")
    return sentences


def _factors(analysis: Analysis) -> list[str]:
    factors = analysis.factors
    if factors is None or factors.mean_shares.isna().any():
        return []
    model, learner, pairing = factors.mean_shares
    where = "On this dataset" if len(factors.shares) == 1 else "Averaged over these datasets"
    sentences = [
        f"{where}, the model accounts for {model:.0%} of the spread among the crossed methods, the learner "
        f"for {learner:.0%} and their pairing for {pairing:.0%}. These shares describe, and are no test."
    ]
    for factor, rows in factors.tests.items():
        other = "learners" if factor == "model" else "models"
        levels = sorted({row[side] for row in rows for side in ("method_a", "method_b")})
        if wins := _wins(rows, levels):
            sentences += [f"Averaged over {other}, {win}" for win in wins]
        elif rows[0]["verdict"] != "out_of_reach":
            sentences.append(f"Averaged over {other}, no {factor} is shown to beat another.")
        elif not analysis.out_of_reach:
            needed = datasets_needed(len(rows), analysis.experiment.alpha)
            sentences.append(f"Comparing the {factor}s would take at least {needed} datasets.")
    return sentences


def _on_dataset(analysis: Analysis, dataset: str) -> str:
    experiment, measure = analysis.experiment, analysis.experiment.measure
    best = analysis.best(dataset) or experiment.methods
    where = f"On {dataset}" + (f" ({experiment.caveat})" if experiment.caveat else "")
    score = measure.text(analysis.means.at[dataset, best[0]])
    if not analysis.tested:
        return f"{where}, {best[0]} has a mean {measure.label} of {score}."
    opening = f"{where}, {listed(best)} {'has' if len(best) == 1 else 'share'} the best mean score ({score})."
    subject = best[0] if experiment.control is None else experiment.control
    others = defaultdict(list)
    for method in sorted(set(experiment.methods) - {subject}):
        others[analysis.verdict(dataset, subject, method)].append(method)
    if set(others) == {"untested"}:
        return f"{opening} No test is possible: it takes several splits, writers or stored forecasts."
    total = len(experiment.methods) - 1
    wording = {"b_better": "loses to", "a_better": "beats", "equivalent": "is practically equivalent to"}
    findings = [f"{verb} {_some(others[key], total)}" for key, verb in wording.items() if others[key]]
    if not others["a_better"] and not others["b_better"]:
        findings.insert(
            0, "is not shown to differ from " + ("any other method" if total > 1 else "the other")
        )
    elif others["undecided"]:
        findings.append(f"is not shown to differ from {_some(others['undecided'], total)}")
    if experiment.control is not None:
        subject = f"The control, {subject},"
    return f"{opening} {'It' if best == [subject] else subject} {'; it '.join(findings)}."


def _some(methods: list[str], total: int) -> str:
    if len(methods) == total > 2:
        return f"all {total} others"
    return listed(methods) if len(methods) <= _MOST_LISTED else f"{len(methods)} of the {total} others"


def _cautions(analysis: Analysis) -> list[str]:
    experiment, summary = analysis.experiment, analysis.summary
    sentences = [f"{name} is left out: {why.rstrip('.')}." for name, why in experiment.left_out.items()]
    if experiment.protocol == "per_writer" and experiment.datasets:
        sentences.append("This is the easier signature task: a writer's forgeries are seen in training.")
    if fixed := [name for name in experiment.datasets if experiment.sampling(name) == "forecasts"]:
        sentences.append(
            f"On {listed(fixed)} all seeds share the same split in time, so their spread shows only the "
            "optimiser's variation. The tests compare the forecasts themselves (Diebold-Mariano)."
        )
    if failed := sorted(set(summary["method"][summary["failed"].astype(bool)])):
        sentences.append(f"Some fits of {listed(failed)} failed, and score as the trivial predictor.")
    for method, datasets in sorted(
        summary[summary["mean"].isna()].groupby("method")["dataset"].agg(list).items()
    ):
        effect = ", which counts as a loss to every method that has one" if analysis.ranking else ""
        sentences.append(f"{method} has no complete score on {listed(sorted(datasets))}{effect}.")
    return sentences
