"""The baselines: scikit-learn's estimators with a grid each, and the naive answers."""
