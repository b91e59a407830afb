"""The methods paragraph's sentences on models, learners, budgets and tuning, and the works that they cite.

They rest on what the results record, never on today's defaults. Results of format 1 record no `settings`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from granubench.models.registry import BASELINES, FAMILIES
from granubench.stats.experiment import Experiment, Measure
from granubench.stats.wording import listed

_FORMAT_1_BUDGET, _FORMAT_1_TUNING = 30_000, {"folds": 3, "most_rows": 2000}
_MODELS = {
    "rbfn": "the radial basis function network (Hanmandlu et al. 2019)",
    "hen": "the Hanman entropy network (Hanmandlu et al. 2019)",
    "sofpnn": "the self-organising fuzzy polynomial neural network (Park et al. 2005)",
    "mlp": "a multilayer perceptron (Rumelhart et al. 1986)",
    "svm": "a support vector machine (Cortes and Vapnik 1995; Chang and Lin 2011)",
    "random_forest": "a random forest (Breiman 2001)",
    "gradient_boosting": "gradient boosting (Friedman 2001)",
    "knn": "nearest neighbours (Cover and Hart 1967)",
    "linear": "logistic regression (Cox 1958)",
    "persistence": "persistence, which forecasts the last known value",
    "dtw": "the dynamic time warping distance alone (Sakoe and Chiba 1978)",
}
_REGRESSORS = {"linear": "ridge regression (Hoerl and Kennard 1970)"}
_OPTIMIZERS = {
    "jaya": "JAYA (Rao 2016)",
    "ga": "a real-coded genetic algorithm (Eshelman and Schaffer 1993)",
    "binary_ga": "a bit-string genetic algorithm (Park et al. 2005)",
    "gd": "gradient descent with the bold driver rule (Battiti 1989)",
    "de": "differential evolution (Storn and Price 1997)",
    "pso": "particle swarm optimisation (Clerc and Kennedy 2002)",
    "cmaes": "CMA-ES with restarts (Auger and Hansen 2005)",
    "random": "uniform random search",
    "lbfgs": "L-BFGS-B (Byrd et al. 1995)",
    "enumeration": "exhaustive enumeration",
}
_WITHOUT_OPTIMIZER = {
    "pinv": "solved the weights by a regularised pseudo-inverse, with no search",
    "auto": "chose the number of granules, their widths and the ridge by validation within the training rows",
}
WORKS = {
    "Auger and Hansen 2005": "Auger and Hansen (2005). A restart CMA evolution strategy with increasing "
    "population size. IEEE Congress on Evolutionary Computation, 1769–1776.",
    "Battiti 1989": "Battiti (1989). Accelerated backpropagation learning: two optimization methods. Complex "
    "Systems 3, 331–342.",
    "Breiman 2001": "Breiman (2001). Random forests. Machine Learning 45, 5–32.",
    "Byrd et al. 1995": "Byrd, Lu, Nocedal and Zhu (1995). A limited memory algorithm for bound constrained "
    "optimization. SIAM Journal on Scientific Computing 16(5), 1190–1208.",
    "Chang and Lin 2011": "Chang and Lin (2011). LIBSVM: a library for support vector machines. ACM "
    "Transactions on Intelligent Systems and Technology 2(3).",
    "Clerc and Kennedy 2002": "Clerc and Kennedy (2002). The particle swarm: explosion, stability, and "
    "convergence in a multidimensional complex space. IEEE Transactions on Evolutionary Computation 6(1), "
    "58–73.",
    "Cortes and Vapnik 1995": "Cortes and Vapnik (1995). Support-vector networks. Machine Learning 20, "
    "273–297.",
    "Cover and Hart 1967": "Cover and Hart (1967). Nearest neighbor pattern classification. IEEE "
    "Transactions on Information Theory 13(1), 21–27.",
    "Cox 1958": "Cox (1958). The regression analysis of binary sequences. Journal of the Royal Statistical "
    "Society B 20(2), 215–242.",
    "Eshelman and Schaffer 1993": "Eshelman and Schaffer (1993). Real-coded genetic algorithms and "
    "interval-schemata. Foundations of Genetic Algorithms 2, 187–202.",
    "Friedman 2001": "Friedman (2001). Greedy function approximation: a gradient boosting machine. Annals of "
    "Statistics 29(5), 1189–1232.",
    "Hoerl and Kennard 1970": "Hoerl and Kennard (1970). Ridge regression: biased estimation for "
    "nonorthogonal problems. Technometrics 12(1), 55–67.",
    "Rumelhart et al. 1986": "Rumelhart, Hinton and Williams (1986). Learning representations by "
    "back-propagating errors. Nature 323, 533–536.",
    "Sakoe and Chiba 1978": "Sakoe and Chiba (1978). Dynamic programming algorithm optimization for spoken "
    "word recognition. IEEE Transactions on Acoustics, Speech, and Signal Processing 26(1), 43–49.",
    "Storn and Price 1997": "Storn and Price (1997). Differential evolution: a simple and efficient "
    "heuristic for global optimization over continuous spaces. Journal of Global Optimization 11, 341–359.",
}
Methods = dict[str, dict[str, Any]]


def training_sentences(experiment: Experiment, versions: dict[str, str]) -> list[str]:
    """Scores from elsewhere come with no parameters, and nothing is said of how they were trained."""
    described, recorded = experiment.design["methods"], experiment.design.get("settings", {})
    methods = {
        name: described[name] | {"recorded": recorded.get(name)}
        for name in experiment.methods
        if "params" in described[name]
    }
    if not methods:
        return []
    parts = (_models, _learners, _budgets, _tuning)
    return [sentence for part in parts for sentence in part(experiment, methods)] + _software(
        methods, versions
    )


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[Any, list[str]]:
    """The names that share each description, but for those that have none."""
    names = defaultdict(list)
    for name, description in pairs:
        if description:
            names[description].append(name)
    return names


def _models(experiment: Experiment, methods: Methods) -> Iterator[str]:
    texts = _MODELS | (_REGRESSORS if experiment.design["task"] == "regression" else {})
    kinds = _grouped((name, about["estimator"] or about["model"]) for name, about in methods.items())
    models = [
        texts.get(kind) or f"the estimator {kind} (as {listed(names)})" for kind, names in kinds.items()
    ]
    yield f"The {'model was' if len(models) == 1 else 'models were'} {listed(models)}."
    if scaled := [kind for kind in kinds if kind in BASELINES and kind != "persistence"]:
        target = " and the target" * (experiment.design["task"] == "regression")
        yield (
            f"For {listed(scaled)} we used scikit-learn (Pedregosa et al. 2011), with the inputs{target} "
            "standardised inside each training set."
        )


def _optimizer(about: dict[str, Any]) -> str | None:
    if about["recorded"]:
        return about["recorded"].get("optimizer")
    return FAMILIES[about["model"]].optimizer_of(about) if about["model"] in FAMILIES else None


def _learners(experiment: Experiment, methods: Methods) -> Iterator[str]:
    def deed(about: dict[str, Any]) -> str | None:
        if (optimizer := _optimizer(about)) is None:
            return _WITHOUT_OPTIMIZER.get(about["learner"])
        searches = (about["recorded"] or {}).get("searches") or FAMILIES[about["model"]].searches_of(about)
        parts = listed([part.replace("centers", "centres") for part in searches])
        return f"searched the {parts} by {_OPTIMIZERS.get(optimizer, f'the optimiser {optimizer}')}"

    for text, names in _grouped((name, deed(about)) for name, about in methods.items()).items():
        yield f"The method{'s' * (len(names) > 1)} {listed(names)} {text}."


def _budget(about: dict[str, Any]) -> str | None:
    """What one search was allowed, if that is known and fixed beforehand."""
    if _optimizer(about) in (None, "enumeration"):
        return None
    single = {key: values[0] for key, values in about["tune"].items() if len(values) == 1}
    if (about["tune"].keys() - single.keys()) & {"budget", "population", "generations", "preset"}:
        return "a tuned number of evaluations"
    params = about["recorded"]["params"] if about["recorded"] else about["params"] | single
    if "population" in params and "generations" in params:
        return f"{int(float(params['population']) * float(params['generations'])):,} evaluations a layer"
    if "budget" in FAMILIES[about["model"]].params.model_fields:
        return f"{int(float(params.get('budget', _FORMAT_1_BUDGET))):,} evaluations"
    return None


def _budgets(experiment: Experiment, methods: Methods) -> Iterator[str]:
    budgets = _grouped((name, _budget(about)) for name, about in methods.items())
    if budgets:
        amounts = [f"{budget} ({', '.join(names)})" for budget, names in budgets.items()]
        opening = "The search budgets were unequal:" if len(budgets) > 1 else "The search budget was"
        yield f"{opening} {listed(amounts)}, any first population included."
    if any(_optimizer(about) in ("gd", "lbfgs") for about in methods.values()):
        yield "A loss with its gradient counted as two evaluations."
    counts = pd.concat([experiment.rows(dataset, "evaluations") for dataset in experiment.datasets])
    spent = []
    for name, about in methods.items():
        own = counts["value"][counts["method"] == name]
        # Only a plain search spends exactly its budget.
        if own.max() > 0 and _budget(about) != f"{own.min():,.0f} evaluations":
            amount = f"{own.min():,.0f}" + f" to {own.max():,.0f}" * int(own.max() > own.min())
            spent.append(f"{amount} for {name}")
    if spent:
        yield f"The evaluations that one fit spent in all were {listed(spent)}."


def _tuned_by(experiment: Experiment, name: str, about: dict[str, Any]) -> str | None:
    """How a method was tuned, if it was."""
    if about["recorded"]:
        if not (tuning := about["recorded"].get("tuning")):
            return None
        goal = f"the pooled {Measure.named(tuning['metric']).label}"
        grows = any("before" in axis or "after" in axis for axis in tuning["grid"].values())
    else:
        fits = (fit for dataset in experiment.datasets for fit in experiment.searches(dataset, name))
        chosen = {key for fit in fits for key in fit.info.get("chosen", ())} - about["tune"].keys()
        if not chosen and all(len(values) == 1 for values in about["tune"].values()):
            return None
        tuning, grows = _FORMAT_1_TUNING | ({"most_rows": None} if about["tune"] else {}), False
        goal = "the squared error" if experiment.design["task"] == "regression" else "the error rate"
    rows = f"at most {tuning['most_rows']:,} rows of " if tuning["most_rows"] else ""
    growth = ", on a grid that grew within fixed limits where its edge won" if grows else ""
    return f"for {goal} in {tuning['folds']} inner folds of {rows}each training set{growth}"


def _tuning(experiment: Experiment, methods: Methods) -> Iterator[str]:
    ways = {name: _tuned_by(experiment, name, about) for name, about in methods.items()}
    for way, names in _grouped(ways.items()).items():
        yield f"We tuned {listed(names)} {way}."
    if any(ways.values()):
        yield "The reported CPU time and evaluations include the inner fits."
    could_be = (name for name, about in methods.items() if about["model"] not in ("persistence", "dtw"))
    if fixed := [name for name in could_be if not ways[name] and methods[name]["model"] not in FAMILIES]:
        yield f"We did not tune {listed(fixed)}."


def _software(methods: Methods, versions: dict[str, str]) -> list[str]:
    names = ["granubench", "python", "numpy", "scipy", "scikit-learn", "numba"]
    names += ["cmaes"] * any(_optimizer(about) == "cmaes" for about in methods.values())
    used = {name: versions[name] for name in names if name in versions}
    for about in methods.values():
        used |= (about["recorded"] or {}).get("libraries", {})
    return (
        [f"The software was {listed([f'{name} {number}' for name, number in used.items()])}."] if used else []
    )
