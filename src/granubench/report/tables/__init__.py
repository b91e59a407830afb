"""The report's tables. They lay out what `stats` computed."""
