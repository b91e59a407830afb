"""What an experiment's entry in the provenance says of its protocol, metric and methods.

A user's own are recorded there in full. Ours are looked up by name, as are all in results of granubench 0.1.
"""

from dataclasses import replace
from typing import Any

from granubench.metrics.contract import METRICS
from granubench.metrics.objective import FinalObjective
from granubench.models.contract import FAMILIES
from granubench.models.description import Description, describe
from granubench.models.method import Method
from granubench.protocols.contract import PROTOCOLS, About
from granubench.stats.measure import Measure

# For a table with one score for each method and dataset, or with no word on how its scores were made.
NO_PROTOCOL = {"protocol": {"kind": "table"}, "protocol_about": {"sampling": "none"}}


def protocol_about(design: dict[str, Any]) -> About:
    if "protocol_about" in design:
        return About(**design["protocol_about"])
    protocol = PROTOCOLS.built_in(design["protocol"]["kind"])
    return protocol.about if protocol else About()


def measure_of(design: dict[str, Any]) -> Measure:
    name = design["metric"]
    if "metric_about" in design:
        return Measure.declared(name, **design["metric_about"])
    if isinstance(METRICS.built_in(name), FinalObjective):
        # All the methods share it.
        objective = description_of(design, next(iter(design["methods"]))).objective
        return replace(Measure.named(name), label=objective.label if objective else name)
    return Measure.named(name)


def description_of(design: dict[str, Any], name: str) -> Description:
    if recorded := design.get("settings", {}).get(name, {}).get("about"):
        return Description(**recorded)
    about = design["methods"][name]
    family, learner = FAMILIES.built_in(about.get("model")), about.get("learner_spec") or about.get("learner")
    if family and isinstance(learner, str) and learner not in family.learners:
        return Description(model=family.text, objective=family.objective)
    if not (family or about.get("estimator")):
        return Description(model=about.get("model") or name)
    method = Method(**{key: value for key, value in about.items() if value})
    # A verifier is a classifier. No default that a description names has changed since granubench 0.1.
    kind = (
        design["task"] if design["task"] in method.family.estimators else next(iter(method.family.estimators))
    )
    given = method.params | {key: values[0] for key, values in method.tune.items()}
    tuned = [key for key, values in method.tune.items() if len(values) > 1]
    if method.family.learners and not learner:
        return Description(model=method.family.text, objective=method.family.objective)
    return describe(method, kind, method.family.settled(given, kind, method.training), tuned)
