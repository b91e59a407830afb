"""The table of each method's settings."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from granubench.core.hashing import slug
from granubench.markup.table import Table
from granubench.stats.experiment import Experiment

_FULL = (
    "All are listed, defaults included, as recorded when the study ran. Tuning chose among the "
    "values in braces. Those in parentheses were tried only where the value beside them won."
)
_GIVEN = "Those that the study file gave are listed. These results hold no record of the defaults."


def settings_table(experiment: Experiment) -> Table | None:
    """None for scores from elsewhere, whose settings are not known."""
    recorded = experiment.design.get("settings")
    rows = [
        [name, key, text]
        for name, about in experiment.design["methods"].items()
        if "params" in about
        for key, text in (
            *[("label", experiment.shown(name))] * bool(about.get("label")),
            *_settings(recorded[name] if recorded else _given(about)),
        )
    ]
    if not rows:
        return None
    header = ["method", "setting", "value"]
    title = "Each method's settings" + (f" ({experiment.caveat})" if experiment.caveat else "")
    context = {"experiment": experiment.name, "protocol": experiment.protocol}
    data = pd.DataFrame(rows, columns=header).assign(**context, optimistic=experiment.optimistic)
    name, caption = f"{slug(experiment.name)}-settings", f"{title}. {_FULL if recorded else _GIVEN}"
    return Table(name, title, caption, header, rows, data, labels=2, folded=True)


def _given(about: dict[str, Any]) -> dict[str, Any]:
    spec = about.get("learner_spec") or {}
    return {
        "estimator": about.get("estimator") or about["model"],
        "params": ({"learner": about["learner"]} if about.get("learner") else {}) | about["params"],
        "optimizer": spec.get("optimizer"),
        "optimizer_settings": spec.get("settings", {}),
        "tuning": {"grid": {key: {"values": values} for key, values in about["tune"].items()}},
    }


def _settings(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if record.get("about", {}).get("model") != "":  # An optimiser on test functions has none.
        yield "estimator", record["estimator"]
    yield from ((key, _text(value)) for key, value in record["params"].items())
    if record.get("optimizer"):
        yield "optimizer", record["optimizer"]
        if "searches" in record:
            yield "searches", ", ".join(record["searches"])
        yield from (
            (f"optimizer: {key}", _text(value)) for key, value in record["optimizer_settings"].items()
        )
    tuning = record.get("tuning", {})
    yield from ((key, _axis_text(axis)) for key, axis in tuning.get("grid", {}).items())
    if "metric" in tuning:
        yield "tuned by", tuning["metric"]
        yield from ((f"{key} in tuning", _text(value)) for key, value in tuning["trial_settings"].items())
    yield from ((f"version of {name}", version) for name, version in record.get("libraries", {}).items())


def _axis_text(axis: dict[str, Any]) -> str:
    before, values, after = (
        ", ".join(map(_text, axis.get(key, []))) for key in ("before", "values", "after")
    )
    text = ", ".join(filter(None, [before and f"({before})", values, after and f"({after})"]))
    unit = " / features" * ("per_feature" in axis) + ", up to half the rows" * ("counts_rows" in axis)
    return f"{{{text}}}{unit}"


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
