"""Made-up signatures in the format of SVC2004, whose own files may not be redistributed."""

import numpy as np


def make_signature(style, rng, forged=False, points=50):
    """Seven columns of whole numbers. A forger copies the shape roughly, slowly, and with another grip."""
    count = int(points * rng.uniform(0.9, 1.1) * (rng.uniform(1.0, 1.5) if forged else 1))
    progress = np.linspace(0, 1, count) ** rng.uniform(*((0.7, 1.4) if forged else (0.9, 1.1)))
    shape = style + rng.normal(0, 0.3 if forged else 0.15, style.shape)
    waves = np.sin(np.pi * np.outer(np.arange(1, style.shape[1] + 1), progress))
    x, y, azimuth, altitude, pressure = shape @ waves
    button = np.ones(count)
    button[[0, count // 2]] = 0
    time = rng.integers(10**7, 10**8) + np.cumsum(np.where(button == 0, rng.integers(60, 200), 10))
    place = rng.integers(4000, 6000, 2)
    columns = [place[0] + 3000 * progress + 300 * x, place[1] + 400 * y, time, button]
    columns += [1200 + 30 * azimuth, 600 + 15 * altitude, np.clip(500 + 60 * pressure, 1, 1023)]
    return np.column_stack(columns).round().astype(np.int64)


def signature_text(points):
    return "\n".join([str(len(points)), *(" ".join(map(str, point)) for point in points.tolist())]) + "\n"


def write_signatures(folder, writers=6, genuine=20, forged=20, columns=7, points=50, seed=0):
    """Write `U<writer>S<sample>.TXT` files into `folder`, and return it."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(seed)
    for writer in range(1, writers + 1):
        style = rng.normal(size=(5, 8))
        for sample in range(1, genuine + forged + 1):
            signature = make_signature(style, rng, sample > genuine, points)
            (folder / f"U{writer}S{sample}.TXT").write_text(signature_text(signature[:, :columns]))
    return folder
