"""Time the features of SVC2004 Task 2, our DTW against dtaidistance's C code, and a saved verifier.

`python -m benchmarks.signatures DATASET METHOD...` prints what a saved verifier's thresholds give on writers
who had no part in them. The methods are those of the study `papers`.
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from granubench import load
from granubench.core.dataset import Dataset
from granubench.datasets.download import fetch
from granubench.deploy.contract import About
from granubench.deploy.model_file import save
from granubench.models.method import Method
from granubench.protocols.contract import protocol_of
from granubench.study.design import read_design
from granubench.study.study_file import locate
from granubench.tasks.signatures import fitting as verifying
from granubench.tasks.signatures.dissimilarity import Description, Enrolment
from granubench.tasks.signatures.dtw import align
from granubench.tasks.signatures.kinds import GENUINE, RANDOM, SKILLED
from granubench.tasks.signatures.load import load_signatures
from granubench.tasks.signatures.read import Signatures, read_signatures
from granubench.tasks.signatures.trials import REFERENCES, TRIALS, plan_trials
from granubench.tasks.signatures.verifier.scorer import features_by_count
from granubench.tasks.signatures.verifier.template import Template
from granubench.tasks.signatures.verifier.verifier import Verifier

REPEATS = 3
GENUINE_SAMPLES = 20
TARGETS = {"equal errors": None, "FAR 5%": 0.05, "FAR 1%": 0.01}
PROTOCOL = protocol_of("svc2004")

# The peer gets its best case: it finds no path, and is timed both with and without its exact pruning.
PEER = """
import json, sys, time
import numpy as np
from dtaidistance import dtw_ndim

with np.load(sys.argv[1]) as archive:
    series = [np.ascontiguousarray(archive[name].T) for name in archive.files]
runs = []
for pruning in [False, True] * int(sys.argv[2]):
    start = time.process_time()
    total = sum(
        dtw_ndim.distance_fast(first, second, inner_dist="euclidean", use_pruning=pruning)
        for first, second in zip(series[::2], series[1::2])
    )
    runs.append((time.process_time() - start, total))
print(json.dumps(min(run for run in runs if np.isfinite(run[1]))))
"""


def measure(peers_python: Path) -> list[dict[str, Any]]:
    archive = fetch("svc2004_task2", Path("data"))[0]
    align(np.zeros((2, 5)), np.zeros((2, 5)))  # Compiling is not timed.
    with threadpool_limits(1):
        return [_extraction(archive), _warping(archive, peers_python), *verifying_rows(archive)]


def _extraction(archive: Path) -> dict[str, Any]:
    start = time.process_time()
    verification = load_signatures(archive, "verification")
    per_writer = load_signatures(archive, "per_writer")
    return {
        "work": f"Features of {len(per_writer.y):,} signatures, both tasks",
        "against": None,
        "ours_seconds": time.process_time() - start,
        "peer_seconds": None,
        "ratio": None,
        "target": "under 30 s",
        "ours_loss": None,
        "peer_loss": None,
        "note": f"Includes reading the zip for each task. Verification has {len(verification.y):,} rows.",
    }


def _warping(archive: Path, peers_python: Path) -> dict[str, Any]:
    pairs = []
    for samples in read_signatures(archive).values():
        reference, *others = (Description(points).aligned for points in samples.values())
        pairs += [(other, reference) for other in others]

    runs = []
    for _ in range(REPEATS):
        start = time.process_time()
        total = sum(align(first, second)[0] for first, second in pairs)
        runs.append(time.process_time() - start)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "series.npz"
        np.savez(file, *(series for pair in pairs for series in pair))
        command = [str(peers_python), "-c", PEER, str(file), str(REPEATS)]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    peer_seconds, peer_total = json.loads(output.splitlines()[-1])
    return {
        "work": f"DTW of {len(pairs):,} pairs of signatures, {len(pairs[0][0])} channels",
        "against": "dtaidistance (C)",
        "ours_seconds": min(runs),
        "peer_seconds": peer_seconds,
        "ratio": peer_seconds / min(runs),
        "target": "no slower",
        "ours_loss": total,
        "peer_loss": peer_total,
        "note": "The loss is the sum of the distances. Ours also finds each warping path.",
    }


def _method(name: str) -> Method:
    return read_design(locate("papers")).experiments["signatures_verification"].methods[name]


def verifying_rows(archive: Path) -> list[dict[str, Any]]:
    """From files, by a verifier that was saved and loaded, for the writers of one of a study's folds."""
    signatures, dataset = read_signatures(archive), load_signatures(archive, "verification")
    split = PROTOCOL.splits(dataset, "svc2004_task2", 0, 0)[0]
    writer, trial = (dataset.annotations[key][split.test] for key in ("writer", "trial"))
    plan, rows = plan_trials(signatures, GENUINE_SAMPLES), []
    for name in ("dtw", "linear", "rbfn+auto"):
        method, seconds, gaps = _method(name), [], []
        in_study = verifying.fit(method, dataset, split, PROTOCOL).arrays["test_score"][:, 1]
        with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* is less like the other references")
            model, enrolled, file = (Path(scratch) / part for part in ("model", "template", "signature"))
            save(Verifier.fit_split(method, dataset, split, About(method="m")), model)
            verifier: Any = load(model)
            for tested in np.unique(writer):
                references = np.take(plan[tested].enrolment, plan[tested].references[0])
                own = [signatures[tested][sample] for sample in references]
                verifier.enrol(own, one_writer=True).save(enrolled, True)
                template, expected = Template.load(enrolled), in_study[(writer == tested) & (trial == 0)]
                for (author, sample, _), score in zip(plan[tested].questioned, expected, strict=True):
                    np.savetxt(file, signatures[author][sample], fmt="%d")
                    start = time.process_time()
                    gaps.append(abs(verifier.verify(template, file).score - score))
                    seconds.append(time.process_time() - start)
        rows.append(
            {
                "work": f"`verify` of one signature's file against 5 references, by `{name}`, once loaded",
                "ours_seconds": float(np.median(seconds)),
                "target": "under 0.05 s",
                "note": f"The median of {len(seconds)}; the slowest took {max(seconds):.3f} s. "
                f"Scores differ from the study's by at most {max(gaps):.0e}.",
            }
        )
    return rows


def _with_ten_references(signatures: Signatures) -> np.ndarray:
    """The dataset's features, had every trial enrolled all the signatures that any one may draw."""
    blocks = []
    for writer, trials in plan_trials(signatures, GENUINE_SAMPLES).items():
        enrolment = Enrolment([Description(signatures[writer][1 + i]) for i in range(GENUINE_SAMPLES // 2)])
        questioned = [Description(signatures[author][sample]) for author, sample, _ in trials.questioned]
        blocks += enrolment.features(questioned, [np.arange(len(enrolment.references))]) * TRIALS
    return np.vstack(blocks)


def _scribbles(signatures: Signatures) -> dict[int, np.ndarray]:
    """For each writer, the features of a dot, a line and a circle, each drawn at four lengths."""
    columns, drawn = signatures[1][1].shape[1], []
    for steps in map(np.arange, (5, 20, 150, 900)):
        for x, y in ((0, 0), (50 * steps, 0), (1000 * np.cos(0.3 * steps), 1000 * np.sin(0.3 * steps))):
            points = np.column_stack(np.broadcast_arrays(x, y, 10 * steps, 1, 1200, 600, 500))
            drawn.append(Description(points[:, :columns]))
    first = np.arange(REFERENCES)
    return {
        writer: Enrolment([Description(own[1 + i]) for i in first.tolist()]).features(drawn, [first])[0]
        for writer, own in signatures.items()
    }


def on_other_writers(name: str, methods: list[str]) -> str:
    """Each of a study's folds gets a verifier, whose model and thresholds come from the other folds."""
    archive = fetch(name, Path("data"))[0]
    dataset = load_signatures(archive, "verification")
    signatures = read_signatures(archive)
    by_count = features_by_count(dataset) | {10: _with_ten_references(signatures)}
    scribbles, tally = _scribbles(signatures), []
    lines = [
        "| method | references | " + " | ".join(f"set for {target}" for target in TARGETS) + " |",
        "|---|--:|" + "--:|" * len(TARGETS),
    ]
    for method in methods:
        accepted: dict[Any, np.ndarray] = defaultdict(lambda: np.zeros(len(dataset.y), bool))
        by_score = in_range = 0
        for split in PROTOCOL.splits(dataset, name, 0, 0):
            verifier = Verifier.fit_split(_method(method), dataset, split, About(method="m"))
            junk = np.vstack([scribbles[writer] for writer in set(dataset.annotations["writer"][split.test])])
            by_score += sum(verifier.scorer.scores(junk) >= verifier.thresholds[REFERENCES].score)
            in_range += sum(verifier.scorer.scores_in_range(junk) >= verifier.thresholds[REFERENCES].score)
            for count, features in by_count.items():
                scores = verifier.scorer.scores_in_range(features[split.test])
                for far in TARGETS.values():
                    threshold = verifier.at_far(far).thresholds[min(count, REFERENCES)]
                    accepted[count, far][split.test] = scores >= threshold.score
        tally.append(f"`{method}` {in_range} (by its score alone, {by_score})")
        for count in by_count:
            cells = (_rates(dataset, accepted[count, far]) for far in TARGETS.values())
            lines.append(f"| `{method}` | {count} | {' | '.join(cells)} |")
    caveat = f" ({dataset.card.caveat})" if dataset.card.caveat else ""
    key = f"{name}{caveat}. Each cell has FAR on skilled forgeries / FRR / FAR on random forgeries, in %."
    total = sum(map(len, scribbles.values()))
    return "\n".join([*lines, "", key, f"Dots, lines and circles accepted, of {total}: {'; '.join(tally)}."])


def _rates(dataset: Dataset, accepted: np.ndarray) -> str:
    skilled, genuine, random = (
        100 * accepted[dataset.annotations["kind"] == kind].mean() for kind in (SKILLED, GENUINE, RANDOM)
    )
    return f"{skilled:.1f} / {100 - genuine:.1f} / {random:.1f}"


if __name__ == "__main__":
    with threadpool_limits(1):
        print(on_other_writers(sys.argv[1], sys.argv[2:]))
