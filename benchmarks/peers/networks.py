"""Time a peer's fit. Runs in the peers' environment: networks.py PROBLEM.npz PEER EVALUATIONS"""

import json
import sys
import time

import numpy as np

POPULATION, FULL_BUDGET, RIDGE = 10, 30_000, 1e-6


def evorbf(problem, evaluations):
    from evorbf import NiaRbfClassifier

    X, y = problem["X"], problem["y"]
    settings = {"epoch": evaluations // POPULATION - 1, "pop_size": POPULATION}
    # Of EvoRBF's objectives, accuracy is the quickest to compute.
    model = NiaRbfClassifier(
        len(problem["centers"]),
        obj_name="AS",
        optim="OriginalJA",
        optim_params=settings,
        verbose=False,
        seed=0,
    ).fit(X, y)
    return ((model.network.predict(X) - np.eye(y.max() + 1)[y]) ** 2).sum() / len(X)


class NumpyLoss:
    """Our objective in careful NumPy: nothing fixed is computed twice, and temporaries stay in cache."""

    def __init__(self, problem, model, learner):
        self.model, self.learner = model, learner
        self.X = np.ascontiguousarray(problem["X"].T)
        self.centers, self.variances = problem["centers"], problem["variances"]
        targets = np.eye(problem["y"].max() + 1)[problem["y"]]
        self.targets = targets - targets.mean(axis=0)
        self.variance = (self.targets**2).sum() / len(targets)
        self.exponents = -((self.X - self.centers[:, :, None]) ** 2) / (2 * self.variances[:, :, None])
        self.norms = (self.X**2).sum(axis=0)
        self.work, self.hidden = np.empty_like(self.X), np.empty((len(self.centers), self.X.shape[1]))
        self.sizes = [
            self.centers.size * (learner == "jaya_full"),
            len(self.centers),
            len(self.centers) * targets.shape[1] * (learner != "jaya_pinv"),
        ]

    def __call__(self, point):
        shifts, positions, weights = np.split(point, np.cumsum(self.sizes)[:2])
        self.fill_hidden(shifts, 0.01 * 400**positions)
        self.hidden -= self.hidden.mean(axis=1, keepdims=True)
        gram, cross = self.hidden @ self.hidden.T, self.hidden @ self.targets
        spread = np.sqrt(gram.diagonal() / len(self.targets) + 1e-10)
        gram = gram / np.outer(spread, spread) / len(self.targets) + RIDGE * np.eye(len(gram))
        cross = cross / spread[:, None] / len(self.targets)
        weights = weights.reshape(cross.shape) - 0.5 if weights.size else np.linalg.solve(gram, cross)
        return self.variance + (weights * (gram @ weights - 2 * cross)).sum()

    def fill_hidden(self, shifts, widths):
        centers = self.centers
        if shifts.size:
            centers = centers + np.sqrt(self.variances) * (2 * shifts.reshape(centers.shape) - 1)
        if self.model == "rbfn":
            np.matmul(-2 * centers, self.X, out=self.hidden)
            self.hidden += self.norms
            self.hidden += (centers**2).sum(axis=1, keepdims=True)
            self.hidden *= (-widths / self.variances.sum(axis=1))[:, None]
            np.exp(self.hidden, out=self.hidden)
            return
        for unit, width in enumerate(widths):
            if shifts.size:
                np.square(np.subtract(self.X, centers[unit][:, None], out=self.work), out=self.work)
                self.work *= (-width / (2 * self.variances[unit]))[:, None]
            else:
                np.multiply(self.exponents[unit], width, out=self.work)
            np.einsum("jn,jn->n", self.X, np.exp(self.work, out=self.work), out=self.hidden[unit])


def mealpy(problem, evaluations, model, learner):
    from mealpy import JA, FloatVar

    loss = NumpyLoss(problem, model, learner)
    box = FloatVar(lb=np.zeros(sum(loss.sizes)), ub=np.ones(sum(loss.sizes)))
    task = {"obj_func": loss, "bounds": box, "minmax": "min", "log_to": None}
    return (
        JA.OriginalJA(epoch=evaluations // POPULATION - 1, pop_size=POPULATION)
        .solve(task, seed=0)
        .target.fitness
    )


def main(file, peer, evaluations):
    problem, evaluations, least = dict(np.load(file)), int(evaluations), 2 * POPULATION

    def timed(count):
        start = time.process_time()
        loss = evorbf(problem, count) if peer == "evorbf" else mealpy(problem, count, *peer.split("+"))
        return time.process_time() - start, float(loss)

    # Only the search is scaled up. The set-up, which the shortest run measures, is counted once.
    set_up = min(timed(least)[0] for _ in range(2))
    seconds, loss = timed(evaluations)
    each = (seconds - set_up) / (evaluations - least)
    print(json.dumps({"seconds": set_up + each * (FULL_BUDGET - least), "loss": loss}))


if __name__ == "__main__":
    main(*sys.argv[1:])
