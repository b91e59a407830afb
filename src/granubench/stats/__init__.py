"""Pure functions from scores to comparisons."""
