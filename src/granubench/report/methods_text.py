"""A methods paragraph for each experiment, ready to adapt, and the works that it cites."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from granubench.stats.analysis import Analysis
from granubench.stats.experiment import Experiment
from granubench.stats.verdicts import listed, rope_text

_DEFAULT_BUDGET = 30_000
_BASELINES = ("mlp", "svm", "random_forest", "gradient_boosting", "knn", "linear")
_MODELS = {
    "rbfn": "the radial basis function network (Hanmandlu et al. 2019)",
    "hen": "the Hanman entropy network (Hanmandlu et al. 2019)",
    "sofpnn": "the self-organising fuzzy polynomial neural network (Park et al. 2005)",
}
_PROTOCOLS = {
    "cv": "cross-validation",
    "holdout": "a hold-out split",
    "rolling": "a rolling forecast origin",
    "resubstitution": "resubstitution, which scores a model on its training rows and is optimistic",
    "select_on_test": "a hold-out split whose test rows also select the model, which is optimistic",
    "svc2004": "the SVC2004 protocol (Yeung et al. 2004), with verifiers trained on other writers only",
    "per_writer": "cross-validation within each writer, an easier task since forgeries are seen in training",
}
_TESTS = {
    "splits": "the corrected resampled t-test (Nadeau and Bengio 2003)",
    "writers": "a paired t-test over writers, after averaging over seeds and folds",
    "forecasts": "the Diebold-Mariano test on the losses of the forecasts, averaged over seeds (Diebold and "
    "Mariano 1995; Harvey et al. 1997)",
}
_WORKS = {
    "Benavoli et al. 2017": "Benavoli, Corani, Demšar and Zaffalon (2017). Time for a change: a tutorial for "
    "comparing multiple classifiers through Bayesian analysis. JMLR 18(77).",
    "Demšar 2006": "Demšar (2006). Statistical comparisons of classifiers over multiple data sets. JMLR 7, "
    "1–30.",
    "Diebold and Mariano 1995": "Diebold and Mariano (1995). Comparing predictive accuracy. Journal of "
    "Business and Economic Statistics 13(3), 253–263.",
    "Hanmandlu et al. 2019": "Hanmandlu, Shivansh and Vasikarla (2019). Design of Hanman entropy network "
    "from radial basis function network. doi:10.4236/jmp.2019.1013100.",
    "Harvey et al. 1997": "Harvey, Leybourne and Newbold (1997). Testing the equality of prediction mean "
    "squared errors. International Journal of Forecasting 13(2), 281–291.",
    "Holm 1979": "Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal "
    "of Statistics 6(2), 65–70.",
    "Nadeau and Bengio 2003": "Nadeau and Bengio (2003). Inference for the generalization error. Machine "
    "Learning 52, 239–281.",
    "Park et al. 2005": "Park, Oh and Ahn (2005). A new architecture of genetically optimized "
    "self-organizing fuzzy polynomial neural networks by means of information granulation.",
    "Pedregosa et al. 2011": "Pedregosa et al. (2011). Scikit-learn: machine learning in Python. JMLR 12, "
    "2825–2830.",
    "Rao 2016": "Rao (2016). Jaya: a simple and new optimization algorithm for solving constrained and "
    "unconstrained optimization problems. International Journal of Industrial Engineering Computations 7, "
    "19–34.",
    "Yeung et al. 2004": "Yeung et al. (2004). SVC2004: first international signature verification "
    "competition. Biometric Authentication, LNCS 3072, 16–22.",
}


def methods_paragraph(analysis: Analysis) -> str:
    experiment = analysis.experiment
    if not experiment.datasets:
        return ""
    sentences = [*_design(experiment), *_training(experiment.design["methods"])]
    if analysis.tested:
        sentences += _statistics(analysis)
    return " ".join(sentences)


def works_cited(paragraphs: Iterable[str]) -> list[str]:
    text = " ".join(paragraphs)
    return [work for citation, work in _WORKS.items() if citation in text]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _design(experiment: Experiment) -> list[str]:
    sentences = [
        f"We scored {_counted(len(experiment.methods), 'method')} by {experiment.measure.label} on "
        f"{_counted(len(experiment.datasets), 'dataset')} ({', '.join(experiment.datasets)})."
    ]
    if experiment.protocol != "table":
        protocol = experiment.design["protocol"]
        settings = ", ".join(
            f"{key} {value}" for key, value in protocol.items() if key != "kind" and value is not None
        )
        sentences.append(
            f"The protocol was {_PROTOCOLS.get(experiment.protocol, experiment.protocol)}"
            f"{f' ({settings})' if settings else ''}, run with "
            f"{_counted(experiment.design['seeds'], 'seed')}. Methods were paired on the same splits."
        )
    return sentences


def _training(methods: dict[str, dict[str, Any]]) -> list[str]:
    models = dict.fromkeys(about.get("model") for about in methods.values())
    sentences = []
    if ours := [text for model, text in _MODELS.items() if model in models]:
        sentences.append(f"The models included {listed(ours)}.")
    if learners := dict.fromkeys(about["learner"] for about in methods.values() if about.get("learner")):
        jaya = " (for JAYA see Rao 2016)" if any(name.startswith("jaya") for name in learners) else ""
        sentences.append(
            f"The {'learner was' if len(learners) == 1 else 'learners were'} {listed(learners)}{jaya}."
        )
    budgets = defaultdict(list)
    for name, about in methods.items():
        # Scores from elsewhere come with no parameters, so their budget is not known.
        if about.get("model") in ("rbfn", "hen") and about.get("learner") != "pinv" and "params" in about:
            tuned = "budget" in (about.get("tune") or {})
            budgets[
                "a tuned number of"
                if tuned
                else f"{(about['params'] or {}).get('budget', _DEFAULT_BUDGET):,}"
            ].append(name)
    if budgets:
        amounts = [
            f"{budget} evaluations" + (f" ({', '.join(names)})" if len(budgets) > 1 else "")
            for budget, names in budgets.items()
        ]
        sentences.append(
            f"Each search of an RBFN or HEN had a budget of {listed(amounts)}, the first population "
            "included. A loss with its gradient counted as two evaluations."
        )
    if tuned_methods := [name for name, about in methods.items() if about.get("tune")]:
        sentences.append(
            f"The parameters of {listed(tuned_methods)} were tuned by 3-fold validation inside each training "
            "set. Each inner fit had the full budget, and the reported evaluations and CPU time include them "
            "all."
        )
    if baselines := dict.fromkeys(
        a["model"] for a in methods.values() if a.get("model") in _BASELINES and "params" in a
    ):
        sentences.append(
            f"Baselines from scikit-learn (Pedregosa et al. 2011: {', '.join(baselines)}) were scaled inside "
            "each training set and tuned there by a small inner search."
        )
    return sentences


def _statistics(analysis: Analysis) -> list[str]:
    experiment = analysis.experiment
    samplings = {experiment.sampling(dataset) for dataset in experiment.datasets}
    sentences = []
    if tests := [text for sampling, text in _TESTS.items() if sampling in samplings]:
        sentences.append(
            f"On each dataset we compared methods by {' or, for a series, '.join(tests)}, and by its "
            "Bayesian counterpart (Benavoli et al. 2017)."
        )
    if analysis.out_of_reach:
        sentences.append("The datasets were too few for a significant difference across them.")
    elif analysis.ranking:
        sentences.append(
            f"Across datasets we took one {'log ' * experiment.measure.relative}mean score for each method "
            f"and dataset, and used the Friedman test ({analysis.ranking.friedman.how} p), two-sided "
            "Wilcoxon signed-rank tests with zeros dropped (Demšar 2006), and the Bayesian signed-rank test "
            "(Benavoli et al. 2017)."
        )
    family = (
        "over all pairs" if experiment.control is None else f"over the comparisons with {experiment.control}"
    )
    sentences.append(
        f"The p-values were adjusted {family} (Holm 1979) and judged at α = {experiment.alpha:g}. The region "
        f"of practical equivalence was ± {rope_text(experiment)}."
    )
    if analysis.summary["failed"].any():
        sentences.append("A fit that failed was scored as the trivial predictor.")
    return sentences
