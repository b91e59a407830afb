"""The final value of what a learner minimised."""

from granubench.metrics.contract import Metric


class FinalObjective(Metric):
    """Each family, with each setting, minimises another function. Only methods that share one compare by it.

    It is taken on the training rows, and a failed fit has none.
    """


LOSS = FinalObjective("loss", "loss", "", higher_is_better=False, scale="error", recorded=True)
DECLARED = (LOSS,)
