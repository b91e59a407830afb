"""What the rules ask about each job: its command, its inputs and its resources."""

import sys
from collections.abc import Callable
from typing import Any

from granubench.core.dataset import Shape
from granubench.jobs import client, resources
from granubench.jobs.batches import Batches
from granubench.study.records import Plan

# Work of no more estimated seconds than this is not worth a place in a cluster's queue.
_LIGHT_SECONDS = 20
_SECONDS_TO_SCORE_A_FIT, _SECONDS_TO_DRAW_A_DATASET, _MOST_DRAWING_THREADS_ON_CLUSTER = 0.003, 2, 4


class Rules:
    def __init__(self, plan: Plan, batches: Batches, cores: int | None) -> None:
        self.plan, self.batches, self.layout = plan, batches, plan.layout
        self.plan_file = str(self.layout.plan(plan.digest))
        self.scores_key, self.report_key = plan.stamps
        self.report_threads = cores or _MOST_DRAWING_THREADS_ON_CLUSTER
        if plan.fits:  # Each process that draws loads its own fonts, which a tiny study does not repay.
            self.report_threads = min(self.report_threads, len(plan.fits))
        scoring = _SECONDS_TO_SCORE_A_FIT * sum(
            one.n_fits(plan.datasets) for one in plan.experiments.values()
        )
        self.seconds = {stage: sum(one.seconds for one in jobs.values()) for stage, jobs in batches.items()}
        self.seconds |= {
            "collect": scoring,
            "report": scoring + _SECONDS_TO_DRAW_A_DATASET * len(plan.datasets),
        }

    def command(self, stage: str) -> Callable[[Any], list[str]]:
        """How a rule starts its job. As a function, Snakemake does not look for wildcards in it."""
        return lambda wildcards: [sys.executable, "-I", "-S", client.__file__, stage, self.plan_file]

    def is_light(self, stage: str) -> bool:
        """Whether the stage's jobs run where Snakemake does, and so stay out of a cluster's queue."""
        has_large_data = any(resources.is_large(source.shape) for source in self.plan.datasets.values())
        return self.seconds[stage] <= _LIGHT_SECONDS and not has_large_data

    def inputs(self, stage: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: [
            str(self.layout.stamp(*job)) for job in self.batches[stage][wildcards.key].needs
        ]

    @property
    def collect_inputs(self) -> list[str]:
        return [
            str(self.layout.stamp(stage, key))
            for stage in ("prepare", "train")
            for key in self.batches[stage]
        ]

    def threads(self, wildcards: Any) -> int:
        return self.batches["train"][wildcards.key].threads

    def priority(self, wildcards: Any) -> int:
        """The longest first, so that the run does not end on one core."""
        return round(self.batches["train"][wildcards.key].seconds)

    def memory(self, stage: str) -> Callable[..., int]:
        return lambda wildcards, threads, attempt: max(
            resources.memory_mb(self._shape(stage, item), attempt, threads)
            for item in self.batches[stage][wildcards.key].items
        )

    def runtime(self, stage: str) -> Callable[..., int]:
        return lambda wildcards, threads, attempt: resources.minutes(
            self.batches[stage][wildcards.key].seconds / threads, attempt
        )

    def report_memory(self, wildcards: Any, threads: int, attempt: int) -> int:
        return (1000 + 500 * threads + len(self.plan.fits)) * 2 ** (attempt - 1)

    def report_runtime(self, wildcards: Any, attempt: int) -> int:
        return resources.minutes(self.seconds["report"], attempt)

    def _shape(self, stage: str, key: str) -> Shape:
        if stage == "train":
            key = self.plan.fits[key].folds
        return self.plan.datasets[key if stage == "prepare" else self.plan.folds[key].dataset].shape
