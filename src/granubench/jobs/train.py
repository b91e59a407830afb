"""A training job: one or more files of fits, each of one method on one dataset for a block of seeds."""

import queue
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import cache
from typing import Any

from joblib import Parallel, delayed

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.core.files import write_text
from granubench.core.fits import Fit, read_fits, write_fits
from granubench.core.split import Split
from granubench.jobs.preload import load_kernels
from granubench.jobs.progress import Tally
from granubench.jobs.unchanged import require_unchanged
from granubench.jobs.worker import Failure, Worker
from granubench.models.method import Method
from granubench.study.records import Plan
from granubench.tasks.contract import TASKS
from granubench.training.folds import read_folds

CHECKPOINT_SECONDS = 20


def train(plan: Plan, keys: list[str], threads: int, tally: Tally) -> None:
    """Write each file as soon as its fits are done. Raise at the end if a failure may pass."""
    layout, load, read = plan.layout, cache(Dataset.load), cache(read_folds)
    blocks, passing = [], []
    for code in {plan.fits[key].code for key in keys}:
        require_unchanged(plan.code[code])
    for key in keys:
        folds = plan.fits[key].folds
        paths = layout.dataset(plan.folds[folds].dataset), layout.folds(folds)
        if all(path.exists() for path in paths):  # Otherwise an earlier job has said why not.
            blocks.append(_Block(plan, key, load(paths[0]), read(paths[1])))

    def set_up() -> None:
        for block in {repr(block.method): block for block in blocks}.values():
            load_code(block.method, block.dataset)

    def fit_one(place: tuple[int, int]) -> Fit:
        return blocks[place[0]].fit(place[1])

    to_do = [(number, index) for number, block in enumerate(blocks) for index in block.missing()]
    tally.begin({block.key: (len(block.fits), len(block.splits)) for block in blocks})
    for block in blocks:
        if not block.missing() and layout.pending(block.key).exists():
            passing += block.save()
    unsaved, saved_at = set(), time.monotonic()
    with ExitStack() as stack:
        workers = [
            stack.enter_context(closing(Worker(fit_one, set_up, plan.time_limit))) for _ in range(threads)
        ]
        for (number, index), outcome in _spread(workers, to_do):
            blocks[number].record(index, outcome)
            unsaved.add(number)
            if len(blocks[number].fits) == len(blocks[number].splits):
                passing += blocks[number].save()
                unsaved.remove(number)
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                while unsaved:
                    passing += blocks[unsaved.pop()].save()
                saved_at = time.monotonic()
            tally.count(blocks[number].key)
    if passing:
        raise UserError(passing[0])


class _Block:
    """The fits of one file."""

    def __init__(self, plan: Plan, key: str, dataset: Dataset, splits: list[Split]) -> None:
        job = plan.fits[key]
        self.key, self.dataset, self.splits, self.layout = key, dataset, splits, plan.layout
        self.method, self.task, self.code = job.method, TASKS[job.task], plan.code[job.code]
        self.protocol = plan.folds[job.folds].protocol
        self.names = [(split.seed, split.fold, split.unit) for split in splits]
        self.fits = {(fit.seed, fit.fold, fit.unit): fit for fit in self._standing(plan.retry_failed)}

    def _standing(self, retry_failed: bool) -> list[Fit]:
        """The fits that need no training. A stored file stays as it is until its successor is whole."""
        paths = (
            path for path in (self.layout.pending(self.key), self.layout.fits(self.key)) if path.exists()
        )
        fits = read_fits(path) if (path := next(paths, None)) else []
        return [fit for fit in fits if not (fit.info.get("will_retry") or (retry_failed and fit.failure))]

    def missing(self) -> list[int]:
        return [index for index, name in enumerate(self.names) if name not in self.fits]

    def fit(self, index: int) -> Fit:
        return self.task.fitter.fit(self.method, self.dataset, self.splits[index], self.protocol)

    def record(self, index: int, outcome: Fit | Failure) -> None:
        split = self.splits[index]
        if isinstance(outcome, Failure):
            with suppress(OSError):
                print(f"{self.key}, seed {split.seed}, fold {split.fold}: {outcome.cause}\n", flush=True)
            outcome = self.task.failed_fit(self.dataset, split, outcome.cause, outcome.may_pass)
        self.fits[self.names[index]] = outcome

    def save(self) -> list[str]:
        """Write the file, or its fits so far. Gives the reason if it must be tried again."""
        try:
            require_unchanged(self.code)
            if self.missing():
                write_fits(self.layout.pending(self.key), list(self.fits.values()))
            else:
                self._finish()
        except UserError as error:
            write_text(self.layout.error("train", self.key), str(error))
            return [str(error)]
        return []

    def _finish(self) -> None:
        pending, ordered = self.layout.pending(self.key), [self.fits.pop(name) for name in self.names]
        if passing := [fit.failure for fit in ordered if fit.info.get("will_retry")]:
            write_fits(pending, ordered)
            raise UserError(f"{len(passing)} of {len(ordered)} fits will be tried again: {passing[0]}")
        write_fits(self.layout.fits(self.key), ordered)
        pending.unlink(missing_ok=True)


def load_code(method: Method, dataset: Dataset) -> None:
    """Import the method and load its kernels, so that the first fit's CPU time is like the others'."""
    with suppress(Exception):  # The fit meets the same error, and records it.
        method.build(dataset.task, 0)
    if method.training.warm:
        load_kernels(method.training.warm)


def _spread(workers: list[Worker], places: list[Any]) -> Iterator[tuple[Any, Any]]:
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(place: Any) -> tuple[Any, Any]:
        worker = idle.get()
        try:
            return place, worker.run(place)
        finally:
            idle.put(worker)

    parallel = Parallel(len(workers), backend="threading", return_as="generator_unordered", batch_size=1)
    return parallel(delayed(run)(place) for place in places)
