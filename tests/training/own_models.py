"""Models and metrics as a user writes them."""

import numpy as np


class Line:
    def __init__(self, reach=4.0):
        self.bounds, self.calls = (-reach, reach), 0

    def n_variables(self, X, y):
        self.n_parameters_ = X.shape[1]
        return X.shape[1]

    def loss(self, variables, X, y):
        self.calls += 1
        return np.mean((X @ variables - y) ** 2)

    def predict(self, variables, X):
        return X @ variables


class FastLine(Line):
    def losses(self, population, X, y):
        return ((population @ X.T - y) ** 2).mean(axis=1)

    def gradient(self, variables, X, y):
        return 2 * X.T @ (X @ variables - y) / len(y)


class Prototypes:
    bounds = (-3, 3)

    def n_variables(self, X, y):
        return (y.max() + 1) * X.shape[1]

    def loss(self, variables, X, y):
        return -self.predict(variables, X)[np.arange(len(y)), y].mean()

    def predict(self, variables, X):
        return -((X[:, None] - variables.reshape(-1, X.shape[1])) ** 2).sum(axis=2)


class SurePrototypes(Prototypes):
    def predict_proba(self, variables, X):
        odds = np.exp(self.predict(variables, X))
        return odds / odds.sum(axis=1, keepdims=True)


class Memberships(Prototypes):
    def predict_proba(self, variables, X):
        return np.exp(self.predict(variables, X))


class Faulty(Line):
    def __init__(self, fault):
        super().__init__()
        self.fault = fault

    def n_variables(self, X, y):
        self.bounds = {"bounds": ([0, 0, 0], 1), "reversed": (1, 0)}.get(self.fault, (0, 1))
        return 2.0 if self.fault == "count" else 2

    def loss(self, variables, X, y):
        if self.fault == "writes":
            X *= 2
        return {"rows": X @ variables - y, "nothing": None}.get(self.fault, np.nan)


class Reporting:
    def fit(self, X, y):
        self.loss_, self.curve_, self.n_rules_, self.details_ = 1.5, [4, 2, 3, 1.5], np.int64(7), "its own"
        return self

    def predict(self, X):
        return X[:, 0]


def worst_miss(y_true, y_pred):
    return np.abs(y_pred - y_true).max()


def bias(y_true, y_pred):
    return np.mean(y_pred - y_true)


def stated(y_true, y_pred):
    return bias(y_true, y_pred)


stated.higher_is_better = False
