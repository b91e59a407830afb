"""From a study's method entries to single methods, each checked before any job starts."""

import inspect
import itertools
import json
import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from granubench.errors import UserError, unknown
from granubench.models.registry import FAMILIES
from granubench.optimizers.learner import Learner
from granubench.optimizers.registry import OPTIMIZERS, optimizer_path
from granubench.strict import validated
from granubench.study.method import Method, allow_imports_from, combinations
from granubench.study.schema import MethodEntry


def expand(entries: list[MethodEntry], task: str, folder: Path, where: str) -> dict[str, Method]:
    """The methods by name. `folder` holds the study file and the user's own modules."""
    methods: dict[str, Method] = {}
    for index, entry in enumerate(entries):
        try:
            for name, method in _cross(entry):
                if name in methods:
                    raise UserError(f"two methods are called {name!r}; give one a name of its own")
                _check(method, task, folder)
                methods[name] = method
        except UserError as error:
            raise UserError(f"{where}[{index}]: {error}") from None
    return methods


def _cross(entry: MethodEntry) -> Iterator[tuple[str, Method]]:
    models: list[Any] = entry.model or [None]
    _check_searches_are_used(entry)
    for model, swept in itertools.product(models, combinations(entry.sweep)):
        if entry.learner and model not in FAMILIES:
            raise UserError(f"{model or entry.estimator} takes no learner; list it as a method of its own")
        default = FAMILIES[model].options.DEFAULT_LEARNER if model in FAMILIES else None
        learners: list[Any] = entry.learner or [default]
        for learner in learners:
            spec = None
            if isinstance(learner, Learner):
                spec = learner.model_dump(mode="json", exclude={"name"})
                searched = "" if model == "sofpnn" else f"({','.join(learner.searches)})"
                learner = learner.name or learner.optimizer.rpartition(".")[2] + searched
            method = {
                "model": model,
                "learner": learner,
                "learner_spec": spec,
                "estimator": entry.estimator,
                "params": entry.params | swept,
                "tune": entry.tune,
            }
            yield _name(entry, model, learner, swept), method


def _check_searches_are_used(entry: MethodEntry) -> None:
    is_given = any(isinstance(one, Learner) and "searches" in one.model_fields_set for one in entry.learner)
    families = {model: FAMILIES[model] for model in entry.model if model in FAMILIES}
    if is_given and families and all(family.options.ALWAYS_SEARCHES for family in families.values()):
        model, family = next(iter(families.items()))
        parts = " and ".join(family.options.ALWAYS_SEARCHES)
        raise UserError(f"{model} always searches its {parts}; remove the learner's key 'searches'")


def _name(entry: MethodEntry, model: str | None, learner: str | None, swept: dict[str, Any]) -> str:
    base = model or str(entry.estimator).rpartition(".")[2]
    template = entry.name or ("{model}+{learner}" if learner else "{model}")
    fields = {"model": base, "learner": learner or "", **swept}
    name = re.sub(r"\{(\w+)\}", lambda field: str(fields.get(field[1], field[0])), template)
    unnamed = ", ".join(f"{key}={value}" for key, value in swept.items() if f"{{{key}}}" not in template)
    return f"{name}[{unnamed}]" if unnamed else name


def _check(method: Method, task: str, folder: Path) -> None:
    model, spec = method["model"], method["learner_spec"]
    settings = [method["params"] | tuned for tuned in combinations(method["tune"])]
    try:
        json.dumps(settings, sort_keys=True)
    except TypeError:
        raise UserError(
            "parameters must be numbers, text, lists, or mappings with keys of one type"
        ) from None
    if model in FAMILIES:
        family = FAMILIES[model]
        if not spec and method["learner"] not in family.options.LEARNERS:
            raise UserError(unknown(f"learner for {model}:", method["learner"], family.options.LEARNERS))
        for params in settings:
            validated(family.params, params, "params")
        # YAML reads 3e4 as text, and a number may be quoted.
        checked = validated(family.params, settings[0], "params").model_dump(mode="json")
        method["params"] = {k: checked[k] if isinstance(v, str) else v for k, v in method["params"].items()}
        if method["learner"] == "auto" and not spec and (set(settings[0]) & {"n_centers", "ridge"}):
            raise UserError("the learner 'auto' chooses n_centers and ridge itself")
        if spec:
            _check_optimizer(spec, model, folder)
    elif method["estimator"]:
        estimator = _import_class(method["estimator"], folder)
        _check_arguments(estimator, {key: None for key in settings[0] if "__" not in key}, "parameter")
        if isinstance(estimator, type) and not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise UserError(f"{method['estimator']} needs the methods fit and predict")
    elif settings[0]:
        _check_baseline(model, task, settings)


def _check_optimizer(spec: dict[str, Any], model: str, folder: Path) -> None:
    import numpy as np

    from granubench.optimizers.driver import OwnLoop

    name = spec["optimizer"]
    if name in ("gd", "lbfgs") and (model == "sofpnn" or "centers" in spec["searches"]):
        raise UserError(f"{name} needs a gradient, which only the widths and weights of rbfn and hen have")
    factory = _import_class(optimizer_path(name), folder)
    _check_arguments(factory, spec["settings"], "setting", leading=2)
    if name in OPTIMIZERS:
        factory(2, np.random.default_rng(0), **spec["settings"])
        for key, value in spec["settings"].items():
            if not isinstance(value, int | float):
                raise UserError(f"the setting {key} of {name} must be a number, not {value!r}")
    asks = hasattr(factory, "ask") and hasattr(factory, "tell")
    if isinstance(factory, type) and not (asks or issubclass(factory, OwnLoop)):
        raise UserError(f"{name} needs the methods ask and tell, or must subclass granubench.OwnLoop")


def _check_baseline(model: str, task: str, settings: list[dict[str, Any]]) -> None:
    from granubench.models.baselines import core_estimator

    estimator = core_estimator(model, task)
    for key in settings[0].keys() - estimator.get_params().keys():
        raise UserError(unknown(f"parameter of {model}:", key, estimator.get_params()))
    for params in settings:
        try:
            estimator.set_params(**params)._validate_params()
        except ValueError as error:
            raise UserError(str(error)) from None


def _import_class(path: str, folder: Path) -> Any:
    module, _, name = path.rpartition(".")
    if not module or name == "py":
        raise UserError(f"write {path!r} as module.Class, such as my_models.MyClassifier")
    if not module.startswith("granubench."):
        allow_imports_from(folder)
    try:
        found = vars(import_module(module))
        if name not in found and "__getattr__" not in found:
            classes = [key for key, value in found.items() if isinstance(value, type)]
            raise UserError(unknown(f"class in {module}:", name, classes))
        return pkgutil.resolve_name(path)
    except UserError:
        raise
    except (Exception, SystemExit) as error:
        raise UserError(f"importing {module} failed: {type(error).__name__}: {error}") from None


def _check_arguments(factory: Any, given: dict[str, Any], kind: str, leading: int = 0) -> None:
    try:
        signature = inspect.signature(factory)
        signature.bind(*[None] * leading, **given)
    except (TypeError, ValueError) as error:
        valid = list(signature.parameters)[leading:] if "unexpected keyword" in str(error) else given
        for key in given.keys() - set(valid):
            raise UserError(unknown(f"{kind} of {factory.__name__}:", key, valid)) from None
        call = "(n_variables, rng, **settings)" if leading else "(**params)"
        raise UserError(f"{getattr(factory, '__name__', factory)}{call} cannot be called: {error}") from None
