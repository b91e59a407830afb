"""The cost of `rbfn+auto` on few and many rows."""

from benchmarks.released import RELEASED, now_and_released
from benchmarks.timing import Row, row

# For each size, the seconds to fit and to predict 10,000 other rows, and the error on those.
FITS = """
import json, resource, sys, time
import numpy as np
from sklearn.datasets import make_classification, make_friedman1
from granubench import RBFNClassifier, RBFNRegressor
n_rows, n_classes, repeats = map(int, sys.argv[1:])
if n_classes:
    X, y = make_classification(n_rows + 10_000, 20, n_informative=10, n_classes=n_classes, random_state=0)
else:
    X, y = make_friedman1(n_rows + 10_000, 20, noise=1, random_state=0)
model, times = (RBFNClassifier if n_classes else RBFNRegressor)(learner="auto", random_state=0), []
model.fit(X[:50], y[:50])  # Imports and compiles.
for _ in range(repeats):
    start = time.process_time()
    model.fit(X[:n_rows], y[:n_rows])
    fitted = time.process_time()
    misses = model.predict(X[n_rows:]) - y[n_rows:]
    times.append((fitted - start, time.process_time() - fitted))
fit, predict = np.min(times, axis=0)
error = np.mean(misses != 0) if n_classes else np.sqrt(np.mean(misses**2))
mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps({"fit": fit, "predict": predict, "error": error, "mb": mb}))
"""


def measure() -> list[Row]:
    rows = []
    for n_rows, n_classes in ((700, 3), (700, 0), (20_000, 3), (20_000, 0), (200_000, 3)):
        is_small = n_rows < 1000
        now, before = now_and_released(FITS, n_rows, n_classes, 3 if is_small else 1)
        table = f"{n_rows:,} rows of {f'{n_classes} classes' if n_classes else 'a quantity'}"
        note = f"It peaks at {now['mb']:,.0f} MB."
        errors = {"ours_loss": now["error"], "peer_loss": before["error"]}
        times, target = (now["fit"], before["fit"]), "≤ 2×" if is_small else "4×, under 1,500 MB"
        rows.append(row(f"A fit on {table}", RELEASED, *times, target, note, page_note=note, **errors))
        if not is_small:
            times = now["predict"], before["predict"]
            rows.append(row("Then predicting 10,000 rows", RELEASED, *times, "3×", page_note=""))
    return rows
