"""Load what a job will need before it is forked, so that later jobs find it loaded.

The user's own models are left to their workers, as they may crash, hang or start threads on import.
"""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from granubench.core import own_code
from granubench.datasets.catalogue import catalogue
from granubench.study.code_digest import PACKAGE
from granubench.study.records import Plan

_MODULES = {
    "fetch": ["granubench.datasets.download"],
    "prepare": ["granubench.datasets.load", "granubench.datasets.overlap"],
    "granulate": ["granubench.training.folds"],
    "compile": ["granubench.core.compiled"],
    "train": ["granubench.jobs.train"],
    "collect": ["granubench.jobs.collect"],
    "draw": ["granubench.jobs.publish"],
    # The summary uses them again.
    "report": ["granubench.report.console"],
}
_TRUSTED = ("granubench.", "sklearn.")


def preload(plan: Plan, stage: str, key: str) -> None:
    for module in _MODULES.get(stage, ()):
        import_module(module)
    if stage == "prepare":
        if (entry := catalogue().get(plan.datasets[key].name)) and entry.scikit_learn:
            import_module("sklearn.datasets")
    elif stage == "granulate":
        _import_ours(plan.code[plan.folds[key].code])
    elif stage == "compile" and plan.kernels[key][0].startswith(_TRUSTED):
        from numba.core.registry import cpu_target

        pkgutil.resolve_name(plan.kernels[key][0])
        cpu_target.target_context.refresh()  # Numba's own set-up takes far longer than loading a kernel.
    elif stage == "train":
        import_method(plan, key)
        if (warm := plan.fits[key].method.training.warm).startswith(_TRUSTED):
            load_kernels(warm)


def import_method(plan: Plan, key: str) -> None:
    job = plan.fits[key]
    _import_ours(plan.code[job.code])
    for name in job.method.family.code(plan.datasets[plan.folds[job.folds].dataset].shape.task):
        if name.startswith(_TRUSTED):
            pkgutil.resolve_name(name)


@cache
def load_kernels(warm: str) -> None:
    own_code.resolve(warm)()


def _import_ours(files: Iterable[str]) -> None:
    for file in files:
        _import_file(file)


@cache
def _import_file(file: str) -> None:
    if Path(file).is_relative_to(PACKAGE):
        parts = Path(file).relative_to(PACKAGE.parent).with_suffix("").parts
        import_module(".".join(parts).removesuffix(".__init__"))
