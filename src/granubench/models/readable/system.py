"""Fitted rules as plain values in the data's own units, and their output."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np


class Condition(TypedDict):
    """That an input is `above` the `cut`, or is not. It changes from false to true within `fade` of the cut.

    One that `is_flag` tests inputs of 0 and 1, and may have several: it asks whether any of them is 1.
    """

    inputs: list[int]
    is_flag: bool
    cut: float
    fade: float
    above: bool


class Rule(TypedDict):
    """It concludes `constants + (X[:, inputs] - typical) @ slopes`, with a column for each output."""

    conditions: list[Condition]
    inputs: list[int]
    are_flags: list[bool]
    typical: np.ndarray
    constants: np.ndarray
    slopes: np.ndarray


def strength(conditions: Sequence[Condition], X: np.ndarray, sharp: bool = False) -> np.ndarray:
    """The product of the conditions' truths on each row. If `sharp`, no condition fades."""
    product = np.ones(len(X))
    for condition in conditions:
        beyond = X[:, condition["inputs"]].max(axis=1) - condition["cut"]
        fade = 0 if sharp else condition["fade"]
        truth = 0.5 + beyond.clip(-fade, fade) / (2 * fade) if fade else 1.0 * (beyond >= 0)
        product *= truth if condition["above"] else 1 - truth
    return product


def outputs(rules: Sequence[Rule], X: np.ndarray) -> np.ndarray:
    """Shape (rows, outputs). The rules are the leaves of a tree, so their strengths sum to 1."""
    total = np.zeros((len(X), len(rules[0]["constants"])))
    for rule in rules:
        conclusion = rule["constants"] + (X[:, rule["inputs"]] - rule["typical"]) @ rule["slopes"]
        total += strength(rule["conditions"], X)[:, None] * conclusion
    return total
