"""How a study file declares a paper's published figures and claims."""

from granubench.strict import Section


class Published(Section):
    """A figure from a paper, to be shown beside ours."""


class Claim(Section):
    """A paper's claim, to be judged by the study's tests."""
