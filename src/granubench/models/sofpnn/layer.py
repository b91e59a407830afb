"""One layer's view of the rows: it scores structures, and turns them into nodes in the data's units."""

from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from granubench.core.lanes import LANES, aligned_zeros, padded
from granubench.granulation.hcm import apex_table
from granubench.models.sofpnn.designs import Designer
from granubench.models.sofpnn.least_squares import Designs, fit, squared_errors
from granubench.models.sofpnn.network import CONSTANT, Node, memberships, polynomial_terms, unpadded
from granubench.models.sofpnn.spec import Settings

# Keeps the line, to which the ridge draws the rules, defined when signals are collinear.
LINE_RIDGE = 1e-3


@dataclass(frozen=True)
class Problem:
    """Features (features, rows) and targets (targets, rows). Rows after the first `n_fit` select nodes."""

    features: np.ndarray
    targets: np.ndarray
    n_fit: int
    apexes: np.ndarray
    output_bounds: np.ndarray
    settings: Settings


class Bank:
    """A set of signals, granulated and standardised once for every node that reads them."""

    def __init__(
        self, problem: Problem, signals: np.ndarray, targets: np.ndarray, apexes: np.ndarray, wide: bool
    ) -> None:
        n_fit, settings = problem.n_fit, problem.settings
        self.problem, self.apexes = problem, apexes.reshape(-1, 3)
        n_functions = np.isfinite(self.apexes).sum(axis=1)
        self.most_functions = n_functions[1::2]
        # The deviation includes the apexes' spread, for a signal that varies on selection rows alone.
        spread = np.nanmax(apexes, axis=(1, 2)) - apexes[:, 1, 0]
        self.mean, deviation = signals[:, :n_fit].mean(axis=1), signals[:, :n_fit].std(axis=1)
        deviation = np.where(deviation > 1e-6 * spread, deviation, spread)
        # An infinite scale gives a constant signal no coefficient.
        self.scale = np.where((self.most_functions > 1) & (deviation > 1e-100), deviation, np.inf)
        self.target_mean = targets[:, :n_fit].mean(axis=1)
        self.target_scale = float(targets[:, :n_fit].std()) or 1.0
        self.bounds = (problem.output_bounds - self.target_mean[:, None]) / self.target_scale

        n_signals, n_rows = signals.shape
        first_grade = n_signals + len(targets)
        self.table = aligned_zeros(first_grade + self.apexes.size, padded(n_rows) + LANES)
        rows = self.table[:, :n_rows]
        rows[:n_signals] = (signals - self.mean[:, None]) / self.scale[:, None]
        rows[n_signals:first_grade] = (targets - self.target_mean[:, None]) / self.target_scale
        for partition, peaks in enumerate(self.apexes):
            grades = memberships(signals[partition // 2], unpadded(peaks), settings.membership)
            rows[first_grade + 3 * partition :][: len(grades)] = grades
        standard = ((apexes - self.mean[:, None, None]) / self.scale[:, None, None]).reshape(-1, 3)
        self.designer = Designer(standard, len(targets), wide, settings.max_coefficients)

    def squared_errors(self, structures: np.ndarray) -> np.ndarray:
        """Step 7: each node's summed squared error on the selection rows."""
        rows = range(self.problem.n_fit, self.problem.targets.shape[1])
        return squared_errors(*self._fitted(structures), self.table, rows, self.bounds) * self.target_scale**2

    def fit(self, structures: np.ndarray) -> tuple[list[list[Node]], np.ndarray]:
        """For each target: the fitted nodes, and their outputs on all rows."""
        designs, coefficients = self._fitted(structures)
        rows = range(self.problem.targets.shape[1])
        outputs = np.empty((len(self.bounds), len(structures), len(rows)))
        squared_errors(designs, coefficients, self.table, rows, self.bounds, outputs)
        outputs *= self.target_scale
        outputs += self.target_mean[:, None, None]
        return list(map(list, zip(*map(self._nodes, structures, coefficients), strict=True))), outputs

    def _fitted(self, structures: np.ndarray) -> tuple[Designs, np.ndarray]:
        n_fit, settings = self.problem.n_fit, self.problem.settings
        slopes = fit(self.designer.lines(structures), self.table, n_fit, max(settings.ridge, LINE_RIDGE), 0.0)
        designs = self.designer.nodes(structures, slopes)
        return designs, fit(designs, self.table, n_fit, settings.ridge, settings.shrinkage)

    def _nodes(self, structure: np.ndarray, coefficients: np.ndarray) -> list[Node]:
        """The node for each target, in the data's units."""
        polynomial_type, partitions = int(structure[0]), structure[2:][structure[2:] >= 0]
        variables = np.arange(len(self.mean)) if structure[1] else partitions // 2
        if polynomial_type == CONSTANT:
            variables = variables[:0]
        granules = np.array(list(product(*map(unpadded, self.apexes[partitions]))))
        centres = np.tile(self.mean, (len(granules), 1))
        centres[:, partitions // 2] = granules
        terms = polynomial_terms(polynomial_type, len(variables))
        units = np.append(1.0, self.scale[variables])[terms].prod(axis=1)
        coefficients = coefficients[:, : len(granules) * len(terms)].reshape(-1, len(granules), len(terms))
        coefficients = coefficients * self.target_scale / units
        coefficients[:, :, 0] += self.target_mean[:, None]
        shared = {
            "inputs": partitions // 2,
            "apexes": self.apexes[partitions],
            "type": polynomial_type,
            "variables": variables,
            "centres": centres.take(variables, axis=1),
        }
        return [shared | {"coefficients": of_target} for of_target in coefficients]


class Layer:
    """The first layer's targets share the features. After it, each target reads its own earlier outputs."""

    def __init__(self, problem: Problem, earlier_outputs: list[np.ndarray] | None) -> None:
        self.problem, settings = problem, problem.settings
        self.all_signals = earlier_outputs is None and settings.consequent == "T*"
        if earlier_outputs is None:
            self.banks = [Bank(problem, problem.features, problem.targets, problem.apexes, self.all_signals)]
        else:
            self.banks = [
                Bank(problem, signals, target[None], _apexes(problem, signals, target), wide=False)
                for signals, target in zip(earlier_outputs, problem.targets, strict=True)
            ]
        self.most_functions = np.max([bank.most_functions for bank in self.banks], axis=0)

    def losses(self, structures: np.ndarray) -> np.ndarray:
        """Each node's mean squared error on the selection rows, the EPI of Eq. 2."""
        errors = sum(bank.squared_errors(structures) for bank in self.banks)
        return np.asarray(errors) / self.problem.targets[:, self.problem.n_fit :].size

    def fit(self, structures: np.ndarray) -> tuple[list[list[Node]], list[np.ndarray]]:
        """For each target: its nodes, and their outputs on all rows."""
        nodes, outputs = zip(*(bank.fit(structures) for bank in self.banks), strict=True)
        return list(chain(*nodes)), list(chain(*outputs))


def _apexes(problem: Problem, signals: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Step 3, for a later layer. A node whose output varies by rounding alone counts as constant."""
    fitting = signals[:, : problem.n_fit]
    flat = np.ptp(fitting, axis=1) <= 1e-10 * np.ptp(target[: problem.n_fit])
    return apex_table(np.where(flat[:, None], fitting[:, :1], fitting), problem.settings.granulation)
