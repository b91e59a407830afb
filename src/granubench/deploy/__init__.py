"""From a study to a model in use: refit, save, read and predict."""
