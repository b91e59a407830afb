"""The work that a run has left: each job's estimate, corrected by the jobs like it that have been timed."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from statistics import fmean

from granubench.jobs import resources
from granubench.study.cost import is_unknown
from granubench.study.records import Plan

# Starting a job, and storing what it made.
_SECONDS_AROUND_A_JOB = 0.1
# Jobs are alike at several levels, from the widest to the narrowest. At each, the wider level's correction
# counts as so many timed kinds. One method says little about the others, and much about itself on other data.
_WEIGHTS = (2.0, 0.5, 0.5, 0.1)


@dataclass
class Work:
    """A job, in steps: its fits, or else one. `estimate` and `measured` are the seconds of a step."""

    kind: tuple[Hashable, ...]
    estimate: float
    steps: int = 1
    done: int = 0
    measured: float = 0.0
    is_guess: bool = False
    has_ended: bool = False


def work_of(plan: Plan, stage: str, key: str) -> Work:
    seconds = resources.seconds(plan, stage, key) + _SECONDS_AROUND_A_JOB
    if stage != "train":
        return Work(("", stage, key, ""), seconds)
    job, steps = plan.fits[key], resources.n_fits(plan, key)
    method, is_guess = job.method, is_unknown(job.method)
    name = method.model or method.estimator, method.learner
    # How wrong the guess for a user's own model was says nothing about any other.
    kind = name if is_guess else "", name, repr((method.params, method.tune)), plan.folds[job.folds].dataset
    return Work(kind, seconds / steps, steps, is_guess=is_guess)


def seconds_left(jobs: list[Work], cores: float) -> float | None:
    """None while most of it would be a guess at users' own models that have not been timed."""
    errors, left, guessed, longest = _errors(jobs), 0.0, 0.0, 0.0
    for job in (job for job in jobs if not job.has_ended):
        correction = 0.0
        for level, weight in enumerate(_WEIGHTS, start=1):
            found = errors.get(job.kind[:level], [])
            correction = (weight * correction + sum(found)) / (weight + len(found))
        seconds = (job.steps - job.done) * (job.measured or job.estimate * math.exp(correction))
        left += seconds
        if job.is_guess:  # Such a job is not spread over several cores.
            longest = max(longest, seconds)
            guessed += 0 if job.kind[:1] in errors else seconds
    return None if guessed > left / 2 else max(left / cores, longest)


def _errors(jobs: list[Work]) -> dict[tuple[Hashable, ...], list[float]]:
    """For each kind at each level, the mean log of measured over estimated time in each kind within it."""
    errors = defaultdict(list)
    for job in (job for job in jobs if job.measured):
        errors[job.kind].append(math.log(job.measured / job.estimate))
    for level in range(len(_WEIGHTS), 1, -1):
        for kind in [kind for kind in errors if len(kind) == level]:
            errors[kind[:-1]].append(fmean(errors[kind]))
    return errors
