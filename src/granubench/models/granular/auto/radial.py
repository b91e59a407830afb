"""`auto` for radial units: the weighted mean of a few networks over the same granules.

Their units and ridges are chosen on a sample of the rows, and their weights are then solved on all of them.
Beyond `MOST_OWN_GRANULES` rows the networks share one solution, at a cost that is linear in the rows.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from granubench.granulation.kmeans import cluster_centers
from granubench.models.granular.auto import kernel_ridge, likelihoods
from granubench.models.granular.auto.directions import gradient_directions
from granubench.models.granular.auto.members import Member, MemberSearch, NoEvaluationsLeft
from granubench.models.granular.auto.rows import Examples
from granubench.models.granular.metric_layer import MetricLayer, RadialUnit, among
from granubench.models.granular.readout import Network
from granubench.models.granular.trainers import NetworkProblem, Trained
from granubench.models.probabilities import fit_sharpness

# Directions are learned from so many rows, and a warped unit from half as many unless the table is large.
PILOT_ROWS = 1600
# Up to so many distinct rows, each is a granule. More are clustered, from so many candidates.
MOST_OWN_GRANULES, CLUSTERS, CANDIDATES = 4000, 2500, 20_000
# A regression's members can differ a hundredfold in error, so their shares fall with this power of it.
# A classifier's are fixed, which did better: held-out error flatters a unit that has seen the labels.
SHARE_POWER, LEAST_SHARE = 4, 0.01
# Each class costs the probit likelihood a factorisation in each step.
MOST_PROBIT_CLASSES = 4
# Widths, as multiples of the median distance. A very wide Gaussian network is all but linear.
EUCLIDEAN, GAUSSIAN = (2.0,), tuple(4.0 ** np.arange(-2, 7))
BLOCK_ROWS = 2048


def train(problem: NetworkProblem) -> Trained:
    X, rng, mean = problem.X, np.random.default_rng(problem.seed), problem.targets.mean(axis=0)
    given = Examples(X, problem.targets - mean, np.ones(len(X)), problem.groups, problem.horizon)
    search = MemberSearch(given.shuffled(rng), mean, problem.params.budget, rng)
    rows = search.rows.merged()
    is_large = len(rows.X) > MOST_OWN_GRANULES
    members, shares, sharpness = _with_shares(list(_members(search, is_large)), search)
    centers = _clustered(rows, members[shares.argmax()], search, rng) if is_large else rows.X
    units, ones = [member.unit for member in members], np.ones_like(centers)
    layer = MetricLayer(problem.form, centers, ones, ones[:, 0], search.relevance, units)
    weights, bias = (_solve_jointly if is_large else _solve_each)(layer, members, shares, search, rows)
    network = Network(layer, weights, mean + bias)
    # On a large table, another pass over all rows would add a third to the time.
    some = rows.last(MOST_OWN_GRANULES)
    outputs = network(some.X)
    loss = np.average(((outputs - mean - some.targets) ** 2).sum(axis=1), weights=some.counts)
    among_copies = ((given.targets**2).sum() - rows.counts @ (rows.targets**2).sum(axis=1)) / len(X)
    classes = (network(centers) if is_large else outputs).argmax(axis=1)
    return Trained(
        network, float(loss + max(among_copies, 0)), classes, search.evaluations, sharpness=sharpness
    )


def _members(search: MemberSearch, is_large: bool) -> Iterator[Member]:
    """The networks, for as long as the budget lasts."""
    n_outputs = len(search.mean)
    with suppress(NoEvaluationsLeft):
        yield search.product()
        directions, stretch = _learned_directions(search)
        yield search.radial(directions * stretch**0.25, "sqeuclidean", GAUSSIAN)
        if n_outputs == 1:
            yield search.radial(directions * stretch**0.5, "euclidean", EUCLIDEAN)
            yield search.radial(search.standard, "sqeuclidean", GAUSSIAN)
        if is_large:  # A joint solution is by plain least squares.
            yield search.warped(likelihoods.normal, PILOT_ROWS)
            return
        is_probit = 1 < n_outputs <= MOST_PROBIT_CLASSES
        yield search.warped(likelihoods.probit if is_probit else likelihoods.normal, PILOT_ROWS // 2)
        if n_outputs == 1:
            yield search.warped(likelihoods.student, PILOT_ROWS // 2)


def _learned_directions(search: MemberSearch) -> tuple[np.ndarray, np.ndarray]:
    """Directions among the features, and how much a pilot network changes along each."""
    pilot, rows = search.radial(search.standard, "euclidean", EUCLIDEAN), search.rows.last(PILOT_ROWS)
    weights = kernel_ridge.weights_at_rows(among(pilot.unit, rows.X), rows, _ridge(pilot, search, rows))
    vectors, values = gradient_directions(pilot.unit.placed(rows.X), weights)
    return search.standard[:, None] * vectors, values


def _ridge(member: Member, search: MemberSearch, rows: Examples) -> float:
    """The member's ridge, scaled up by the rows per group, since those rows largely repeat each other."""
    return member.ridge * max(rows.rows_per_group / search.sample.rows_per_group, 1)


def _with_shares(members: list[Member], search: MemberSearch) -> tuple[list[Member], np.ndarray, float]:
    """The members worth solving, radial ones first; their shares; and a classifier's sharpness."""
    shares, sharpness = np.array([2.0 if member.stand_ins else 1.0 for member in members]), 1.0
    if len(search.mean) == 1:
        errors = np.array([member.error for member in members]) + 1e-30
        shares *= (errors.min() / errors) ** SHARE_POWER
    else:
        # Logits are averaged. Least squares all take the first member's scale, which no learning flatters.
        judges = [member if member.is_probit else members[0] for member in members]
        targets = search.sample.targets[search.scored] + search.mean
        own = [fit_sharpness(judge.outputs[search.scored] + search.mean, targets) for judge in judges]
        shares, sharpness = shares * own, float(np.average(own, weights=shares))
    kept = np.flatnonzero(shares >= LEAST_SHARE * shares.max())
    kept = np.array(sorted(kept, key=lambda index: not isinstance(members[index].unit, RadialUnit)))
    return [members[index] for index in kept], shares[kept] / shares[kept].sum(), sharpness


def _clustered(rows: Examples, member: Member, search: MemberSearch, rng: np.random.Generator) -> np.ndarray:
    """Granules lie thickest where they are needed: among the rows that the member gets wrong."""
    rows, sample, unit = rows.last(CANDIDATES), search.sample, member.unit
    weights = kernel_ridge.weights_at_rows(among(unit, sample.X), sample, member.ridge)
    outputs = unit.between(unit.placed(rows.X), unit.placed(sample.X)) @ weights + weights.sum(axis=0)
    squares = ((outputs - rows.targets) ** 2).sum(axis=1) + 1e-30
    # A draw without replacement, in proportion to the squared errors.
    drawn = rows.X[np.argsort(rng.exponential(size=len(squares)) / squares)[: CLUSTERS * 3 // 2]]
    # The floor lets the centres be mapped back, also along a feature of no relevance.
    metric = np.maximum(search.relevance, 1e-3 * search.relevance.max() or 1.0)
    return cluster_centers(drawn * metric, CLUSTERS, int(rng.integers(2**31))) / metric


def _solve_each(
    layer: MetricLayer, members: list[Member], shares: np.ndarray, search: MemberSearch, rows: Examples
) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the bias of the mean of the networks, where each row is a granule."""
    weights, bias = [], np.zeros(len(search.mean))
    for member, share in zip(members, shares, strict=True):
        units = among(member.unit, rows.X)
        if member.stand_ins:
            columns = [
                kernel_ridge.weights_at_rows(units, own.merged(), member.ridge) for own in member.stand_ins
            ]
            own_weights = np.hstack(columns) @ member.readout
        else:
            own_weights = kernel_ridge.weights_at_rows(units, rows, _ridge(member, search, rows))
        weights.append(share * own_weights)
        if member.is_probit:
            bias += share * (own_weights.sum(axis=0) + 1 / len(bias) - search.mean)
        else:  # The errors average 0, also where outliers on one side were given little weight.
            bias -= share * np.average(units @ own_weights, axis=0, weights=rows.counts)
    return np.vstack(weights), bias


def _solve_jointly(
    layer: MetricLayer, members: list[Member], shares: np.ndarray, search: MemberSearch, rows: Examples
) -> tuple[np.ndarray, np.ndarray]:
    """The same for one network whose unit is the sum of the members', as if their processes were added."""
    factors, ridge, sample = [], 0.0, search.sample
    for member, share in zip(members, shares, strict=True):
        weights = kernel_ridge.weights_at_rows(among(member.unit, sample.X), sample, member.ridge)
        # The likeliest variance of the member's process.
        factors.append(float(share * (weights * sample.targets).mean()) + 1e-30)
        ridge += factors[-1] * _ridge(member, search, rows)
    factors, ridge = [factor / sum(factors) for factor in factors], ridge / sum(factors)

    def summed(X: np.ndarray, precision: type) -> np.ndarray:
        units: np.ndarray = np.zeros((len(X), len(layer.centers)), precision)
        for block, index, part in layer.parts(X):
            part *= factors[index]
            units[block] += part.astype(precision, copy=False)
        return units

    among_centers = summed(layer.centers, np.float64)
    # Single precision is twice as fast, but acts as one more ridge. That costs a number its finest detail.
    precision = np.float32 if len(search.mean) > 1 else np.float64
    blocks = (slice(start, start + BLOCK_ROWS) for start in range(0, len(rows.X), BLOCK_ROWS))
    hidden = ((block, summed(rows.X[block], precision)) for block in blocks)
    weights, bias = kernel_ridge.weights_at_centers(hidden, among_centers, rows, ridge)
    return np.vstack([factor * weights for factor in factors]), bias
