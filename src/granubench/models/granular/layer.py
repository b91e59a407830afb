"""The hidden layer in plain NumPy, as the paper states it.

Fitted models predict with this, and tests hold the compiled fast path to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from granubench.core.errors import UserError

_BLOCK_VALUES = 1 << 15


@dataclass(frozen=True)
class Form:
    """A kind of hidden unit, with the constants of Eq. 12, 13, 15 and 20."""

    name: str
    alpha: float = 1.0
    gamma: float = 1.0
    rho: float = 3.0
    steps: int = 1

    @property
    def is_generalised(self) -> bool:
        """Whether it is built on the generalised Gaussian G in place of P."""
        return self.name in ("mamta_hanman", "sigmoid")

    def check_domain(self, X: np.ndarray) -> None:
        takes_roots = self.is_generalised and (self.alpha % 1 or self.gamma % 1)
        if (self.name == "shannon" or takes_roots) and X.min() <= 0:
            raise UserError(
                f"the form {self.name!r} needs inputs above 0, but one is {X.min():g}; set scale to true"
            )
        # Below 0, each step of Eq. 15 raises e to the last one's size.
        if self.name == "recursive" and X.min() < 0:
            raise UserError(
                f"the form {self.name!r} needs inputs of 0 or more, but one is {X.min():g}; set scale to true"
            )


@dataclass(frozen=True)
class HiddenLayer:
    """Granules, each with a centre and variance for every feature and a width factor s.

    `relevance` multiplies s for one feature in all granules. Only the learner `auto` sets it.
    """

    form: Form
    centers: np.ndarray
    variances: np.ndarray
    widths: np.ndarray
    relevance: np.ndarray

    @property
    def block_rows(self) -> int:
        per_row = len(self.centers) if self.form.name == "radial" else self.centers.size
        return max(16, _BLOCK_VALUES // per_row)

    def weighted(self, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The hidden outputs times `weights`, without holding them all."""
        outputs = np.empty((len(X), weights.shape[1]))
        for rows, hidden in self.blocks(X):
            outputs[rows] = hidden @ weights
        return outputs

    def blocks(self, X: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """The outputs, a few rows at a time, so that memory does not grow with the rows."""
        size = self.block_rows
        for start in range(0, len(X), size):
            yield slice(start, start + size), self(X[start : start + size])

    def __call__(self, X: np.ndarray) -> np.ndarray:
        """The outputs, of shape (rows, units)."""
        if self.form.name == "radial":
            beta = self.widths / self.variances.sum(axis=1)  # §3.2
            return np.exp(-beta * self._squared_distances(X))
        terms = self.terms(X)
        return terms.reshape(len(X), -1) if self.form.name == "featurewise" else terms.sum(axis=2)

    def memberships(self, X: np.ndarray) -> np.ndarray:
        """P or G, of shape (rows, granules, features). A radial unit is the product of its memberships."""
        power = self.form.rho if self.form.is_generalised else 2
        positions = X**self.form.gamma if self.form.is_generalised else X
        return 0.5 ** (np.abs((positions[:, None, :] - self.centers) / self.spreads()) ** power)

    def spreads(self) -> np.ndarray:
        """The distance from each centre at which membership is one half."""
        sharpness = self.widths[:, None] * self.relevance
        if self.form.is_generalised:
            return np.log(2) ** (1 / self.form.rho) * np.sqrt(self.variances / sharpness)
        is_radial = self.form.name == "radial"
        variances = self.variances.sum(axis=1, keepdims=True) if is_radial else 2 * self.variances
        return np.sqrt(np.log(2) * variances / sharpness)

    def terms(self, X: np.ndarray) -> np.ndarray:
        """Each feature's part in each granule's output, of shape (rows, granules, features)."""
        form, x = self.form, X[:, None, :]
        sharpness = self.widths[:, None] * self.relevance / self.variances
        if form.is_generalised:
            G = np.exp(-((sharpness * (x**form.gamma - self.centers) ** 2) ** (form.rho / 2)))
            information = x**form.alpha * G  # Eq. 12
            return information if form.name == "mamta_hanman" else 1 / (1 + np.exp(-information))  # Eq. 13
        log_P = -sharpness / 2 * (x - self.centers) ** 2
        P = np.exp(log_P)
        match form.name:
            case "additive" | "featurewise":  # §2.2, Eq. 3
                return P
            case "information":  # Eq. 8, 24
                return x * P
            case "hanman":  # Eq. 14
                return x * np.exp(-x * P)
            case "recursive":
                H = x * np.exp(-x * P)  # Eq. 14
                for _ in range(form.steps):
                    H = x * np.exp(-H)  # Eq. 15
                return H
            case "hanman_membership":  # Eq. 18
                return P * np.exp(-x * P)
            case "shannon":  # Eq. 28, with log H formed analytically because P underflows
                return x * (np.log(x) + log_P)
            case "adaptive":
                for _ in range(form.steps):
                    log_P = form.alpha * log_P - x * np.exp(log_P)  # Eq. 20
                return x * np.exp(log_P)
            case "hesitancy":  # Eq. 22
                return x * (1 - P * np.exp(-x * P) - (1 - P) * np.exp(-x * (1 - P)))
        raise ValueError(f"the form {form.name!r} has no term for each feature")

    def _squared_distances(self, X: np.ndarray) -> np.ndarray:
        # Measuring from the centres' mean keeps the expanded square from cancelling digits.
        origin, root = self.centers.mean(axis=0), np.sqrt(self.relevance)
        x, c = (X - origin) * root, (self.centers - origin) * root
        return np.maximum((x**2).sum(axis=1)[:, None] - 2 * x @ c.T + (c**2).sum(axis=1), 0)
