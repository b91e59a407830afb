"""A few short fuzzy rules, which a colleague can check by hand."""
