"""The baseline that verifies a signature by its dynamic time warping distance alone."""

from granubench.core.dataset import Shape
from granubench.models.baselines.family import Baseline
from granubench.models.baselines.spec import LINEAR


def _needs_verification(shape: Shape, task: str) -> str:
    return "" if task == "verification" else "dtw verifies signatures, under the protocol svc2004"


DECLARED = (
    Baseline(
        name="dtw",
        text="the dynamic time warping distance alone (Sakoe and Chiba 1978)",
        works={
            **LINEAR.works,
            "Sakoe and Chiba 1978": "Sakoe, H. and Chiba, S. (1978). Dynamic programming algorithm "
            "optimization for spoken word recognition. IEEE Transactions on Acoustics, Speech, and Signal "
            "Processing 26(1), 43–49.",
        },
        estimators=LINEAR.estimators,
        solvers=LINEAR.solvers,
        plain_state=True,
        weighs_rows=True,
        reads="dtw",
        seconds=LINEAR.seconds,
        refusal=_needs_verification,
    ),
)
