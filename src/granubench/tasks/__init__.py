"""The kinds of task, one file each. `contract.Task` says what one declares."""
