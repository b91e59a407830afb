"""Compiled least-squares fits of nodes (Step 6), in standardised units and in blocks of rows."""

from typing import NamedTuple

import numpy as np

from granubench.core.compiled import inline, kernel

# A block's design matrix stays in the CPU's cache, so time is proportional to the rows.
BLOCK_ROWS = 256
# Keeps the line, to which the ridge draws the rules, defined when signals are collinear.
LINE_RIDGE = 1e-3


class Rows(NamedTuple):
    """What all nodes of a layer share. The first `n_fit` rows fit a node, and the others score it."""

    signals: np.ndarray  # (signals, rows)
    targets: np.ndarray  # (targets, rows)
    grades: np.ndarray  # (partitions, 3, rows)
    apexes: np.ndarray  # (partitions, 3)
    n_functions: np.ndarray  # (partitions,)
    moments: np.ndarray  # products of [signals; targets] with themselves over the fitting rows, or empty
    terms: np.ndarray  # `polynomial_terms` of every polynomial, end to end
    term_spans: np.ndarray  # (type, number of inputs or 0 for T*, 2): each one's start and end in `terms`
    n_fit: int
    ridge: float
    shrinkage: float


@kernel
def _layout(structure: np.ndarray, rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The polynomial's variables and terms, and each rule's functions and centre."""
    n_inputs, n_rules = 0, 1
    while n_inputs < 3 and structure[2 + n_inputs] >= 0:
        n_rules *= rows.n_functions[structure[2 + n_inputs]]
        n_inputs += 1
    wide = structure[1] == 1
    variables = np.empty(len(rows.signals) if wide else n_inputs, np.int64)
    for i in range(len(variables)):
        variables[i] = i if wide else structure[2 + i] // 2
    # A variable that no premise tests is centred on its mean, which is 0 here.
    functions, centres = np.empty((n_rules, n_inputs), np.int64), np.zeros((n_rules, len(variables)))
    for rule in range(n_rules):
        rest = rule
        for i in range(n_inputs - 1, -1, -1):
            partition = structure[2 + i]
            functions[rule, i] = rest % rows.n_functions[partition]
            rest //= rows.n_functions[partition]
            centres[rule, partition // 2 if wide else i] = rows.apexes[partition, functions[rule, i]]
    span = rows.term_spans[structure[0], 0 if wide else n_inputs]
    return variables, rows.terms[span[0] : span[1]], functions, centres


@kernel
def _design(structure: np.ndarray, layout: tuple, rows: Rows, start: int, stop: int) -> np.ndarray:
    """Firing strength × term for each rule and term, and then the targets: shape (columns, rows)."""
    variables, terms, functions, centres = layout
    n, n_coefficients = stop - start, len(functions) * len(terms)
    design = np.empty((n_coefficients + len(rows.targets), n))
    factors = np.empty((1 + len(variables), n))
    for rule in range(len(functions)):
        first = rule * len(terms)
        for r in range(n):
            design[first, r] = 1.0
        for i in range(functions.shape[1]):
            grades = rows.grades[structure[2 + i], functions[rule, i], start:stop]
            for r in range(n):
                design[first, r] *= grades[r]
        for i in range(len(variables)):
            signal, centre = rows.signals[variables[i], start:stop], centres[rule, i]
            for r in range(n):
                factors[1 + i, r] = signal[r] - centre
        # Column `first + i` is linear in variable i, so a product needs only its other factor.
        for t in range(1, len(terms)):
            factor, earlier = terms[t, 0], first + terms[t, 1]
            for r in range(n):
                design[first + t, r] = design[earlier, r] * factors[factor, r]
    for t in range(len(rows.targets)):
        target = rows.targets[t, start:stop]
        for r in range(n):
            design[n_coefficients + t, r] = target[r]
    return design


@inline
def _dot(matrix: np.ndarray, i: int, j: int, length: int) -> float:
    total = 0.0
    for k in range(length):
        total += matrix[i, k] * matrix[j, k]
    return total


@kernel
def _solve(system: np.ndarray, n: int, ridge: float) -> np.ndarray:
    """Solve (A + ridge·I)·x = b by Cholesky, in place. A is the first n rows, and each later row is a b."""
    for j in range(n):
        # Rounding may take a pivot of collinear columns below the ridge, its true least value.
        pivot = max(system[j, j] - _dot(system, j, j, j), 1e-13 * system[j, j]) + ridge
        system[j, j] = inverse = 1 / np.sqrt(pivot)
        for i in range(j + 1, len(system)):
            system[i, j] = (system[i, j] - _dot(system, i, j, j)) * inverse
    for b in range(n, len(system)):
        for j in range(n - 1, -1, -1):
            system[b, j] = solved = system[b, j] * system[j, j]
            for k in range(j):
                system[b, k] -= solved * system[j, k]
    return system[n:]


@kernel
def _slopes(variables: np.ndarray, rows: Rows) -> np.ndarray:
    """The linear regression of each target on `variables`."""
    n = len(variables)
    system = np.empty((n + len(rows.targets), n))
    for i in range(len(system)):
        source = variables[i] if i < n else len(rows.signals) + i - n
        if len(rows.moments):
            for j in range(n):
                system[i, j] = rows.moments[source, variables[j]]
            continue
        values = rows.signals[source] if i < n else rows.targets[i - n]
        for j in range(n):
            total = 0.0
            for r in range(rows.n_fit):
                total += values[r] * rows.signals[variables[j], r]
            system[i, j] = total
    return _solve(system, n, max(rows.ridge, LINE_RIDGE))


@kernel
def _noise(system: np.ndarray, n: int, rows: Rows) -> float:
    """The variance that the node's n coefficients leave unexplained, as a share of the targets'."""
    solutions, residual = _solve(system.copy(), n, rows.ridge), 0.0
    for t in range(len(solutions)):
        residual += system[n + t, n + t]
        for j in range(n):
            residual -= solutions[t, j] * system[n + t, j]
    return max(residual, 0.0) / (len(solutions) * max(rows.n_fit - n, 1))


@kernel
def _coefficients(structure: np.ndarray, layout: tuple, rows: Rows) -> np.ndarray:
    """All rules' coefficients from one ridge fit. Row t holds target t's, in its first columns."""
    variables, terms, functions, centres = layout
    n = len(functions) * len(terms)
    block = _design(structure, layout, rows, 0, min(BLOCK_ROWS, rows.n_fit))
    system = np.dot(block, block.T)
    for start in range(BLOCK_ROWS, rows.n_fit, BLOCK_ROWS):
        block = _design(structure, layout, rows, start, min(start + BLOCK_ROWS, rows.n_fit))
        products = np.dot(block, block.T)
        for i in range(len(system)):
            for j in range(i + 1):
                system[i, j] += products[i, j]
    ridge = rows.ridge
    if rows.shrinkage > 0:
        ridge += rows.shrinkage * _noise(system, n, rows)
    # The ridge draws each rule to the line through all rows, so a rule with few rows stays sensible.
    slopes = _slopes(variables, rows)
    for t in range(len(slopes)):
        for rule in range(len(functions)):
            for i in range(len(variables)):
                pull = ridge * slopes[t, i]
                system[n + t, rule * len(terms)] += pull * centres[rule, i]
                if len(terms) > 1:
                    system[n + t, rule * len(terms) + 1 + i] += pull
    return _solve(system, n, ridge)


@kernel
def fit_node(structure: np.ndarray, rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A node's variables, its rules' centres, and its coefficients of shape (targets, rules × terms)."""
    layout = _layout(structure, rows)
    variables, terms, functions, centres = layout
    return variables, centres, _coefficients(structure, layout, rows)[:, : len(functions) * len(terms)]


@kernel
def selection_errors(structures: np.ndarray, rows: Rows, bounds: np.ndarray) -> np.ndarray:
    """Step 7: each node's summed squared error on the selection rows, of shape (nodes, targets)."""
    n_targets, n_rows = rows.targets.shape
    errors = np.zeros((len(structures), n_targets))
    for index in range(len(structures)):
        structure = structures[index]
        layout = _layout(structure, rows)
        coefficients = _coefficients(structure, layout, rows)
        for start in range(rows.n_fit, n_rows, BLOCK_ROWS):
            block = _design(structure, layout, rows, start, min(start + BLOCK_ROWS, n_rows))
            n = len(block) - n_targets
            for t in range(n_targets):
                output = np.zeros(block.shape[1])
                for column in range(n):
                    coefficient = coefficients[t, column]
                    for r in range(len(output)):
                        output[r] += coefficient * block[column, r]
                total = 0.0
                for r in range(len(output)):
                    held = min(max(output[r], bounds[t, 0]), bounds[t, 1])
                    total += np.inf if np.isnan(output[r]) else (held - block[n + t, r]) ** 2
                errors[index, t] += total
    return errors
