"""How rows are split, one file for each protocol. `contract.Protocol` says what one declares."""
