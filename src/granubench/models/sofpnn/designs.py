"""Each node's design matrix, as steps for `least_squares.py`: a column for every rule and term (Eq. 1)."""

from math import comb

import numpy as np

from granubench.core.compiled import bare_kernel
from granubench.core.lanes import item
from granubench.models.sofpnn.least_squares import Designs
from granubench.models.sofpnn.network import LINEAR, polynomial_terms


class Designer:
    """For a table that holds the signals, then the targets, and then three grades for each partition."""

    def __init__(self, apexes: np.ndarray, n_targets: int, wide: bool, max_coefficients: int) -> None:
        """`apexes` has the shape (partitions, 3), in standardised units."""
        self.apexes, self.n_targets = apexes, n_targets
        # The last count is for the padding of a structure, −1.
        self.n_functions = np.append(np.isfinite(apexes).sum(axis=1), 1)
        self.terms, self.spans = _term_table(len(apexes) // 2 if wide else 0, max_coefficients)

    def lines(self, structures: np.ndarray) -> Designs:
        """Linear regression on each node's variables. They are centred, so it needs no constant."""
        return self._designs(structures, LINEAR, np.ones(len(structures), np.int64), np.empty((0, 0, 0)))

    def nodes(self, structures: np.ndarray, slopes: np.ndarray) -> Designs:
        """The ridge draws each rule to the node's line, so a rule with few rows stays sensible."""
        n_rules = self.n_functions[structures[:, 2:]].prod(axis=1)
        return self._designs(structures, structures[:, 0], n_rules, slopes)

    def _designs(
        self, structures: np.ndarray, types: np.ndarray | int, n_rules: np.ndarray, slopes: np.ndarray
    ) -> Designs:
        n_inputs = (structures[:, 2:] >= 0).sum(axis=1)
        spans = self.spans[types, n_inputs * (1 - structures[:, 1])]
        n, most_columns = len(structures), int((n_rules * spans[:, 1]).max())
        most_steps = most_columns + 2 * int(n_rules.max()) + self.n_targets
        designs = Designs(
            np.empty((n, most_steps, 3), np.int64),
            np.zeros((n, most_steps)),
            np.column_stack([n_inputs, n_rules]),
            np.zeros((n, self.n_targets, most_columns)),
        )
        centres = np.zeros(len(self.apexes) // 2)
        _write(structures, spans, self.terms, self.apexes, self.n_functions, slopes, centres, *designs)
        return designs


def _term_table(n_wide: int, max_coefficients: int) -> tuple[np.ndarray, np.ndarray]:
    """Every polynomial's terms end to end, and its start and length by type and inputs, which is 0 for T*."""
    terms, spans, end = [], np.zeros((5, 4, 2), np.int64), 0
    for polynomial_type in (1, 2, 3, 4):
        for column, n_variables in enumerate((n_wide, 1, 2, 3)):
            # No node can afford the products of very many inputs, so they are not listed.
            if polynomial_type > 2 and column == 0 and comb(n_variables, 2) > max_coefficients:
                continue
            terms.append(polynomial_terms(polynomial_type, n_variables))
            spans[polynomial_type, column] = end, len(terms[-1])
            end += len(terms[-1])
    return np.concatenate(terms), spans


@bare_kernel
def _write(
    structures: np.ndarray,
    spans: np.ndarray,
    terms: np.ndarray,
    apexes: np.ndarray,
    n_functions: np.ndarray,
    slopes: np.ndarray,
    centres: np.ndarray,
    steps: np.ndarray,
    shifts: np.ndarray,
    sizes: np.ndarray,
    priors: np.ndarray,
) -> None:
    """`sizes` starts as each node's inputs and rules. With no `slopes`, the lines are written."""
    n_signals, n_targets, is_node = len(centres), priors.shape[1], len(slopes) > 0
    for node in range(len(structures)):
        n_inputs, n_rules, wide = item(sizes, (node, 0)), item(sizes, (node, 1)), item(structures, (node, 1))
        first_term, n_terms, s = item(spans, (node, 0)), item(spans, (node, 1)), 0
        for rule in range(n_rules):
            # The rule's firing strength is its first column. A line's is the column of ones.
            first, earlier, rest = rule * n_terms + is_node, 0, rule
            for i in range(n_inputs - 1 if is_node else -1, -1, -1):
                partition = item(structures, (node, 2 + i))
                rest, function = divmod(rest, item(n_functions, (partition,)))
                centres[partition >> 1] = item(apexes, (partition, function))
                steps[node, s, 0], steps[node, s, 1] = first, earlier
                steps[node, s, 2] = n_signals + n_targets + 3 * partition + function
                earlier, s = first, s + 1
            # Column `first + i` is linear in variable i, so a product needs only its other factor.
            for t in range(1, n_terms):
                i = item(terms, (first_term + t, 0)) - 1
                signal = i if wide else item(structures, (node, 2 + i)) >> 1
                steps[node, s, 0], steps[node, s, 1] = first + t, first + item(terms, (first_term + t, 1))
                steps[node, s, 2], shifts[node, s] = signal, item(centres, (signal,))
                s += 1
            for i in range((n_signals if wide else n_inputs) * is_node):
                centre = item(centres, (i if wide else item(structures, (node, 2 + i)) >> 1,))
                for t in range(n_targets):
                    priors[node, t, first - 1] += item(slopes, (node, t, i)) * centre
                    if n_terms > 1:
                        priors[node, t, first + i] = item(slopes, (node, t, i))
        # A variable that no premise tests is centred on its mean, which is 0 here.
        for i in range(n_inputs):
            centres[item(structures, (node, 2 + i)) >> 1] = 0.0
        n_columns = n_rules * n_terms - 1 + is_node
        for t in range(n_targets):
            steps[node, s + t, 0], steps[node, s + t, 1] = 1 + n_columns + t, 0
            steps[node, s + t, 2] = n_signals + t
        sizes[node, 0], sizes[node, 1] = s + n_targets, n_columns
