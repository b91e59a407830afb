"""A training job: one method on one dataset, for a block of seeds with all their folds."""

import queue
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from joblib import Parallel, delayed

from granubench.core import own_code
from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.core.fits import Fit, read_fits, write_fits
from granubench.jobs.unchanged import require_unchanged
from granubench.jobs.worker import Failure, Worker
from granubench.models.method import Method
from granubench.store.layout import Layout
from granubench.study.records import Plan
from granubench.tasks.contract import TASKS
from granubench.training.folds import read_folds

CHECKPOINT_SECONDS = 20


def train(plan: Plan, key: str, threads: int) -> None:
    """Write the job's fits, or keep those that finished and raise if a failure may pass."""
    layout, job = plan.layout, plan.fits[key]
    folds, method, code = plan.folds[job.folds], job.method, plan.code[job.code]
    dataset, protocol = Dataset.load(layout.dataset(folds.dataset)), folds.protocol
    splits = read_folds(layout.folds(job.folds))
    names = [(split.seed, split.fold, split.unit) for split in splits]
    pending, task = layout.pending(key), TASKS[job.task]
    fits = {(fit.seed, fit.fold, fit.unit): fit for fit in _standing(layout, key, plan.retry_failed)}

    def fit_one(index: int) -> Fit:
        return task.fitter.fit(method, dataset, splits[index], protocol)

    def start_worker() -> Worker:
        return Worker(fit_one, partial(load_code, method, dataset), plan.time_limit)

    require_unchanged(code)
    to_do, saved_at = [index for index, name in enumerate(names) if name not in fits], time.monotonic()
    with ExitStack() as stack:
        workers = [start_worker() for _ in range(threads)]
        for worker in workers:
            stack.callback(worker.stop)
        for index, outcome in _spread(workers, to_do):
            if isinstance(outcome, Failure):
                outcome = task.failed_fit(dataset, splits[index], outcome.cause, outcome.may_pass)
            fits[names[index]] = outcome
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                require_unchanged(code)
                write_fits(pending, list(fits.values()))
                saved_at = time.monotonic()
    require_unchanged(code)
    ordered = [fits[name] for name in names]
    if passing := [fit.failure for fit in ordered if fit.info.get("will_retry")]:
        write_fits(pending, ordered)
        raise UserError(f"{len(passing)} of {len(ordered)} fits will be tried again: {passing[0]}")
    write_fits(layout.fits(key), ordered)
    pending.unlink(missing_ok=True)


def _standing(layout: Layout, key: str, retry_failed: bool) -> list[Fit]:
    """The fits that need no training. A stored file stays as it is until its successor is whole."""
    if layout.pending(key).exists():
        fits = [fit for fit in read_fits(layout.pending(key)) if not fit.info.get("will_retry")]
        return [fit for fit in fits if not (retry_failed and fit.failure)]
    stored = read_fits(layout.fits(key)) if retry_failed and layout.fits(key).exists() else []
    return [fit for fit in stored if not fit.failure]


def load_code(method: Method, dataset: Dataset) -> None:
    """Import the method and load its kernels, so that the first fit's CPU time is like the others'."""
    with suppress(Exception):  # The fit meets the same error, and records it.
        method.build(dataset.task, 0)
    if warm := method.training.warm:
        own_code.resolve(warm)()


def _spread(workers: list[Worker], indices: list[int]) -> Iterator[tuple[int, Any]]:
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(index: int) -> tuple[int, Any]:
        worker = idle.get()
        try:
            return index, worker.run(index)
        finally:
            idle.put(worker)

    parallel = Parallel(len(workers), backend="threading", return_as="generator_unordered")
    return parallel(delayed(run)(index) for index in indices)
