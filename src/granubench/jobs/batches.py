"""Share the work that a plan still needs among jobs, by its cost. Which job makes a file never changes it."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from granubench.core.files import read_json, write_json
from granubench.core.hashing import digest, slug
from granubench.jobs import resources
from granubench.study.code_digest import code_of
from granubench.study.records import Plan

# Estimated seconds. A local job costs a tenth of a second, and one on a cluster a place in the queue.
SHORTEST_LOCAL, LONGEST_LOCAL, ON_CLUSTER = 1.0, 60.0, 300.0
# With several jobs for each core, a wrong estimate leaves no core idle for long.
JOBS_PER_CORE = 8


class Batch(NamedTuple):
    """One job. `items` are keys of the plan, or names; `needs` are the stages and keys of earlier jobs."""

    items: list[str]
    needs: list[tuple[str, str]]
    seconds: float
    threads: int = 1


# By stage, and then by a key that names the job's stamp and log.
Batches = dict[str, dict[str, Batch]]
STAGES = ("fetch", "prepare", "granulate", "compile", "train")


def make_batches(plan: Plan, again: Collection[str] = (), cores: int | None = 1) -> Batches:
    """For the fits that are not stored, and those to be trained `again`. On a cluster `cores` is None."""
    layout, packer = plan.layout, _Packer(plan, cores)
    fits = [key for key in plan.fits if key in again or not layout.fits(key).exists()]
    folds = {plan.fits[key].folds for key in fits}
    unread = {
        plan.folds[key].dataset for key in folds if not layout.dataset(plan.folds[key].dataset).exists()
    }
    datasets = [key for key in plan.datasets if key in unread or not layout.facts(key).exists()]
    packer.add_datasets(datasets)
    packer.add_folds([key for key in plan.folds if key in folds and not layout.folds(key).exists()])
    packer.add_fits(fits)
    return packer.batches


def write_batches(plan: Plan, batches: Batches) -> None:
    write_json(plan.layout.batches(plan.digest), batches)


def read_batches(plan: Plan) -> Batches:
    stored = read_json(plan.layout.batches(plan.digest))
    return {stage: {key: Batch(*one) for key, one in jobs.items()} for stage, jobs in stored.items()}


class _Packer:
    def __init__(self, plan: Plan, cores: int | None) -> None:
        self.plan, self.cores = plan, cores
        self.batches: Batches = {stage: {} for stage in STAGES}
        self.job_of: dict[tuple[str, str], str] = {}

    def add_datasets(self, keys: list[str]) -> None:
        sources = self.plan.datasets
        for name in dict.fromkeys(sources[key].name for key in keys if sources[key].download):
            self._add("fetch", slug(name), Batch([name], [], 0))
        costs = {key: resources.reading_seconds(sources[key]) for key in keys}
        for items in self._pack(costs, self._kind_of_data):
            needs = self._jobs("fetch", (sources[key].name for key in items))
            self._add_packed("prepare", Batch(items, needs, sum(map(costs.__getitem__, items))))

    def add_folds(self, keys: list[str]) -> None:
        folds = self.plan.folds
        costs = {key: resources.splitting_seconds(self.plan, key) for key in keys}
        for items in self._pack(costs, lambda key: self._kind_of_data(folds[key].dataset)):
            needs = self._jobs("prepare", (folds[key].dataset for key in items))
            self._add_packed("granulate", Batch(items, needs, sum(map(costs.__getitem__, items))))

    def add_fits(self, keys: list[str]) -> None:
        plan = self.plan
        methods = {key: plan.fits[key].method for key in keys}
        datasets = {key: plan.folds[plan.fits[key].folds].dataset for key in keys}
        costs = {key: resources.training_seconds(plan, key) for key in keys}
        warm = {key: method.training.warm for key, method in methods.items()}
        self._add_kernels(warm.values())

        def kind(key: str) -> object:
            # What the user's own model costs is not known. Work that needs no kernels does not wait for them.
            return (
                key
                if resources.is_unknown(methods[key])
                else (self._kind_of_data(datasets[key]), not warm[key])
            )

        fair_share = max(sum(costs.values()) / self.cores, SHORTEST_LOCAL) if self.cores else math.inf
        for items in self._pack(costs, kind):
            needs = self._jobs("prepare", (datasets[key] for key in items))
            needs += self._jobs("granulate", (plan.fits[key].folds for key in items))
            needs += self._jobs("compile", (warm[key] for key in items))
            seconds = sum(costs[key] for key in items)
            threads = max(resources.threads(plan.datasets[datasets[key]].shape) for key in items)
            if not resources.is_unknown(methods[items[0]]):
                threads = max(threads, round(seconds / fair_share))
            threads = min(threads, sum(resources.n_fits(plan, key) for key in items))
            self._add_packed("train", Batch(items, needs, seconds, threads))

    def _add_kernels(self, warm: Iterable[str]) -> None:
        """One module's functions share kernels, which jobs side by side would compile twice."""
        for module, grouped in groupby(sorted(set(filter(None, warm))), lambda name: name.rpartition(".")[0]):
            functions = list(grouped)
            code = [part.digest for part in code_of(functions, Path(self.plan.folder))]
            if not self.plan.layout.stamp("compile", key := f"{module}-{digest(functions, code)}").exists():
                self._add("compile", key, Batch(functions, [], 0))

    def _kind_of_data(self, key: str) -> object:
        """A large dataset may exhaust the memory, so it shares no job. A download holds up only its like."""
        source = self.plan.datasets[key]
        return key if resources.is_large(source.shape) else ("fetch", source.name) in self.job_of

    def _pack(self, costs: dict[str, float], kind: Callable[[str], object]) -> Iterable[list[str]]:
        """In the plan's order, which keeps a dataset's work together."""
        room = ON_CLUSTER
        if self.cores:
            share = sum(costs.values()) / (self.cores * JOBS_PER_CORE)
            room = min(max(share, SHORTEST_LOCAL), LONGEST_LOCAL)
        filling: dict[object, list[str]] = defaultdict(list)
        used: dict[object, float] = defaultdict(float)
        for key, seconds in costs.items():
            if seconds >= room:
                yield [key]
                continue
            filling[which := kind(key)].append(key)
            used[which] += seconds
            if used[which] >= room:
                del used[which]
                yield filling.pop(which)
        yield from filling.values()

    def _add_packed(self, stage: str, batch: Batch) -> None:
        more = f"+{len(batch.items) - 1}-{digest(batch.items)[:6]}" if batch.items[1:] else ""
        self._add(stage, batch.items[0] + more, batch)

    def _add(self, stage: str, key: str, batch: Batch) -> None:
        self.batches[stage][key] = batch
        self.job_of |= {(stage, item): key for item in batch.items}

    def _jobs(self, stage: str, items: Iterable[str]) -> list[tuple[str, str]]:
        return sorted({(stage, self.job_of[stage, item]) for item in items if (stage, item) in self.job_of})
