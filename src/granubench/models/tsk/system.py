"""A fitted system, and its output."""

from dataclasses import dataclass

import numpy as np

from granubench.models.tsk.conclusions import outputs
from granubench.models.tsk.gram import BLOCK_ROWS
from granubench.models.tsk.premises import Premises


def terms_of(inputs: np.ndarray, is_linear: bool) -> np.ndarray:
    """What a conclusion's coefficients multiply."""
    ones = np.ones((1, inputs.shape[1]))
    return np.vstack([ones, inputs]) if is_linear else ones


@dataclass(frozen=True)
class System:
    premises: Premises
    sets: np.ndarray
    coefficients: np.ndarray

    @property
    def is_linear(self) -> bool:
        return self.coefficients.shape[2] > 1

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """From scaled inputs (features, rows) to outputs (rows, outputs)."""
        blocks = np.split(inputs, range(BLOCK_ROWS, inputs.shape[1], BLOCK_ROWS), axis=1)
        return np.vstack([self._outputs(block).T for block in blocks])

    def _outputs(self, inputs: np.ndarray) -> np.ndarray:
        strengths = self.premises.strengths(self.sets, inputs)
        return outputs(self.coefficients, strengths, terms_of(inputs, self.is_linear))
