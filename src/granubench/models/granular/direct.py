"""The hidden layer of `layer.py`, compiled. Rows run along the last axis, so that every loop vectorises."""

import numpy as np

from granubench.core.compiled import inline, kernel, vector_exp
from granubench.models.granular.layer import Form

_FORMS = (
    *("radial", "additive", "featurewise", "information", "mamta_hanman"),
    *("sigmoid", "hanman", "shannon", "adaptive", "hesitancy"),
)
RADIAL, ADDITIVE, FEATUREWISE, INFORMATION, MAMTA_HANMAN, SIGMOID, HANMAN, SHANNON, ADAPTIVE, _ = range(10)
# Small enough that a block's inputs and outputs stay in the CPU's cache.
BLOCK_ROWS = 1024


class DirectLayer:
    """The training rows, and the hidden layer's outputs and moments on them for any centres and widths."""

    def __init__(
        self, form: Form, X: np.ndarray, targets: np.ndarray, variances: np.ndarray, real: type
    ) -> None:
        self.form = (_FORMS.index(form.name), float(form.alpha), float(form.rho), int(form.steps))
        self.variances = np.ascontiguousarray(variances)
        self.n_rows, self._moments = len(X), _single_moments if real is np.float32 else _double_moments
        self.units_per_granule = X.shape[1] if form.name == "featurewise" else 1
        self.n_units = len(variances) * self.units_per_granule
        # `positions` are compared with the centres; `factors` hold what depends on x alone.
        self.positions = self.factors = _in_blocks(X**form.gamma if form.is_generalised else X, real)
        if form.is_generalised:
            self.factors = _in_blocks(X**form.alpha, real)
        elif form.name == "shannon":
            self.factors = _in_blocks(np.log(X), real)
        self.targets = _in_blocks(targets, real)

    def outputs(self, block: int, centers: np.ndarray, widths: np.ndarray) -> np.ndarray:
        """Shape (len(widths), units, rows of the block), for several sets of widths."""
        n_rows = min(BLOCK_ROWS, self.n_rows - block * BLOCK_ROWS)
        out = np.empty((len(widths), self.n_units, n_rows), self.positions.dtype)
        _outputs(self.form, self.positions[block], self.factors[block], centers, self.variances, widths, out)
        return out

    def moments(self, centers: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each candidate, the covariances of the units with each other and with the targets."""
        inputs = (self.positions, self.factors, self.targets)
        return self._moments(self.form, *inputs, self.n_rows, self.n_units, centers, self.variances, widths)

    def slopes(self, centers: np.ndarray, widths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same covariances for the units' derivatives by log width, taken by a central difference."""
        step = 1e-3
        around = np.exp([[-step], [0.0], [step]]) * widths
        sums, gram, cross = np.zeros((2, self.n_units)), np.zeros(1), np.zeros(1)
        for block, targets in enumerate(self.targets):
            below, hidden, above = self.outputs(block, centers, around)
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
def _generalised_gaussian(x: np.ndarray, center: float, root: float, rho: float, out: np.ndarray) -> None:
    """G of Eq. 12. A whole ρ takes multiplications, which vectorise."""
    if rho == int(rho):
        out[:] = -1.0
        for _ in range(int(rho)):
            for i in range(out.size):
                out[i] *= abs(x[i] - center) * root
    else:
        for i in range(out.size):
            out[i] = -((abs(x[i] - center) * root) ** rho)
    for i in range(out.size):
        out[i] = vector_exp(out[i])


@inline
def _add_term(
    form: tuple, x: np.ndarray, factor: np.ndarray, c: float, a: float, work: np.ndarray, out: np.ndarray
) -> None:
    """Add one feature's term to a unit, where log P = a (x - c)²."""
    code, alpha, rho, steps = form
    one = type(c)(1)
    if code in (ADDITIVE, FEATUREWISE):
        for i in range(out.size):
            out[i] += vector_exp(a * (x[i] - c) ** 2)
    elif code == INFORMATION:
        for i in range(out.size):
            out[i] += x[i] * vector_exp(a * (x[i] - c) ** 2)
    elif code == MAMTA_HANMAN:
        _generalised_gaussian(x, c, np.sqrt(-a - a), rho, work)
        for i in range(out.size):
            out[i] += factor[i] * work[i]
    elif code == SIGMOID:
        _generalised_gaussian(x, c, np.sqrt(-a - a), rho, work)
        for i in range(out.size):
            out[i] += one / (one + vector_exp(-factor[i] * work[i]))
    elif code == HANMAN:
        for i in range(out.size):
            out[i] += x[i] * vector_exp(-x[i] * vector_exp(a * (x[i] - c) ** 2))
    elif code == SHANNON:
        for i in range(out.size):
            out[i] += x[i] * (factor[i] + a * (x[i] - c) ** 2)
    elif code == ADAPTIVE:
        for i in range(out.size):
            work[i] = a * (x[i] - c) ** 2
        for _ in range(steps):
            for i in range(out.size):
                work[i] = alpha * work[i] - x[i] * vector_exp(work[i])
        for i in range(out.size):
            out[i] += x[i] * vector_exp(work[i])
    else:
        for i in range(out.size):
            P = vector_exp(a * (x[i] - c) ** 2)
            out[i] += x[i] * (one - P * vector_exp(-x[i] * P) - (one - P) * vector_exp(-x[i] * (one - P)))


@inline
def _fill_outputs(
    form: tuple,
    positions: np.ndarray,
    factors: np.ndarray,
    centers: np.ndarray,
    variances: np.ndarray,
    widths: np.ndarray,
    out: np.ndarray,
) -> None:
    n_granules, n_features = centers.shape
    real, work = out.dtype.type, np.empty(out.shape[2], out.dtype)
    for v in range(n_granules):
        if form[0] == RADIAL:
            work[:] = 0.0
            for j in range(n_features):
                x, c = positions[j], real(centers[v, j])
                for i in range(work.size):
                    work[i] += (x[i] - c) ** 2
            total_variance = variances[v].sum()
            for s in range(len(widths)):
                unit, beta = out[s, v], real(widths[s, v] / total_variance)
                for i in range(work.size):
                    unit[i] = vector_exp(-beta * work[i])
            continue
        for s in range(len(widths)):
            for j in range(n_features):
                unit = out[s, v * n_features + j if form[0] == FEATUREWISE else v]
                if j == 0 or form[0] == FEATUREWISE:
                    unit[:] = 0.0
                a = real(-widths[s, v] / (2 * variances[v, j]))
                _add_term(form, positions[j], factors[j], real(centers[v, j]), a, work, unit)


def _moments(
    form: tuple,
    positions: np.ndarray,
    factors: np.ndarray,
    targets: np.ndarray,
    n_rows: int,
    n_units: int,
    centers: np.ndarray,
    variances: np.ndarray,
    widths: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    n_candidates, n_targets = len(widths), targets.shape[1]
    grams, crosses = np.zeros((n_candidates, n_units, n_units)), np.zeros((n_candidates, n_units, n_targets))
    origins, means = np.empty((n_candidates, n_units), positions.dtype), np.zeros((n_candidates, n_units))
    for block in range(len(positions)):
        out = np.empty((1, n_units, min(BLOCK_ROWS, n_rows - block * BLOCK_ROWS)), positions.dtype)
        hidden = out[0]
        for p in range(n_candidates):
            _fill_outputs(
                form, positions[block], factors[block], centers[p], variances, widths[p : p + 1], out
            )
            for u in range(n_units):
                unit = hidden[u]
                if block == 0:  # Sums about a point near the mean lose no digits to cancellation.
                    origins[p, u] = _total(unit) / unit.size
                origin = origins[p, u]
                for i in range(unit.size):
                    unit[i] -= origin
                means[p, u] += _total(unit) / n_rows
                for t in range(n_targets):
                    crosses[p, u, t] += _dot(unit, targets[block, t]) / n_rows
                for v in range(u + 1):
                    grams[p, u, v] += _dot(unit, hidden[v]) / n_rows
    for p in range(n_candidates):
        for u in range(n_units):
            for v in range(u + 1):
                grams[p, u, v] = grams[p, v, u] = grams[p, u, v] - means[p, u] * means[p, v]
    return grams, crosses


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


_outputs = kernel(_fill_outputs.py_func)
_double_moments, _single_moments = kernel(_moments), kernel(_moments, variant="single")
