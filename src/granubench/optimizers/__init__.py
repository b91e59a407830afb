"""Ask/tell optimisers in the unit box, and the driver that owns the budget."""
