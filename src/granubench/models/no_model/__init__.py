"""An optimiser on its own, as it runs on test functions."""
