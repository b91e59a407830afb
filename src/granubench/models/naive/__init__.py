"""The naive forecast that repeats the last season. `persistence`, which it builds on, is a baseline."""
