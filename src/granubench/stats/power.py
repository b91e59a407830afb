"""Whether a study has enough datasets for a difference, or enough rows for equivalence, to be shown."""

import math
from itertools import count


def family_size(n_methods: int, has_control: bool) -> int:
    return n_methods - 1 if has_control else math.comb(n_methods, 2)


def datasets_needed(n_comparisons: int, alpha: float) -> int:
    """The smallest two-sided Wilcoxon p is 2/2^N, and Holm multiplies it by the size of the family."""
    return math.ceil(math.log2(2 * n_comparisons / alpha))


def too_small(
    n_datasets: int, n_methods: int, has_control: bool, alpha: float, noun: str = "dataset"
) -> str | None:
    """Say that significance across datasets is out of reach and what would be enough, or return None."""
    if n_methods < 2:
        return None
    comparisons = family_size(n_methods, has_control)
    needed = datasets_needed(comparisons, alpha)
    if n_datasets >= needed:
        return None
    with_control = datasets_needed(n_methods - 1, alpha)
    family = "comparing two methods"
    if comparisons > 1:
        family = f"a family of {comparisons} comparisons"
    return (
        f"With {n_datasets} {noun}{'' if n_datasets == 1 else 's'}, significance across {noun}s is out of "
        f"reach: {family} at α = {alpha:g} takes at least {needed} {noun}s"
        + (f", or {with_control} against a control." if with_control < needed else ".")
    )


def runs_needed(n_comparisons: int, alpha: float) -> int:
    """Of each method. The smallest two-sided rank-sum p is 2/C(2n, n), and Holm multiplies it likewise."""
    return next(runs for runs in count(2) if 2 * n_comparisons / math.comb(2 * runs, runs) <= alpha)


def too_few_runs(n_runs: int, n_methods: int, has_control: bool, alpha: float) -> str | None:
    """Say, before a study runs, that no rank-sum test could be significant, or return None."""
    if n_methods < 2 or n_runs >= (needed := runs_needed(family_size(n_methods, has_control), alpha)):
        return None
    return (
        f"No difference between runs could be significant with seeds: {n_runs}. It takes at least {needed}."
    )


def units_for_equivalence(rope: float) -> float:
    """The rows, groups or writers that it takes to rule out a gap of twice the ROPE.

    The whole gap may come from a rare kind of row. By the rule of three, fewer units than this miss a kind
    with a share of 2 × `rope` more than one time in twenty.
    """
    return math.ceil(round(3 / (2 * rope), 6)) if rope else math.inf
