"""Give each row a number."""

from granubench.tasks.contract import Task

DECLARED = (
    Task(
        "regression",
        default_metric="mse",
        training_metric="mse",
        figures=("granubench.report.figures.predictions.forecasts",),
        tables=("granubench.report.tables.metrics.of_predictions",),
    ),
)
