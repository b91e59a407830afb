"""The learner `auto`, which goes beyond the paper: held-out error chooses what the paper fixes."""
