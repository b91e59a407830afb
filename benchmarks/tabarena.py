"""`python -m benchmarks.tabarena FOLDER` places `rbfn+auto` among TabArena's entries of 2026.

It rewrites that table in docs/findings.md. FOLDER has ten of TabArena's 51 sets (Erickson et al. 2025), each
with its first fold in the column `part`, and `published_errors.csv`. These sets are development data: they
took part in the design of `auto`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error
from threadpoolctl import threadpool_limits

from granubench.core.split import Split
from granubench.datasets.load import load_table
from granubench.datasets.spec import TableSpec
from granubench.models.method import Method
from granubench.training.predictor import inputs_of, train
from granubench.training.ties import following
from tools.blocks import replace_block

OURS, BEST = "`rbfn+auto`", "TABICLV2 (default)"
SHOWN = (
    BEST,
    "TA-TABPFN-3 (default)",
    "AutoGluon 1.5 (extreme, 4h)",
    "CAT (tuned + ensemble)",
    "CAT (default)",
)
SEEDS = 3


def error(path: Path, metric: str) -> float:
    """The mean over the seeds, with the table read and encoded as a study would."""
    task = "regression" if metric == "rmse" else "classification"
    spec = TableSpec(path=path.name, target="target", task=task, fold="part", test_folds=["test"])
    dataset, method, errors = load_table(spec, path), Method(model="rbfn", learner="auto"), []
    [(fitted, held)] = dataset.partitions
    for seed in range(SEEDS):
        split = Split(seed, 0, "", seed, fitted, held)
        predictor, truth = train(method, following(dataset, [split]), split), dataset.y[held]
        if metric == "rmse":
            errors.append(root_mean_squared_error(truth, predictor.predict_from(dataset.X[held])))
            continue
        inputs = inputs_of(method, dataset, predictor.encoder, held)
        chances = predictor.class_scores(inputs, len(dataset.classes)).probabilities
        assert chances is not None
        errors.append(
            1 - roc_auc_score(truth, chances[:, 1]) if metric == "roc_auc" else log_loss(truth, chances)
        )
    return float(np.mean(errors))


def main(folder: Path) -> None:
    published = pd.read_csv(folder / "published_errors.csv")
    errors = published.pivot_table("metric_error", "dataset", "method")
    metrics = published.groupby("dataset")["metric"].first()
    errors[OURS] = [error(folder / f"{name}.csv", metrics[name]) for name in errors.index]
    ranks, ratios = errors.rank(axis="columns"), errors.div(errors[BEST], axis="index")
    print(pd.DataFrame({"error": errors[OURS], "rank": ranks[OURS], "ratio": ratios[OURS]}).round(3))
    places = ranks.mean().rank(method="min").astype(int)
    lines = [
        f"| entry | place of {len(places)} | mean rank | median error, over TabICLv2's |",
        "|---|--:|--:|--:|",
    ]
    for name in places[[OURS, *SHOWN]].sort_values().index:
        lines.append(f"| {name} | {places[name]} | {ranks[name].mean():.1f} | {ratios[name].median():.3f} |")
    print(text := "\n".join(lines))
    replace_block(Path("docs/findings.md"), "tabarena", text)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
