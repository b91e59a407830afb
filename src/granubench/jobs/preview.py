"""`granubench check`: how the data were read and what a run would cost, before anything is trained."""

from functools import partial
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from threadpoolctl import threadpool_limits

from granubench.core.dataset import Dataset
from granubench.core.errors import UserError
from granubench.core.split import Split
from granubench.datasets.overlap import related
from granubench.jobs import resources
from granubench.jobs.train import load_code
from granubench.jobs.worker import Failure, Worker
from granubench.models.method import Method
from granubench.stats.power import too_small
from granubench.study import sources
from granubench.study.records import ExperimentDesign, Plan
from granubench.training.cost import fit_seconds

JOB_START_SECONDS, TRIAL_TIME_LIMIT = 1.5, 60
# Trials run on at most this many of an experiment's datasets; the others count as the nearest in size.
TRIED_DATASETS = 4


def preview(plan: Plan, console: Console) -> bool:
    """Print the preview, and say whether it found nothing wrong."""
    datasets: dict[str, Dataset] = {}
    for key, source in plan.datasets.items():
        console.print(f"\nDataset {source.name}", style="bold")
        try:
            datasets[key] = sources.load(source)
            console.print(_card(datasets[key]))
        except UserError as error:
            console.print(f"  cannot be used: {error}")
    problems = len(plan.datasets) - len(datasets)
    seconds: dict[str, float] = {}
    for name, experiment in plan.experiments.items():
        problems += _preview_experiment(plan, name, experiment, datasets, seconds, console)
    to_do = [key for key in plan.fits if not plan.layout.fits(key).exists()]
    starts = len(to_do) + len({plan.fits[key].folds for key in to_do})
    total = sum(seconds.get(key, 0) for key in to_do) + JOB_START_SECONDS * starts
    memory = max(resources.memory_mb(source.shape, attempt=1) for source in plan.datasets.values())
    console.print(f"\n{len(to_do)} of {len(plan.fits)} training jobs are still to run.", style="bold")
    console.print(f"Rough estimate: {_duration(total)} of CPU time, shared among the cores that you give it.")
    console.print(f"Memory: up to {memory / 1024:.1f} GB for each core.")
    return not problems


def _card(dataset: Dataset) -> Table:
    table = Table(
        Column(style="dim"), Column(overflow="fold"), box=None, show_header=False, padding=(0, 0, 0, 2)
    )
    shown = {
        key: value for key, value in dataset.card.items() if key not in ("licence", "citation", "sha256")
    }
    warnings = shown.pop("warnings", [])
    for key, value in (shown | {"features_used": dataset.features}).items():
        if isinstance(value, dict):
            value = [f"{name}: {item}" for name, item in value.items()]
        if isinstance(value, list):
            value = ", ".join(map(str, value[:30])) + (f" and {len(value) - 30} more" if value[30:] else "")
        table.add_row(key.replace("_", " "), str(value) or "none")
    for warning in warnings:
        table.add_row("warning", warning, style="yellow")
    return table


def _preview_experiment(
    plan: Plan,
    name: str,
    experiment: ExperimentDesign,
    datasets: dict[str, Dataset],
    seconds: dict[str, float],
    console: Console,
) -> int:
    """Adds each job's estimate to `seconds`, and returns the number of problems."""
    label = ", optimistic" if experiment.optimistic else ""
    console.print(f"\nExperiment {name} ({experiment.task}, {experiment.protocol.kind}{label})", style="bold")
    problems, splits = [], {}
    for dataset, key in experiment.datasets.items():
        try:
            if key in datasets:
                splits[dataset] = experiment.protocol.splits(datasets[key], dataset, plan.seed, 0)
        except UserError as error:
            problems.append(str(error))
    data = {dataset: datasets[experiment.datasets[dataset]] for dataset in splits}
    by_size = sorted(splits, key=lambda dataset: data[dataset].X.size)
    tried = {
        by_size[round(i * (len(by_size) - 1) / (TRIED_DATASETS - 1))]
        for i in range(TRIED_DATASETS)
        if by_size
    }
    fits_each = experiment.seeds * sum(map(len, splits.values()))
    table = Table("method", Column("fits", justify="right"), Column("CPU time", justify="right"), box=None)
    for method_name, method in experiment.methods.items():
        estimates = _trials(method, {d: (data[d], splits[d][0]) for d in sorted(tried)})
        problems += [
            f"{method_name} on {d}: {e.cause}" for d, e in estimates.items() if isinstance(e, Failure)
        ]
        known = [d for d, estimate in estimates.items() if not isinstance(estimate, Failure)]
        total = 0.0
        for dataset in splits if known else ():
            nearest = min(known, key=lambda d: abs(by_size.index(d) - by_size.index(dataset)))
            for job in experiment.fits[dataset][method_name]:
                n_fits = len(plan.folds[plan.fits[job].folds].seeds) * len(splits[dataset])
                seconds[job] = n_fits * estimates[nearest]
                total += seconds[job]
        table.add_row(method_name, f"{fits_each:,}", _duration(total) if known else "unknown")
    console.print(table)
    console.print(f"  {fits_each * len(experiment.methods):,} fits, compared by {experiment.metric}.")
    about = {name: sources.facts(one, plan.datasets[experiment.datasets[name]]) for name, one in data.items()}
    copies = len(about) - len(related({name: facts["shown"] for name, facts in about.items()}))
    design = len(experiment.datasets) - copies, len(experiment.methods), bool(experiment.control)
    if not experiment.optimistic and (warning := too_small(*design, experiment.alpha)):
        console.print(f"  {warning} Each dataset still gets its own tests.")
    for problem in problems:
        console.print(f"  Problem: {problem}", style="red")
    return len(problems)


def _trials(method: Method, cases: dict[str, tuple[Dataset, Split]]) -> dict[str, Any]:
    """Each case's seconds a fit, or its failure. A worker runs them, as it would in a study."""
    listed = list(cases.values())
    if not listed:
        return {}

    def trial(index: int) -> float:
        with threadpool_limits(1):
            return fit_seconds(method, *listed[index])

    worker = Worker(trial, partial(load_code, method, listed[0][0]), TRIAL_TIME_LIMIT, quiet=True)
    try:
        return {name: worker.run(index) for index, name in enumerate(cases)}
    finally:
        worker.stop()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s" if seconds >= 1 else "< 1 s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
