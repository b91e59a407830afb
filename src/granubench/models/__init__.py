"""scikit-learn estimators. They know nothing of files, studies or Snakemake."""
