"""Studies whose truth is known, run through granubench's own splits, metrics and tests."""
