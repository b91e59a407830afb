"""Write the generated parts of the reference pages from the code. `BLOCKS` lists them."""

import ast
import inspect
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from typer.main import get_command

import granubench
from granubench.cli import app
from granubench.datasets.catalogue import catalogue
from granubench.datasets.collection import Selection
from granubench.datasets.spec import TableSpec
from granubench.deploy.model import Model
from granubench.metrics.contract import METRICS
from granubench.models.axis import Axis, Range
from granubench.models.baselines.family import Baseline
from granubench.models.contract import FAMILIES, Family
from granubench.models.free_run import Feedback
from granubench.models.learner import Learner
from granubench.models.sofpnn import spec as sofpnn
from granubench.models.sofpnn.spec import GranulatedInput
from granubench.models.tsk import spec as tsk
from granubench.optimizers.contract import OPTIMIZERS
from granubench.protocols.contract import PROTOCOLS, Protocol
from granubench.report.sofpnn_figures import draw_topology
from granubench.stats.places import place
from granubench.study.claims import Arm, Claim, Published, Reading
from granubench.study.conditions import Conditions
from granubench.study.named_outputs import Grid, Output, Row
from granubench.study.schema import Experiment, MethodEntry, Study
from granubench.tasks.functions.suites import Problems
from granubench.tasks.signatures.spec import SignatureSpec
from tools.blocks import with_block

DOCS = Path(__file__).parents[1] / "docs"
FAMILY_OUTPUTS = {key: kind for family in FAMILIES.values() for key, kind in family.outputs.items()}
SECTIONS: dict[str, type[BaseModel]] = {
    "Top level": Study,
    "An experiment": Experiment,
    "`problems`": Problems,
    "`conditions`": Conditions,
    **{f"`protocol` of kind `{name}`": PROTOCOLS[name] for name in sorted(PROTOCOLS)},
    "A method": MethodEntry,
    "A range under `tune`": Range,
    "A learner, spelled out": Learner,
    **{
        f"`params` of `{family.name}`": family.params
        for family in FAMILIES.values()
        if not family.wraps_class and family.params.model_fields
    },
    "A table under `datasets`": TableSpec,
    "Signatures under `datasets`": SignatureSpec,
    "Part of a collection under `datasets`": Selection,
    "An entry of `published`": Published,
    "An arm of `published`": Arm,
    "An entry of `claims`": Claim,
    "A reading of a claim": Reading,
    "An entry of `outputs`": Output,
    "An output's `layout`": Grid,
    "A row or column of a `layout`": Row,
    **{f"An output's `{key}`": kind.keys for key, kind in FAMILY_OUTPUTS.items()},
    "An input of `apexes`": GranulatedInput,
}


def code(value: Any) -> str:
    """A value as it is written in a study file."""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [list(header), *rows]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n".join("| " + " | ".join(" ".join(str(cell).split()) for cell in line) + " |" for line in lines)


def descriptions(model: type[BaseModel]) -> dict[str, str]:
    """The string under each key. Pydantic can read these too, but would do so at the start of every job."""
    found = {}
    for base in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        (definition,) = ast.parse(inspect.getsource(base)).body
        for statements in pairwise(ast.iter_child_nodes(definition)):
            match statements:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = text
    return found


def section(title: str, model: type[BaseModel]) -> str:
    lines = [f"### {title}", "", "| key | default | meaning |", "|---|---|---|"]
    meanings = descriptions(model)
    fields = {name: field for name, field in model.model_fields.items() if name != "kind"}
    if issubclass(model, Protocol):
        about = " ".join(str(model.__doc__ or inspect.getmodule(model).__doc__).split())
        lines[2:] = [about, *(["", *lines[2:]] if fields else [])]
    for name, field in fields.items():
        default = field.default
        if field.is_required():
            shown = "required"
        elif default is None or isinstance(default, BaseModel) or default in ([], {}, (), ""):
            shown = ""
        else:
            shown = code(default)
        meaning = " ".join(meanings.get(name, "").split()).replace("|", r"\|")
        choices = [value for value in getattr(field.annotation, "__args__", ()) if isinstance(value, str)]
        if len(choices) > 2 and not all(choice in meaning for choice in choices):
            meaning += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
        lines.append(f"| `{name}` | {shown} | {meaning} |")
    if model is Output:
        lines += [f"| `{key}` |  | {kind.text} |" for key, kind in FAMILY_OUTPUTS.items()]
    return "\n".join(lines)


def keys() -> str:
    return "\n\n".join(section(*entry) for entry in SECTIONS.items())


def written(parameter: Any) -> str:
    """An argument or an option as it is typed."""
    value = (parameter.metavar or parameter.name.upper()).replace("|", "_OR_")
    if parameter.param_type_name == "argument":
        return value + ("..." if parameter.nargs == -1 else "")
    return ", ".join(parameter.opts) + ("" if parameter.is_flag else f" {value}")


def commands() -> str:
    parts = []
    for name, command in get_command(app).commands.items():
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        options = [one for one in command.params if one.param_type_name == "option"]
        shown = [*arguments, *(one for one in options if one.required)]
        usage = " ".join(written(one) if one.required else f"[{written(one)}]" for one in shown)
        parts += [f"### {name}", f"`granubench {name} {usage}`", command.help]
        if rows := [(code(written(one)), one.help) for one in [*arguments, *options] if one.help]:
            parts.append(table(["argument", "meaning"], rows))
    return "\n\n".join(parts)


def datasets() -> str:
    return table(
        ["name", "data", "rows", "features", "classes", "download", "licence", "same source as"],
        (
            (
                code(name),
                one.title,
                f"{one.rows:,}",
                one.features,
                one.classes or "",
                "yes" if one.files else "no",
                one.licence,
                code(one.same_source_as) if one.same_source_as else "",
            )
            for name, one in catalogue().items()
        ),
    )


def assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(
        code(key if value is None else f"{key}: {code(value).strip('`')}") for key, value in values.items()
    )


def optimizers() -> str:
    return table(
        ["`optimizer`", "what it is", "`settings` and their defaults", "needs a gradient"],
        (
            (code(one.name), one.text, assignments(one.settled({})), "yes" if one.needs_gradient else "")
            for one in OPTIMIZERS.values()
            if one.general
        ),
    )


def metrics() -> str:
    return table(
        ["task", "`metric`", "what it is", "better"],
        (
            (one.task or "any", code(one.name), one.label, "higher" if one.higher_is_better else "lower")
            for one in sorted(METRICS.values(), key=lambda one: one.task)
        ),
    )


def presets(named: Mapping[str, Any]) -> str:
    default = asdict(named["default"]).items()
    return table(
        ["`preset`", "differs from the default in"],
        (
            (code(name), assignments(dict(pair for pair in asdict(one).items() if pair not in default)))
            for name, one in named.items()
            if name != "default"
        ),
    )


def grid(axes: Mapping[str, Axis]) -> str:
    def values(axis: Axis) -> str:
        before, first, after = (", ".join(map(str, one)) for one in (axis.before, axis.values, axis.after))
        shown = filter(None, (before and f"({before})", first, after and f"({after})"))
        return ", ".join(shown) + (", divided by the number of features" if axis.per_feature else "")

    return "; ".join(f"`{name}` {values(axis)}" for name, axis in axes.items())


def baselines() -> str:
    rows = []
    for one in FAMILIES.values():
        if isinstance(one, Baseline) and one.grids:
            classes, numbers = (grid(one.grids[task]) for task in ("classification", "regression"))
            grids = classes if classes == numbers else f"{classes}. For regression: {numbers}"
            rows.append((code(one.name), grids, assignments(one.fixed)))
    return table(["`model`", "grid", "fixed `params`"], rows)


def summary(item: Any) -> str:
    return str(inspect.getdoc(item)).split("\n\n")[0]


def call(name: str, item: Any) -> str:
    if not inspect.isfunction(item):
        return code(name)
    parameters = [one.replace(annotation=one.empty) for one in inspect.signature(item).parameters.values()]
    return code(f"{name}{inspect.Signature([one for one in parameters if one.name != 'self'])}")


def names() -> str:
    found = {f"granubench.{name}": getattr(granubench, name) for name in granubench.__all__}
    found |= {f"{one.__module__}.{one.__name__}": one for one in (place, Feedback, draw_topology)}
    return table(["name", "what it is"], ((call(name, one), summary(one)) for name, one in found.items()))


def saved_model() -> str:
    methods = Model.predict, Model.predict_proba, Model.predict_interval, Model.annotate, Model.forecast
    return table(["method", "what it returns"], ((call(one.__name__, one), summary(one)) for one in methods))


def family_fields() -> str:
    """From the lines `field, field : meaning` of the class's docstring."""
    entries = re.findall(r"^(\w[\w, ]*) : (.*(?:\n +.*)*)", str(inspect.getdoc(Family)), re.M)
    return table(
        ["field", "meaning"],
        ((", ".join(map(code, fields.split(", "))), text[0].upper() + text[1:]) for fields, text in entries),
    )


BLOCKS: dict[str, dict[str, Callable[[], str]]] = {
    "study-file.md": {"keys": keys},
    "command-line.md": {"commands": commands},
    "data.md": {"catalogue": datasets},
    "models.md": {
        "sofpnn_presets": lambda: presets(sofpnn.PRESETS),
        "tsk_presets": lambda: presets(tsk.PRESETS),
        "baselines": baselines,
    },
    "optimizers.md": {"optimizers": optimizers},
    "statistics.md": {"metrics": metrics},
    "python.md": {"names": names, "model": saved_model},
    "extending.md": {"family": family_fields},
}


def refreshed(page: str) -> str:
    text = (DOCS / page).read_text(encoding="utf-8")
    for name, write in BLOCKS[page].items():
        text = with_block(text, name, write())
    return text


if __name__ == "__main__":
    for page in BLOCKS:
        (DOCS / page).write_text(refreshed(page), encoding="utf-8")
