"""Give each row one of several classes."""

from granubench.tasks.contract import Task

DECLARED = (
    Task(
        "classification",
        default_metric="accuracy",
        training_metric="accuracy",
        weighted_metric="balanced_accuracy",
        line_up=(
            {"model": "rbfn", "learner": "auto"},
            {"model": "readable"},
            *(
                {"model": name}
                for name in ("linear", "svm", "random_forest", "gradient_boosting", "majority")
            ),
        ),
        dataset_findings=("granubench.stats.majority.sentences",),
        method_text=("granubench.report.text.majority.sentences",),
        figures=(
            "granubench.report.figures.predictions.confusions",
            "granubench.report.figures.curves.curves",
        ),
        tables=(
            "granubench.report.tables.metrics.of_predictions",
            "granubench.report.tables.metrics.of_scores",
        ),
    ),
)
