"""The tables and figures that a study names."""
