"""An example model: fuzzy rules with constant conclusions. Any learner can train it."""

import numpy as np
from sklearn.cluster import KMeans


class CauchyRules:
    """If x is near a rule's centre, then y is its constant. A learner searches the centres and widths."""

    def __init__(self, n_rules: int = 6, random_state: int = 0) -> None:
        self.n_rules, self.random_state = n_rules, random_state

    def n_variables(self, X: np.ndarray, y: np.ndarray) -> int:
        """Called first, with the training rows. Learn here whatever needs no search."""
        self.mean, self.spread = X.mean(axis=0), X.std(axis=0) + 1e-12
        clusters = KMeans(self.n_rules, random_state=self.random_state).fit((X - self.mean) / self.spread)
        self.start = clusters.cluster_centers_
        self.bounds = (-2, 2)
        count = self.start.size + X.shape[1]
        self.n_rules_, self.n_parameters_ = self.n_rules, count + self.n_rules
        return count

    def loss(self, variables: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
        """What the learner minimises. The constants need no search: least squares gives them."""
        firing = self.firing(variables, X)
        return float(np.mean((firing @ self.solve(firing, y) - y) ** 2))

    def finish(self, variables: np.ndarray, X: np.ndarray, y: np.ndarray) -> None:
        """Called last, with the best variables."""
        self.constants = self.solve(self.firing(variables, X), y)

    def predict(self, variables: np.ndarray, X: np.ndarray) -> np.ndarray:
        return self.firing(variables, X) @ self.constants

    def firing(self, variables: np.ndarray, X: np.ndarray) -> np.ndarray:
        """Shape (rows, rules). The variables move each centre, and the last ones set each input's width."""
        *moves, log_widths = variables.reshape(-1, X.shape[1])
        offsets = ((X - self.mean) / self.spread)[:, None] - (self.start + moves)
        strength = 1 / (1 + offsets**2 @ np.exp(-2 * log_widths))
        return strength / strength.sum(axis=1, keepdims=True)

    def solve(self, firing: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.linalg.solve(firing.T @ firing + 1e-6 * np.eye(self.n_rules), firing.T @ y)
