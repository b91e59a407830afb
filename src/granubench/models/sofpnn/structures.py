"""From an optimiser's candidate to a node's structure (Step 5 and Fig. 3).

A point in the unit box has the fields: number of inputs, polynomial type, each input, and each input's
number of functions. A structure is five whole numbers: the type, whether the polynomial uses all signals
(Type T*), and up to three partitions in rising order, padded with −1. Partition 2·i is signal i with two
functions, and 2·i + 1 is the same with three. Candidates that mean the same node get the same structure.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from math import comb

import numpy as np

from granubench.core.compiled import bare_kernel, inline
from granubench.models.sofpnn.spec import Settings

# Table 3: 3 + 3 + 30 + 5 bits.
COUNT_BITS, TYPE_BITS, INPUT_BITS, FUNCTION_BITS = 3, 3, 30, 5
CHROMOSOME_BITS = COUNT_BITS + TYPE_BITS + INPUT_BITS + FUNCTION_BITS


@dataclass(frozen=True)
class Space:
    """The nodes that one layer may hold. `most_functions` is 1 for a constant signal, 2 for a binary one."""

    settings: Settings
    most_functions: np.ndarray
    all_signals: bool
    n_rows: int

    @property
    def n_fields(self) -> int:
        return 2 + 2 * self.settings.max_inputs

    def from_points(self, points: np.ndarray) -> np.ndarray:
        settings = self.settings
        coefficients = min(settings.max_coefficients, self.n_rows / settings.rows_per_coefficient)
        types = np.array(settings.polynomial_types)
        max_rules = min(settings.max_rules, int(coefficients))
        structures = np.full((len(points), 5), -1)
        _decode(
            points, self.most_functions, types, self.all_signals, max_rules, int(coefficients), structures
        )
        return structures

    def from_bits(self, chromosomes: np.ndarray) -> np.ndarray:
        slots = self.settings.max_inputs
        readings = (chromosomes >= 0.5).astype(np.float64) @ _place_values(slots)
        # The first field gives the number of inputs, and so how the others are to be read.
        return self.from_points(
            readings[(readings[0, :, 0] * slots).astype(int), np.arange(len(chromosomes))]
        )

    def every_point(self) -> np.ndarray:
        """One point for each distinct node."""
        slots, n_types = self.settings.max_inputs, len(self.settings.polynomial_types)
        n_signals = len(self.most_functions)
        blocks = []
        for k in range(1, min(slots, n_signals) + 1):
            signals = np.array(list(combinations(range(n_signals), k)))
            choices = np.array(list(product(range(n_types), *[(0, 1)] * k)))
            block = np.zeros((len(signals), len(choices), self.n_fields))
            block[..., 0] = (k - 0.5) / slots
            block[..., 1] = (choices[:, 0] + 0.5) / n_types
            block[..., 2 : 2 + k] = (signals[:, None] + 0.5) / n_signals
            block[..., 2 + slots : 2 + slots + k] = choices[:, 1:]
            blocks.append(block.reshape(-1, self.n_fields))
        points = np.concatenate(blocks)
        return points[np.sort(np.unique(self.from_points(points), axis=0, return_index=True)[1])]


def count_nodes(n_signals: int, settings: Settings) -> int:
    """The size of a layer's search, before equal nodes are merged."""
    premises = sum(comb(n_signals, k) * 2**k for k in range(1, settings.max_inputs + 1))
    return premises * len(settings.polynomial_types)


@cache
def _place_values(slots: int) -> np.ndarray:
    """What each bit adds to each field, for 1 to `slots` inputs. b bits with the value d give d / 2^b."""
    values = np.zeros((slots, CHROMOSOME_BITS, 2 + 2 * slots))
    for n_inputs, by_bit in enumerate(values, 1):
        start = 0
        for field, length in enumerate([COUNT_BITS, TYPE_BITS] + [INPUT_BITS // n_inputs] * n_inputs):
            by_bit[start : start + length, field] = 0.5 ** np.arange(1, length + 1)
            start += length
        for i in range(n_inputs):
            by_bit[CHROMOSOME_BITS - FUNCTION_BITS + i, 2 + slots + i] = 1
    return values


@inline
def _pick(fraction: float, n_options: int) -> int:
    return int(fraction * n_options) if fraction < 1 else n_options - 1


@inline
def _polynomial(asked: int, n_inputs: int, n_signals: int, all_signals: bool, room: int) -> tuple[int, int]:
    """The type asked for, or the richest simpler one with at most `room` terms, and whether it is T*."""
    wide = all_signals and n_inputs < n_signals and 1 + n_signals <= room
    n = n_signals if wide else n_inputs
    chosen = 3 if asked == 4 and n == 1 else asked
    if chosen == 3 and (1 + n) * (2 + n) // 2 > room:
        chosen = 4 if n > 1 else 2
    if chosen == 4 and 1 + n * (1 + n) // 2 > room:
        chosen = 2
    if chosen == 2 and 1 + n > room:
        chosen = 1
    return chosen, 1 if wide and chosen > 1 else 0


@bare_kernel
def _decode(
    points: np.ndarray,
    most_functions: np.ndarray,
    types: np.ndarray,
    all_signals: bool,
    max_rules: int,
    max_coefficients: int,
    structures: np.ndarray,
) -> None:
    """`structures` start as −1."""
    slots, n_signals = points.shape[1] // 2 - 1, len(most_functions)
    for row in range(len(points)):
        n_inputs, n_rules = 0, 1
        for slot in range(1 + _pick(points[row, 0], slots)):
            signal = _pick(points[row, 2 + slot], n_signals)
            functions = most_functions[signal]
            if functions == 3 and (points[row, 2 + slots + slot] < 0.5 or 3 * n_rules > max_rules):
                functions = 2
            repeated = structures[row, 2] // 2 == signal or structures[row, 3] // 2 == signal
            if repeated or (n_inputs > 0 and n_rules * functions > max_rules):
                continue
            place = 2 + n_inputs
            while place > 2 and structures[row, place - 1] > 2 * signal:
                structures[row, place] = structures[row, place - 1]
                place -= 1
            structures[row, place] = 2 * signal + (functions == 3)
            n_inputs, n_rules = n_inputs + 1, n_rules * functions
        asked, room = types[_pick(points[row, 1], len(types))], max_coefficients // n_rules
        structures[row, 0], structures[row, 1] = _polynomial(asked, n_inputs, n_signals, all_signals, room)
