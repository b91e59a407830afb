"""Time anfis-toolbox's hybrid learning on Jang's design. Run in the peers' environment."""

import json
import sys
import time

import numpy as np
from anfis_toolbox.membership import BellMF
from anfis_toolbox.model import TSKANFIS
from anfis_toolbox.optim import HybridTrainer


def main(file, epochs):
    problem = np.load(file)
    X, y = problem["X"], problem["y"]
    functions = {
        f"x{i}": [BellMF(a=(high - low) / 2, b=2.0, c=center) for center in (low, high)]
        for i, (low, high) in enumerate(zip(X.min(axis=0), X.max(axis=0), strict=True))
    }
    model = TSKANFIS(functions)
    start = time.process_time()
    HybridTrainer(epochs=int(epochs)).fit(model, X, y)
    seconds = time.process_time() - start
    print(json.dumps({"seconds": seconds, "loss": float(np.mean((model.predict(X).ravel() - y) ** 2))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
