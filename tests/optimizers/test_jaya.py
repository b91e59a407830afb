import numpy as np
import pytest

from granubench.optimizers.jaya import Jaya


class Scripted:
    def __init__(self, *draws):
        self.draws = iter(draws)

    def random(self, shape):
        return np.array(next(self.draws), dtype=float).reshape(shape)


def test_reproduces_the_sphere_example_of_rao_2016():
    start = [(-5, 18), (14, 63), (70, -6), (-8, 7), (-12, -18)]
    jaya = Jaya(2, Scripted(start, [[0.58, 0.92], [0.81, 0.49]], [[0.27, 0.38], [0.23, 0.51]]), population=5)
    kept = []
    for _ in range(3):
        candidates = jaya.ask().copy()
        jaya.tell(candidates, (candidates**2).sum(axis=1))
        kept.append(jaya.losses.tolist())
    assert kept[1] == pytest.approx([349, 3997.7585, 613.6976, 113, 468])
    assert kept[2] == pytest.approx([7.780298, 2381.133072, 613.6976, 113, 468])
