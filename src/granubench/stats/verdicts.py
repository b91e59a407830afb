"""Plain sentences that claim no more than the tests do."""

import pkgutil
from collections import defaultdict
from typing import NamedTuple

from granubench.stats.analysis import ACROSS, SIGNIFICANT, Analysis
from granubench.stats.cautions import cautions_on
from granubench.stats.comparisons import Row
from granubench.stats.power import datasets_needed
from granubench.stats.runs import against_control, totals
from granubench.stats.wording import MOST_LISTED, few, listed, p_text, rope_text
from granubench.stats.worth import worth_of_searching


class Verdicts(NamedTuple):
    general: list[str]
    by_dataset: list[str]
    cautions: list[str]
    headline: tuple[str, ...] = ()


def verdicts(analysis: Analysis) -> Verdicts:
    experiment = analysis.experiment
    cautions = cautions_on(analysis)
    if not experiment.datasets:
        return Verdicts(["There are no scores, so nothing is compared."], [], cautions)
    if experiment.optimistic:
        why = experiment.protocol_about.optimism or "the test rows took part in fitting"
        return Verdicts([f"These scores are optimistic: {why}. They enter no ranking or test."], [], cautions)
    done = "tested" if analysis.standings else "compared"
    general = [
        f"There is one method{' with scores' * bool(experiment.failed_methods)}, so nothing is {done}."
    ]
    if analysis.tested:
        general = [*_across(analysis), *_signs(analysis), *_factors(analysis), *worth_of_searching(analysis)]
    for path in experiment.task.findings if experiment.task else ():
        general += pkgutil.resolve_name(path)(analysis)
    sampled = [name for name in experiment.datasets if experiment.sampling(name) != "none"]
    said = {name: [_on_dataset(analysis, name)] for name in sampled} | {ACROSS: general}
    for path in experiment.task.dataset_findings if experiment.task else ():
        for name, sentence in pkgutil.resolve_name(path)(analysis).items():
            said.get(name, []).extend([sentence] * bool(sentence))
    openers = map(pkgutil.resolve_name, experiment.task.headline if experiment.task else ())
    headline = tuple(sentence for opener in openers for sentence in opener(analysis))
    return Verdicts(general, [" ".join(said[name]) for name in sampled], cautions, headline)


def _across(analysis: Analysis) -> list[str]:
    experiment, ranking = analysis.experiment, analysis.ranking
    if analysis.out_of_reach or ranking is None:
        return [f"{analysis.out_of_reach} No general claim is made."]
    rows = [row for row in analysis.comparisons if row["dataset"] == ACROSS]
    order = list(ranking.mean_ranks.index)
    differ = ranking.friedman.p <= experiment.alpha
    sentences = [
        f"Across {len(analysis.sources)} {experiment.noun}s, the Friedman test "
        f"{'finds' if differ else 'does not find'} a difference among the {len(order)} methods "
        f"({p_text(ranking.friedman.p)})."
    ]
    wins = _wins(rows, order)
    sentences += wins[:MOST_LISTED]
    if len(wins) > MOST_LISTED:
        sentences.append(
            f"{len(wins) - MOST_LISTED} more beat at least one other method: see the table of pairs."
        )
    if wins and not differ:
        sentences.append(
            "Holm's correction protects these pairwise results whatever the Friedman test finds."
        )
    equivalent = sorted(
        " and ".join(sorted((row["method_a"], row["method_b"]))) for row in rows if row["within_rope"]
    )
    if equivalent:
        which = "; ".join(equivalent) if len(equivalent) <= MOST_LISTED else f"{len(equivalent)} pairs"
        sentences.append(
            f"Practically equivalent (within {rope_text(experiment)}, on a typical {experiment.noun} and on "
            f"average): {which}."
        )
    if undecided := sum(row["verdict"] == "undecided" for row in rows):
        which = "The comparison is" if len(rows) == 1 else f"{undecided} of the {len(rows)} comparisons"
        which += "" if len(rows) == 1 else " is" if undecided == 1 else " are"
        sentences.append(f"{which} undecided: the tests show neither a difference nor its absence.")
    if experiment.control is not None:
        sentences.append(f"Only comparisons with the control, {experiment.control}, were tested.")
    return sentences


def _signs(analysis: Analysis) -> list[str]:
    experiment, control = analysis.experiment, analysis.experiment.control
    if not experiment.has_runs or control is None or len(experiment.datasets) < 2:
        return []
    table, others = against_control(analysis), [name for name in experiment.methods if name != control]
    counts = few(f"{name} {totals(table, name).replace('?', 'untested')}" for name in others)
    return [
        f"The {experiment.noun}s on which a method is better than {control}, is not shown to differ, and is "
        f"worse (+/=/−): {counts}."
    ]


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
    where = f"On {dataset}" + (f" ({caveat})" if (caveat := experiment.caveat_on(dataset)) else "")
    score = measure.text(analysis.means.at[dataset, best[0]])
    if not analysis.tested:
        return f"{where}, {best[0]} has a mean {measure.label} of {score}."
    what = measure.label if experiment.tests_searches else "score"
    opening = f"{where}, {few(best)} {'has' if len(best) == 1 else 'share'} the best mean {what} ({score})."
    subject = best[0] if experiment.control is None else experiment.control
    others = defaultdict(list)
    for method in sorted(set(experiment.methods) - {subject}):
        others[analysis.verdict(dataset, subject, method)].append(method)
    if others.get("out_of_reach"):
        return f"{opening} The runs are too few to tell whether any methods differ."
    if set(others) == {"untested"}:
        scored = set(analysis.means.loc[dataset].dropna().index)
        if subject not in scored or len(scored) < 2:
            lacking = [method for method in experiment.methods if method not in scored]
            has = "has" if len(lacking) == 1 else "have"
            return f"{opening} No test is possible: {few(lacking)} {has} no {measure.label} there."
        needs = "several splits or writers, or enough stored forecasts"
        if experiment.has_runs or experiment.is_objective():
            needs = "several fits of each method, and none that failed"
        return f"{opening} No test is possible: it takes {needs}."
    total = len(experiment.methods) - 1
    wording = {"b_better": "loses to", "a_better": "beats", "equivalent": "is practically equivalent to"}
    findings = [f"{verb} {_some(others[key], total)}" for key, verb in wording.items() if others[key]]
    if len(others["undecided"]) == total:
        findings.insert(
            0, "is not shown to differ from " + ("any other method" if total > 1 else "the other")
        )
    elif others["undecided"]:
        findings.append(f"is not shown to differ from {_some(others['undecided'], total)}")
    if others["untested"]:
        findings.append(f"was not tested against {_some(others['untested'], total)}")
    if experiment.control is not None:
        subject = f"The control, {subject},"
    return f"{opening} {'It' if best == [subject] else subject} {'; it '.join(findings)}."


def _some(methods: list[str], total: int) -> str:
    if len(methods) == total > 2:
        return f"all {total} others"
    return listed(methods) if len(methods) <= MOST_LISTED else f"{len(methods)} of the {total} others"
