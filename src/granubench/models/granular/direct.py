"""The hidden layer of `layer.py`, compiled. Rows run along the last axis, so that every loop vectorises."""

import math

import numpy as np

from granubench.core.compiled import bare_kernel, inline, vector_exp
from granubench.models.granular.layer import Form

_FORMS = (
    *("radial", "additive", "featurewise", "information", "mamta_hanman"),
    *("sigmoid", "hanman", "shannon", "adaptive", "recursive", "hanman_membership", "hesitancy"),
)
RADIAL, ADDITIVE, FEATUREWISE, INFORMATION, MAMTA_HANMAN, SIGMOID, HANMAN, SHANNON = range(8)
ADAPTIVE, RECURSIVE, HANMAN_MEMBERSHIP = range(8, 11)
# Small enough that a block's inputs and outputs stay in the CPU's cache.
BLOCK_ROWS, BLOCK_BYTES = 1024, 2**17
# Past this many units, BLAS sums their products sooner.
MOST_COMPILED_UNITS = 128


class DirectLayer:
    """The training rows, and the hidden layer's outputs and moments on them for any centres and widths."""

    def __init__(
        self, form: Form, X: np.ndarray, targets: np.ndarray, variances: np.ndarray, real: type
    ) -> None:
        self.form = (_FORMS.index(form.name), float(form.alpha), float(form.rho), int(form.steps))
        self.variances = np.ascontiguousarray(variances)
        self.n_rows = len(X)
        self._radial, self._sums, self._add = _SINGLE if real is np.float32 else _DOUBLE
        self.units_per_granule = X.shape[1] if form.name == "featurewise" else 1
        self.n_units = len(variances) * self.units_per_granule
        if self.n_units > MOST_COMPILED_UNITS:
            self._add = _add_products_by_blas
        # `positions` are compared with the centres; `factors` hold what depends on x alone.
        self.positions = self.factors = _in_blocks(X**form.gamma if form.is_generalised else X, real)
        if form.is_generalised:
            self.factors = _in_blocks(X**form.alpha, real)
        elif form.name == "shannon":
            self.factors = _in_blocks(np.log(X), real)
        self.targets = _in_blocks(targets, real)
        self._work: np.ndarray = np.empty(self.targets.shape[2], real)
        self._at_once = max(1, BLOCK_BYTES // (self.n_units * self._work.nbytes))

    def outputs(self, block: int, centers: np.ndarray, widths: np.ndarray) -> np.ndarray:
        """Shape (len(widths), units, rows of the block). One set of centres may serve all sets of widths."""
        n_rows = min(BLOCK_ROWS, self.n_rows - block * BLOCK_ROWS)
        out = np.empty((len(widths), self.n_units, n_rows), self._work.dtype)
        arrays = self.positions[block], centers, self.variances, widths, self._work, out
        if self.form[0] == RADIAL:
            self._radial(*arrays)
        else:
            self._sums(*self.form, self.factors[block], *arrays)
        return out

    def moments(self, centers: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate, the covariances of the units with each other and with the targets."""
        shape = len(widths), self.n_units
        grams, crosses = np.zeros((*shape, self.n_units)), np.zeros((*shape, self.targets.shape[1]))
        origins, means = np.empty(shape, self._work.dtype), np.zeros(shape)
        for block, targets in enumerate(self.targets):
            for start in range(0, len(widths), self._at_once):
                stop = start + self._at_once
                hidden = self.outputs(block, centers[start:stop], widths[start:stop])
                self._add(hidden, targets, block, start, self.n_rows, origins, means, grams, crosses)
        return grams, crosses

    def slopes(self, centers: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same covariances for the units' derivatives by log width, taken by a central difference."""
        step = 1e-3
        around = np.exp([[-step], [0.0], [step]]) * widths
        sums, gram, cross = np.zeros((2, self.n_units)), np.zeros(1), np.zeros(1)
        for block, targets in enumerate(self.targets):
            below, hidden, above = self.outputs(block, centers[None], around)
            slope = (above - below) / (2 * step)
            sums += slope.sum(axis=1), hidden.sum(axis=1)
            gram, cross = gram + slope @ hidden.T, cross + slope @ targets[:, : slope.shape[1]].T
        return (gram - np.outer(*sums) / self.n_rows) / self.n_rows, cross / self.n_rows


def _in_blocks(values: np.ndarray, real: type) -> np.ndarray:
    """(rows, columns) as (blocks, columns, rows of a block), padded with zeros."""
    size = min(BLOCK_ROWS, len(values))
    blocks: np.ndarray = np.zeros((-(-len(values) // size), values.shape[1], size), real)
    for index, block in enumerate(blocks):
        rows = values[index * size : (index + 1) * size]
        block[:, : len(rows)] = rows.T
    return blocks


@inline
def _square(x: float) -> float:
    return x * x


def _fill_radial(
    positions: np.ndarray,
    centers: np.ndarray,
    variances: np.ndarray,
    widths: np.ndarray,
    work: np.ndarray,
    out: np.ndarray,
) -> None:
    n_granules, n_features = variances.shape
    real, n_rows = out.dtype.type, out.shape[2]
    for v in range(n_granules):
        total_variance = _total(variances[v])
        for s in range(len(widths)):
            if s < len(centers):
                for i in range(n_rows):
                    work[i] = 0.0
                for j in range(n_features):
                    x, c = positions[j], real(centers[s, v, j])
                    for i in range(n_rows):
                        work[i] += _square(x[i] - c)
            unit, beta = out[s, v], real(widths[s, v] / total_variance)
            for i in range(n_rows):
                unit[i] = vector_exp(-beta * work[i])


def _fill_sums(
    code: int,
    alpha: float,
    rho: float,
    steps: int,
    factors: np.ndarray,
    positions: np.ndarray,
    centers: np.ndarray,
    variances: np.ndarray,
    widths: np.ndarray,
    work: np.ndarray,
    out: np.ndarray,
) -> None:
    """Add each feature's term to its unit, where log P = a (x - c)². A helper would be compiled twice."""
    n_granules, n_features = variances.shape
    real, n_rows = out.dtype.type, out.shape[2]
    one = real(1)
    for v in range(n_granules):
        for s in range(len(widths)):
            for j in range(n_features):
                unit = out[s, v * n_features + j if code == FEATUREWISE else v]
                if j == 0 or code == FEATUREWISE:
                    for i in range(n_rows):
                        unit[i] = 0.0
                x, factor = positions[j], factors[j]
                c = real(centers[s if len(centers) > 1 else 0, v, j])
                a = real(-widths[s, v] / (2 * variances[v, j]))
                if code <= FEATUREWISE:
                    for i in range(n_rows):
                        unit[i] += vector_exp(a * _square(x[i] - c))
                elif code == INFORMATION:
                    for i in range(n_rows):
                        unit[i] += x[i] * vector_exp(a * _square(x[i] - c))
                elif code <= SIGMOID:
                    # G of Eq. 12. A whole ρ takes multiplications, which vectorise.
                    root = math.sqrt(-a - a)
                    if rho == int(rho):
                        for i in range(n_rows):
                            work[i] = -1.0
                        for _ in range(int(rho)):
                            for i in range(n_rows):
                                work[i] *= abs(x[i] - c) * root
                    else:
                        for i in range(n_rows):
                            work[i] = -((abs(x[i] - c) * root) ** rho)
                    for i in range(n_rows):
                        work[i] = vector_exp(work[i])
                    if code == MAMTA_HANMAN:
                        for i in range(n_rows):
                            unit[i] += factor[i] * work[i]
                    else:
                        for i in range(n_rows):
                            unit[i] += one / (one + vector_exp(-factor[i] * work[i]))
                elif code == HANMAN:
                    for i in range(n_rows):
                        unit[i] += x[i] * vector_exp(-x[i] * vector_exp(a * _square(x[i] - c)))
                elif code == SHANNON:
                    for i in range(n_rows):
                        unit[i] += x[i] * (factor[i] + a * _square(x[i] - c))
                elif code == ADAPTIVE:
                    for i in range(n_rows):
                        work[i] = a * _square(x[i] - c)
                    for _ in range(steps):
                        for i in range(n_rows):
                            work[i] = alpha * work[i] - x[i] * vector_exp(work[i])
                    for i in range(n_rows):
                        unit[i] += x[i] * vector_exp(work[i])
                elif code == RECURSIVE:
                    for i in range(n_rows):
                        work[i] = x[i] * vector_exp(a * _square(x[i] - c))
                    for _ in range(steps + 1):
                        for i in range(n_rows):
                            work[i] = x[i] * vector_exp(-work[i])
                    for i in range(n_rows):
                        unit[i] += work[i]
                elif code == HANMAN_MEMBERSHIP:
                    for i in range(n_rows):
                        P = vector_exp(a * _square(x[i] - c))
                        unit[i] += P * vector_exp(-x[i] * P)
                else:
                    for i in range(n_rows):
                        P = vector_exp(a * _square(x[i] - c))
                        unit[i] += x[i] * (
                            one - P * vector_exp(-x[i] * P) - (one - P) * vector_exp(-x[i] * (one - P))
                        )


def _add_products(
    outputs: np.ndarray,
    targets: np.ndarray,
    block: int,
    start: int,
    n_rows: int,
    origins: np.ndarray,
    means: np.ndarray,
    grams: np.ndarray,
    crosses: np.ndarray,
) -> None:
    """Add one block of rows to the moments of the candidates from `start` on. The last block ends them."""
    n_units = outputs.shape[1]
    for p in range(start, start + len(outputs)):
        hidden = outputs[p - start]
        for u in range(n_units):
            unit = hidden[u]
            if block == 0:  # Sums about a point near the mean lose no digits to cancellation.
                origins[p, u] = _total(unit) / unit.size
            origin = origins[p, u]
            for i in range(unit.size):
                unit[i] -= origin
            means[p, u] += _total(unit) / n_rows
            for t in range(len(targets)):
                crosses[p, u, t] += _dot(unit, targets[t]) / n_rows
            for v in range(u + 1):
                grams[p, u, v] += _dot(unit, hidden[v]) / n_rows
                if (block + 1) * BLOCK_ROWS >= n_rows:
                    grams[p, u, v] = grams[p, v, u] = grams[p, u, v] - means[p, u] * means[p, v]


def _add_products_by_blas(
    outputs: np.ndarray,
    targets: np.ndarray,
    block: int,
    start: int,
    n_rows: int,
    origins: np.ndarray,
    means: np.ndarray,
    grams: np.ndarray,
    crosses: np.ndarray,
) -> None:
    for p, hidden in enumerate(outputs, start):
        if block == 0:
            origins[p] = hidden.mean(axis=1)
        hidden -= origins[p, :, None]
        means[p] += hidden.sum(axis=1) / n_rows
        crosses[p] += hidden @ targets[:, : hidden.shape[1]].T / n_rows
        grams[p] += hidden @ hidden.T / n_rows
        if (block + 1) * BLOCK_ROWS >= n_rows:
            grams[p] -= np.outer(means[p], means[p])


@inline
def _total(values: np.ndarray) -> float:
    total = values.dtype.type(0)
    for i in range(values.size):
        total += values[i]
    return total


@inline
def _dot(left: np.ndarray, right: np.ndarray) -> float:
    total = left.dtype.type(0)
    for i in range(left.size):
        total += left[i] * right[i]
    return total


_DOUBLE, _SINGLE = (
    [bare_kernel(function, variant) for function in (_fill_radial, _fill_sums, _add_products)]
    for variant in ("", "single")
)
