"""Turn a collection of signatures into the rows of one of its two tasks."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.datasets.signatures.dissimilarity import Description, dissimilarities
from granubench.datasets.signatures.information import information_features
from granubench.datasets.signatures.kinds import GENUINE
from granubench.datasets.signatures.read import COLUMNS, Signatures, X, Y, read_signatures
from granubench.datasets.signatures.time_functions import stroke_starts
from granubench.datasets.signatures.trials import REFERENCES, TRIALS, plan_trials

CLASSES = ["forged", "genuine"]


def load_signatures(path: Path, view: Literal["verification", "per_writer"], genuine: int = 20) -> Dataset:
    """Read the folder or zip at `path`, whose samples up to number `genuine` are genuine.

    `verification` has a row for each writer, trial and questioned signature; `per_writer` has a row for
    each signature. A row depends on nothing but its own signature and, if it has any, its references.
    """
    signatures = read_signatures(path)
    try:
        if view == "verification":
            _require(signatures, genuine, least_genuine=2 * REFERENCES, least_forged=1)
            dataset = _verification(signatures, genuine)
        else:
            _require(signatures, genuine, least_genuine=2, least_forged=2)
            dataset = _per_writer(signatures, genuine)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    card = {**_card(signatures, genuine), **dataset.card, "rows": len(dataset.y)}
    card["features"] = len(dataset.features)
    return replace(dataset, card=card, recipe={"examples": _examples(signatures)})


def _require(signatures: Signatures, genuine: int, least_genuine: int, least_forged: int) -> None:
    for writer, samples in signatures.items():
        own = sum(sample <= genuine for sample in samples)
        if own < least_genuine or len(samples) - own < least_forged:
            raise UserError(
                f"writer {writer} has {own} genuine and {len(samples) - own} forged signatures, and this "
                f"task needs at least {least_genuine} and {least_forged}. Samples up to number {genuine} "
                "count as genuine; the dataset's `genuine` key changes that."
            )


def _verification(signatures: Signatures, genuine: int) -> Dataset:
    blocks, labels = [], []
    for writer, trials in plan_trials(signatures, genuine).items():
        enrolment = [Description(signatures[writer][sample]) for sample in trials.enrolment]
        questioned = [Description(signatures[author][sample]) for author, sample, _ in trials.questioned]
        blocks.append(dissimilarities(enrolment, trials.references, questioned))
        labels += [(writer, trial, *entry) for trial in range(TRIALS) for entry in trials.questioned]
    columns = {name: np.concatenate([block[name].ravel() for block in blocks]) for name in blocks[0]}
    writers, trial, author, _, kind = np.array(labels).T
    return Dataset(
        task="classification",
        X=np.column_stack(list(columns.values())),
        y=(kind == GENUINE).astype(np.int64),
        features=list(columns),
        target="authenticity",
        classes=CLASSES,
        annotations={
            "writer": writers,
            "author": author,
            "trial": trial,
            "kind": kind,
            "dtw": columns["dtw"],
        },
        card={
            "task": "verification by writers unseen in training",
            "trials": TRIALS,
            "references": REFERENCES,
        },
    )


def _per_writer(signatures: Signatures, genuine: int) -> Dataset:
    writer, sample = np.array([(writer, sample) for writer in signatures for sample in signatures[writer]]).T
    rows = [information_features(points) for samples in signatures.values() for points in samples.values()]
    return Dataset(
        task="classification",
        X=np.array([list(row.values()) for row in rows]),
        y=(sample <= genuine).astype(np.int64),
        features=list(rows[0]),
        target="authenticity",
        classes=CLASSES,
        annotations={"writer": writer},
        card={"task": "genuine against forged for each writer: easier, as forgeries are seen in training"},
    )


def _card(signatures: Signatures, genuine: int) -> dict[str, Any]:
    files = [(sample, points) for samples in signatures.values() for sample, points in samples.items()]
    lengths = [len(points) for _, points in files]
    return {
        "writers": len(signatures),
        "genuine signatures": sum(sample <= genuine for sample, _ in files),
        "skilled forgeries": sum(sample > genuine for sample, _ in files),
        "channels": ", ".join(COLUMNS[: files[0][1].shape[1]]),
        "points a signature": f"{min(lengths)} to {max(lengths)}",
    }


def _examples(signatures: Signatures) -> dict[str, Any]:
    """The first writer's first and last samples, as `[x, y, 1 where a stroke starts]` for each point."""
    writer, samples = next(iter(signatures.items()))
    examples: dict[str, Any] = {"writer": writer}
    for name, points in (("genuine", samples[min(samples)]), ("forged", samples[max(samples)])):
        places = points[:, [X, Y]] - points[:, [X, Y]].min(axis=0)
        examples[name] = np.column_stack([places, stroke_starts(points)]).tolist()
    return examples
