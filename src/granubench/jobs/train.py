"""A training job: one file of fits, of one method on one dataset for a block of seeds."""

import queue
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any

from joblib import Parallel, delayed

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.core.files import atomic
from granubench.core.fits import Fit, read_fits, write_fits
from granubench.core.split import Split
from granubench.jobs.display import Tally
from granubench.jobs.preload import load_kernels
from granubench.jobs.worker import Failure, Worker
from granubench.models.method import Method
from granubench.study.code_digest import require_unedited
from granubench.study.records import FoldsJob, Plan
from granubench.tasks.contract import TASKS
from granubench.training.folds import read_folds

CHECKPOINT_SECONDS = 20


def train(plan: Plan, key: str, threads: int, tally: Tally) -> None:
    """Train the fits that the checkpoint lacks. Raise if one failed for a transient cause."""
    job, layout = plan.fits[key], plan.layout
    folds, checkpoint = plan.folds[job.folds], layout.pending(key)
    require_unedited(plan.code[job.code])
    dataset, splits = Dataset.load(layout.dataset(folds.dataset)), read_folds(layout.folds(job.folds))
    names = [(split.seed, split.fold, split.unit) for split in splits]
    saved = read_fits(checkpoint) if checkpoint.exists() else []
    fits = {(fit.seed, fit.fold, fit.unit): fit for fit in saved if not fit.info.get("will_retry")}
    to_do, saved_at = [index for index, name in enumerate(names) if name not in fits], time.monotonic()
    tally.count(len(fits), len(names))
    fitter = partial(_fit, job.task, job.method, dataset, splits, folds)
    with ExitStack() as stack:
        set_up = partial(load_code, job.method, dataset)
        workers = [
            stack.enter_context(closing(Worker(fitter, set_up, plan.time_limit))) for _ in range(threads)
        ]
        for index, outcome, seconds in _spread(workers, to_do):
            if has_failed := isinstance(outcome, Failure):
                with suppress(OSError):
                    print(
                        f"{key}, seed {names[index][0]}, fold {names[index][1]}: {outcome.cause}\n",
                        flush=True,
                    )
                outcome = TASKS[job.task].failed_fit(
                    folds.condition.noisy(dataset, splits[index]),
                    splits[index],
                    outcome.cause,
                    outcome.is_transient,
                )
            fits[names[index]] = outcome
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                require_unedited(plan.code[job.code])
                write_fits(checkpoint, list(fits.values()))
                saved_at = time.monotonic()
            tally.count(len(fits), len(names), None if has_failed else seconds)
    require_unedited(plan.code[job.code])
    _store(plan, key, [fits[name] for name in names])


def _store(plan: Plan, key: str, fits: list[Fit]) -> None:
    output, checkpoint = plan.layout.fits(key), plan.layout.pending(key)
    if output.exists():  # A failure never replaces a good fit.
        good = {(fit.seed, fit.fold, fit.unit) for fit in read_fits(output) if not fit.failure}
        for fit in fits:
            if fit.failure and (fit.seed, fit.fold, fit.unit) in good:
                fit.info["will_retry"] = True
    if transient := [fit.failure for fit in fits if fit.info.get("will_retry")]:
        write_fits(checkpoint, fits)
        raise UserError(f"{len(transient)} of {len(fits)} fits will be tried again: {transient[0]}")
    write_fits(output, fits)
    if plan.on_cluster:  # If another job of its group fails, Snakemake may delete the output and ask again.
        with atomic(checkpoint) as scratch:
            shutil.copyfile(output, scratch)
    else:
        checkpoint.unlink(missing_ok=True)


def _fit(
    task: str, method: Method, dataset: Dataset, splits: list[Split], folds: FoldsJob, index: int
) -> Fit:
    split = splits[index]
    return TASKS[task].fitter.fit(method, folds.condition.noisy(dataset, split), split, folds.protocol)


def load_code(method: Method, dataset: Dataset) -> None:
    """Import the method and load its kernels, so that the first fit's CPU time is like the others'."""
    with suppress(Exception):  # The fit meets the same error, and records it.
        method.build(dataset.task, 0)
    if method.training.warm:
        load_kernels(method.training.warm)


def _spread(workers: list[Worker], places: list[Any]) -> Iterator[tuple[Any, Any, float]]:
    """Each place with its outcome, and the seconds that it took."""
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(place: Any) -> tuple[Any, Any, float]:
        worker, started_at = idle.get(), time.monotonic()
        try:
            return place, worker.run(place), time.monotonic() - started_at
        finally:
            idle.put(worker)

    parallel = Parallel(len(workers), backend="threading", return_as="generator_unordered", batch_size=1)
    return parallel(delayed(run)(place) for place in places)
