"""The jobs of a study. Each output's path holds a digest of its spec, its data and its code.

So a change reruns exactly what it affects, whatever the files' times or Snakemake's own records say.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from granubench.errors import UserError, unknown
from granubench.files import digest, sha256, slug
from granubench.models.registry import FAMILIES
from granubench.optimizers.registry import OPTIMIZERS
from granubench.study.code_digest import NUMERIC_LIBRARIES, PACKAGE, Code, own_code, user_code, version
from granubench.study.design import Design
from granubench.study.layout import Layout
from granubench.study.method import Method, own_class_path
from granubench.study.settings import full_settings
from granubench.study.sources import loading_code

# Starting a job costs as much as many small fits, so one job trains this many seeds.
SEEDS_PER_JOB = 5

# Plain JSON: a design, in whose experiments `fits` lists the training jobs by dataset and method, and
# `settings` has each method's in full; the jobs `folds` and `fits` by key; `code`, the hashes of the files
# behind each job; `not_run`; and `digest`.
Plan = dict[str, Any]


def make_plan(design: Design, only: Collection[str] = ()) -> Plan:
    """With `only`, other experiments train nothing, and stay in the report if their fits are all there."""
    for name in set(only) - set(design["experiments"]):
        raise UserError(unknown("experiment", name, design["experiments"]))
    plan: Plan = design | {"experiments": {}, "not_run": [], "folds": {}, "fits": {}, "code": {}}
    layout = Layout(design["name"])
    for name, experiment in design["experiments"].items():
        jobs: dict[str, Any] = {}
        listed: dict[str, dict[str, list[str]]] = {dataset: {} for dataset in experiment["datasets"]}
        for dataset, dataset_key in experiment["datasets"].items():
            for method_name, method in experiment["methods"].items():
                blocks = _training_jobs(plan, experiment, dataset_key, method)
                listed[dataset][method_name] = list(blocks)
                jobs |= blocks
        if only and name not in only and not all(layout.fits(key).exists() for key in jobs):
            plan["not_run"].append(name)
            continue
        task = design["datasets"][next(iter(experiment["datasets"].values()))]["task"]
        settings = {
            method_name: full_settings(method, task, Path(plan["folder"]), layout)
            for method_name, method in experiment["methods"].items()
        }
        plan["experiments"][name] = experiment | {"fits": listed, "settings": settings}
        plan["fits"] |= jobs
    plan["folds"] = {job["folds"]: plan["folds"][job["folds"]] for job in plan["fits"].values()}
    used = {job["dataset"]: design["datasets"][job["dataset"]] for job in plan["folds"].values()}
    plan["datasets"] = {
        key: source | {"code": _register(plan, [loading_code(source)])} for key, source in used.items()
    }
    return plan | {"digest": digest(plan)}


def stamp_digests(plan: Plan) -> tuple[str, str]:
    """Digests for the collected scores, and for the report that is drawn from them."""
    outcome = {key: plan[key] for key in ("study_text", "not_run")}
    outcome["settings"] = [experiment["settings"] for experiment in plan["experiments"].values()]
    scores = digest(outcome, sorted(plan["fits"]), own_code("granubench.study.collect").digest)
    templates = [sha256(path) for path in sorted((PACKAGE / "report" / "templates").glob("*"))]
    return scores, digest(scores, own_code("granubench.report.build").digest, templates)


def _training_jobs(plan: Plan, experiment: dict[str, Any], dataset: str, method: Method) -> dict[str, Any]:
    protocol = {key: value for key, value in experiment["protocol"].items() if key != "design_writers"}
    splitting = {"dataset": dataset, "protocol": protocol, "seed": plan["seed"]}
    code = _register(plan, _method_code(method, Path(plan["folder"])))
    # What a method or its learner is called changes no fit.
    unnamed = method | {"learner": None} if method["learner_spec"] else method
    tuned_in_order = list(method["tune"])
    label = "+".join(filter(None, [method["model"] or "estimator", unnamed["learner"]]))
    name = slug(plan["datasets"][dataset]["name"])
    folder = f"{name}/{label}-{digest(splitting, unnamed, tuned_in_order, code)}"
    granules = _granulation(method)
    modules = [f"{granules['package']}.estimators"] if granules else []
    folds_code = _register(plan, [own_code("granubench.study.folds", *modules)])
    jobs = {}
    for first, last in _seed_blocks(Layout(plan["name"]).results / "fits" / folder, experiment["seeds"]):
        seeds = list(range(first, last + 1))
        folds = f"{name}-{digest(splitting, seeds, granules and granules['key'], folds_code)}"
        plan["folds"].setdefault(
            folds, splitting | {"seeds": seeds, "method": granules and method, "code": folds_code}
        )
        jobs[f"{folder}/seeds-{first}-{last}"] = {"folds": folds, "method": method, "code": code}
    return jobs


def _granulation(method: Method) -> dict[str, Any] | None:
    """What decides a method's granules, unless it has none or chooses them as it trains."""
    family = FAMILIES.get(method["model"])
    if family is None or method["tune"] or method["learner"] == "auto":
        return None
    params = {
        key: value for key, value in method["params"].items() if key in family.options.GRANULATION_PARAMS
    }
    return {"package": family.package, "key": [family.package, params]}


def _method_code(method: Method, folder: Path) -> list[Code]:
    modules = ["granubench.study.fitting", "granubench.study.folds"]
    if family := FAMILIES.get(method["model"]):
        modules.append(f"{family.package}.estimators")
        if (optimizer := family.optimizer_of(method)) in OPTIMIZERS:
            modules.append(OPTIMIZERS[optimizer])
    elif method["model"]:
        modules.append("granubench.models.baselines")
    if method.get("tuned_by"):
        modules.append("granubench.study.tuning")
    own_class = own_class_path(method)
    return [own_code(*modules), *([user_code(own_class, folder)] if own_class else [])]


def _register(plan: Plan, parts: list[Code]) -> str:
    """Record the files' hashes, by which a job notices an edit made after the run began."""
    key = digest([part.digest for part in parts], [version(library) for library in NUMERIC_LIBRARIES])
    if key not in plan["code"]:
        plan["code"][key] = {str(path): sha256(path) for part in parts for path in part.files}
    return key


def _seed_blocks(folder: Path, n_seeds: int) -> list[tuple[int, int]]:
    """Ranges that cover the seeds. Finished blocks keep their range, so more seeds redo none of them."""
    matches = (re.fullmatch(r"seeds-(\d+)-(\d+)\.npz", path.name) for path in folder.glob("seeds-*"))
    finished = dict(sorted((int(match[1]), int(match[2])) for match in matches if match))
    blocks, first = [], 0
    while first < n_seeds:
        stop = min(n_seeds, first + SEEDS_PER_JOB, *(start for start in finished if start > first))
        blocks.append((first, finished.get(first, stop - 1)))
        first = blocks[-1][1] + 1
    return blocks
