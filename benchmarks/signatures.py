"""Time the features of SVC2004 Task 2, and our DTW against dtaidistance's C code."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from granubench.datasets.download import fetch
from granubench.datasets.signatures.dissimilarity import Description
from granubench.datasets.signatures.dtw import align
from granubench.datasets.signatures.load import load_signatures
from granubench.datasets.signatures.read import read_signatures

REPEATS = 3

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
    with threadpool_limits(1):
        start = time.process_time()
        align(np.zeros((2, 5)), np.zeros((2, 5)))
        compile_seconds = time.process_time() - start
        rows = [_extraction(archive), _warping(archive, peers_python)]
    return [{**row, "compile_seconds": compile_seconds} for row in rows]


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
