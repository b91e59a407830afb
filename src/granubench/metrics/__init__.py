"""The metrics by which methods are compared. `contract.Metric` says what one declares."""
