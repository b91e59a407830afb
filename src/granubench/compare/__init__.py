"""`granubench compare`: the report for scores made elsewhere."""
