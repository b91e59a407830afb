"""The report's figures. They draw what `stats` computed."""
