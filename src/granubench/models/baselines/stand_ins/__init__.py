"""What tuning fits in place of scikit-learn's estimators: the same models, made sooner.

Only the inner fits use them. The model that is tested, saved and measured is always the library's own.
"""
