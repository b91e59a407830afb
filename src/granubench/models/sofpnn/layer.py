"""One layer's view of the rows: it scores structures, and turns them into nodes in the data's units."""

from dataclasses import dataclass
from math import comb

import numpy as np

from granubench.granulation.hcm import apex_table
from granubench.models.sofpnn.least_squares import Rows, fit_node, selection_errors
from granubench.models.sofpnn.network import (
    CONSTANT,
    Node,
    layer_output,
    memberships,
    polynomial_terms,
    unpadded,
)
from granubench.models.sofpnn.spec import Settings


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
        self.signals, self.apexes = signals, apexes.reshape(-1, 3)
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

        grades = np.zeros((len(self.apexes), 3, signals.shape[1]))
        for partition, peaks in enumerate(self.apexes):
            grades[partition, : n_functions[partition]] = memberships(
                signals[partition // 2], unpadded(peaks), settings.membership
            )
        standard = np.empty((len(signals) + len(targets), signals.shape[1]))
        standard[: len(signals)] = (signals - self.mean[:, None]) / self.scale[:, None]
        standard[len(signals) :] = (targets - self.target_mean[:, None]) / self.target_scale
        # With more signals than rows, all their products would outgrow the data, and few are ever needed.
        tabled = standard[: len(standard) if len(signals) <= n_fit else 0, :n_fit]
        self.rows = Rows(
            standard[: len(signals)],
            standard[len(signals) :],
            grades,
            ((apexes - self.mean[:, None, None]) / self.scale[:, None, None]).reshape(-1, 3),
            n_functions,
            tabled @ tabled.T,
            *_term_table(len(signals) if wide else 0, settings.max_coefficients),
            n_fit,
            settings.ridge,
            settings.shrinkage,
        )

    def squared_errors(self, structures: np.ndarray) -> np.ndarray:
        return selection_errors(structures, self.rows, self.bounds).sum(axis=1) * self.target_scale**2

    def nodes(self, structure: np.ndarray) -> list[Node]:
        """The fitted node for each target."""
        variables, centres, coefficients = fit_node(structure, self.rows)
        polynomial_type, partitions = int(structure[0]), structure[2:][structure[2:] >= 0]
        if polynomial_type == CONSTANT:
            variables, centres = variables[:0], centres[:, :0]
        scale = self.scale[variables]
        units = np.append(1.0, scale)[polynomial_terms(polynomial_type, len(variables))].prod(axis=1)
        coefficients = coefficients.reshape(-1, len(centres), len(units)) * self.target_scale / units
        coefficients[:, :, 0] += self.target_mean[:, None]
        shared = {
            "inputs": partitions // 2,
            "apexes": self.apexes[partitions],
            "type": polynomial_type,
            "variables": variables,
            "centres": self.mean[variables] + centres * np.where(np.isfinite(scale), scale, 0),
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
        shape, bounds = self.problem.settings.membership, self.problem.output_bounds
        nodes, outputs = [], []
        for bank in self.banks:
            for of_target in zip(*map(bank.nodes, structures), strict=True):
                nodes.append(list(of_target))
                outputs.append(layer_output(nodes[-1], bank.signals, shape, bounds))
        return nodes, outputs


def _apexes(problem: Problem, signals: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Step 3, for a later layer. A node whose output varies by rounding alone counts as constant."""
    fitting = signals[:, : problem.n_fit]
    flat = np.ptp(fitting, axis=1) <= 1e-10 * np.ptp(target[: problem.n_fit])
    return apex_table(np.where(flat[:, None], fitting[:, :1], fitting), problem.settings.granulation)


def _term_table(n_wide: int, max_coefficients: int) -> tuple[np.ndarray, np.ndarray]:
    terms, spans, end = [], np.zeros((5, 4, 2), np.int64), 0
    for polynomial_type in (1, 2, 3, 4):
        for column, n_variables in enumerate((n_wide, 1, 2, 3)):
            # No node can afford the products of very many inputs, so they are not listed.
            if polynomial_type > 2 and column == 0 and comb(n_variables, 2) > max_coefficients:
                continue
            terms.append(polynomial_terms(polynomial_type, n_variables))
            spans[polynomial_type, column] = end, end + len(terms[-1])
            end += len(terms[-1])
    return np.concatenate(terms), spans
