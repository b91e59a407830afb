"""What each baseline is, and the grid that tunes it."""

from collections.abc import Callable
from typing import TypeVar

from granubench.core.dataset import Shape
from granubench.models.axis import Axis
from granubench.models.baselines import sizes
from granubench.models.baselines.boosting.family import Boosting
from granubench.models.baselines.family import Baseline
from granubench.models.contract import Params, linear_seconds
from granubench.models.learner import Training

T = TypeVar("T")
_WORKS = {
    "Chen and Guestrin 2016": "Chen, T. and Guestrin, C. (2016). XGBoost: a scalable tree boosting system. "
    "Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data Mining, "
    "785–794.",
    "Ke et al. 2017": "Ke, G. et al. (2017). LightGBM: a highly efficient gradient boosting decision tree. "
    "Advances in Neural Information Processing Systems 30, 3146–3154.",
    "Prokhorenkova et al. 2018": "Prokhorenkova, L., Gusev, G., Vorobev, A., Dorogush, A. V. and Gulin, A. "
    "(2018). CatBoost: unbiased boosting with categorical features. Advances in Neural Information "
    "Processing Systems 31, 6638–6648.",
    "Pedregosa et al. 2011": "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in Python. JMLR "
    "12, 2825–2830.",
    "Breiman 2001": "Breiman, L. (2001). Random forests. Machine Learning 45, 5–32.",
    "Chang and Lin 2011": "Chang, C.-C. and Lin, C.-J. (2011). LIBSVM: a library for support vector "
    "machines. ACM Transactions on Intelligent Systems and Technology 2(3).",
    "Cortes and Vapnik 1995": "Cortes, C. and Vapnik, V. (1995). Support-vector networks. Machine Learning "
    "20, 273–297.",
    "Cover and Hart 1967": "Cover, T. M. and Hart, P. E. (1967). Nearest neighbor pattern classification. "
    "IEEE Transactions on Information Theory 13(1), 21–27.",
    "Cox 1958": "Cox, D. R. (1958). The regression analysis of binary sequences. Journal of the Royal "
    "Statistical Society B 20(2), 215–232.",
    "Friedman 2001": "Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine. "
    "Annals of Statistics 29(5), 1189–1232.",
    "Hoerl and Kennard 1970": "Hoerl, A. E. and Kennard, R. W. (1970). Ridge regression: biased estimation "
    "for nonorthogonal problems. Technometrics 12(1), 55–67.",
    "Rumelhart et al. 1986": "Rumelhart, D. E., Hinton, G. E. and Williams, R. J. (1986). Learning "
    "representations by back-propagating errors. Nature 323, 533–536.",
}


def _by_task(classification: T, regression: T | None = None) -> dict[str, T]:
    return {"classification": classification, "regression": regression or classification}


def _classes(stem: str, classifier: str = "Classifier", regressor: str = "Regressor") -> dict[str, str]:
    return _by_task(stem + classifier, stem + regressor)


def _boosting_seconds(
    a_feature: float, a_value: float, length: Callable[[Params], float]
) -> Callable[[Params, Training, Shape], float]:
    """A round has a tree for each of several classes. `length` is the rounds, as a share of the usual."""

    def seconds(params: Params, training: Training, shape: Shape) -> float:
        trees = shape.classes if shape.classes and shape.classes > 2 else 1
        return length(params) * trees * (shape.features + 5) * (a_feature + a_value * shape.rows)

    return seconds


def _until_stopped(params: Params) -> float:
    """The rounds of all folds and of the last fit, which are more as the steps are shorter."""
    rate, folds = ((_STOPPING | params)[key] for key in ("learning_rate", "stopping_folds"))
    rate = rate if isinstance(rate, float) else 0.05
    return (folds + 1) / 6 * 0.05 / min(max(rate, 0.01), 1)


_GAMMA = Axis([0.1, 0.5, 2.5], [0.004, 0.02], [6.0, 15.0, 40.0], per_feature=True)
_HERE = "granubench.models.baselines"
LINEAR = Baseline(
    name="linear",
    seconds=linear_seconds(0.008, 2e-7),
    page="granubench.models.baselines.views.explain",
    count=sizes.of_linear,
    text="logistic regression (Cox 1958)",
    texts={"regression": "ridge regression (Hoerl and Kennard 1970)"},
    works=_WORKS,
    estimators=_by_task(f"{_HERE}.linear.LinearClassifier", f"{_HERE}.linear.LinearRegressor"),
    solvers=_classes("sklearn.linear_model.", "LogisticRegression", "Ridge"),
    plain_state=True,
    weighs_rows=True,
    grids=_by_task(
        {"C": Axis([0.01, 0.1, 1.0, 10.0, 100.0], [1e-4, 1e-3], [1e3, 1e4])},
        {"alpha": Axis([100.0, 10.0, 1.0, 0.01, 1e-6], [1e4, 1e3], [1e-9])},
    ),
    fixed={"max_iter": 10_000},
    in_trials={"max_iter": 1000},
)

_STOPPING = {"learning_rate": 0.05, "early_stopping_rounds": 50, "stopping_folds": 5}
# Candidates are compared in fewer and longer steps.
_QUICK_STOPPING = {"learning_rate": 0.15, "early_stopping_rounds": 20, "stopping_folds": 1}
BOOSTERS = (
    Boosting(
        name="catboost",
        seconds=_boosting_seconds(0.05, 2e-5, _until_stopped),
        count=sizes.of_catboost,
        text="CatBoost (Prokhorenkova et al. 2018)",
        works=_WORKS,
        estimators=_classes(f"{_HERE}.boosting.catboost.CatBoost"),
        solvers=_classes("catboost.CatBoost"),
        grids=_by_task({"depth": Axis([4, 6], [2], [8])}),
        fixed=_STOPPING | {"iterations": 2000, "stopping_folds": 3},
        in_trials=_QUICK_STOPPING | {"iterations": 300},
        # Its time goes to weighing every border. A smooth quantity needs them all, even to choose.
        coarse={"classification": {"border_count": 32}},
        synonyms={"max_depth": "depth", "eta": "learning_rate", "od_wait": "early_stopping_rounds"}
        | dict.fromkeys(("n_estimators", "num_boost_round", "num_trees"), "iterations"),
    ),
    Boosting(
        name="lightgbm",
        seconds=_boosting_seconds(0.002, 2.5e-5, _until_stopped),
        growth=0.7,
        count=sizes.of_lightgbm,
        text="LightGBM (Ke et al. 2017)",
        works=_WORKS,
        estimators=_classes(f"{_HERE}.boosting.lightgbm.LightGBM"),
        solvers=_classes("lightgbm.LGBM"),
        grids=_by_task(
            {"num_leaves": Axis([4, 31], [2], [127]), "min_child_samples": Axis([20, 5], [50], [2])}
        ),
        # By default, a split among categories needs 100 rows on each side.
        fixed=_STOPPING | {"n_estimators": 2000, "min_data_per_group": 10},
        in_trials=_QUICK_STOPPING | {"n_estimators": 300},
        keywords=("max_bin", "extra_trees", "linear_tree", "path_smooth", "cat_smooth", "cat_l2"),
    ),
    Boosting(
        name="xgboost",
        seconds=_boosting_seconds(0.004, 3.5e-5, _until_stopped),
        growth=0.7,
        count=sizes.of_xgboost,
        text="XGBoost (Chen and Guestrin 2016)",
        works=_WORKS,
        estimators=_classes(f"{_HERE}.boosting.xgboost.XGBoost"),
        solvers=_classes("xgboost.XGB"),
        grids=_by_task({"max_depth": Axis([3, 6], [1], [10]), "min_child_weight": Axis([5, 1], [20], [0.1])}),
        fixed=_STOPPING | {"n_estimators": 2000, "subsample": 0.8},
        in_trials=_QUICK_STOPPING | {"n_estimators": 300},
    ),
)

DECLARED = (
    Baseline(
        name="mlp",
        count=sizes.of_perceptron,
        text="a multilayer perceptron (Rumelhart et al. 1986)",
        works=_WORKS,
        estimators=_classes("sklearn.neural_network.MLP"),
        weighs_rows=True,
        grids=_by_task(
            {
                "hidden_layer_sizes": Axis([[16], [64]], [[4]], [[128]]),
                "alpha": Axis([10.0, 0.3, 0.01], [100.0], [3e-4]),
            }
        ),
        fixed={"solver": "lbfgs", "max_iter": 2000},
        in_trials={"max_iter": 200},
    ),
    Baseline(
        name="svm",
        seconds=linear_seconds(0.012, 1.2e-6),
        trial_share=0.5,
        keeps_rows="as its support vectors",
        count=sizes.of_machine,
        text="a support vector machine (Cortes and Vapnik 1995; Chang and Lin 2011)",
        works=_WORKS,
        estimators=_classes("sklearn.svm.", "SVC", "SVR"),
        stand_ins=f"{_HERE}.stand_ins.svm",
        weighs_rows=True,
        grids=_by_task(
            {"C": Axis([0.3, 2.0, 15.0, 100.0], [0.05], [700.0, 5000.0]), "gamma": _GAMMA},
            # A target with little noise needs a narrow tube and a weak penalty.
            {
                "C": Axis([0.3, 3.0, 50.0, 1000.0], [0.03], [10_000.0]),
                "gamma": _GAMMA,
                "epsilon": Axis([0.1, 0.01], [0.3], [0.001]),
            },
        ),
        fixed={"max_iter": 20_000_000},
        # The lower cap ends the solver's crawl at a large C on noisy data, which tuning rejects anyway.
        in_trials={"max_iter": 200_000},
        growth=1.5,
    ),
    Baseline(
        name="random_forest",
        seconds=linear_seconds(0.1, 1e-5),
        trial_share=0.2,
        keeps_rows="in the leaves of its trees",
        count=sizes.of_forest,
        text="a random forest (Breiman 2001)",
        works=_WORKS,
        estimators=_classes("sklearn.ensemble.RandomForest"),
        stand_ins=f"{_HERE}.stand_ins.random_forest",
        weighs_rows=True,
        grids=_by_task(
            {"max_features": Axis(["sqrt", 0.6], after=[1.0])}, {"max_features": Axis(["sqrt", 1.0])}
        ),
    ),
    Baseline(
        name="gradient_boosting",
        seconds=_boosting_seconds(0.004, 2e-5, lambda params: params.get("max_iter", 500) / 500),
        trial_share=0.06,
        growth=0.7,
        count=sizes.of_boosting,
        text="gradient boosting (Friedman 2001)",
        works=_WORKS,
        estimators=_classes("sklearn.ensemble.HistGradientBoosting"),
        stand_ins=f"{_HERE}.stand_ins.gradient_boosting",
        weighs_rows=True,
        grids=_by_task(
            {
                "max_leaf_nodes": Axis([4, 31], [2], [63]),
                "min_samples_leaf": Axis([20, 5], [50], [2]),
                "max_iter": Axis([100, 500], [30], [1000]),
            }
        ),
        # Its own validation split fails on a class of one row, and would ignore groups and time.
        fixed={"early_stopping": False},
    ),
    Baseline(
        name="knn",
        seconds=linear_seconds(0.004, 6e-7),
        keeps_rows="as the neighbours among which it looks",
        text="nearest neighbours (Cover and Hart 1967)",
        works=_WORKS,
        estimators=_classes("sklearn.neighbors.KNeighbors"),
        grids=_by_task(
            {
                "n_neighbors": Axis([31, 15, 7, 3, 1], [127, 63], counts_rows=True),
                "weights": Axis(["uniform", "distance"]),
            }
        ),
    ),
    *BOOSTERS,
    LINEAR,
    Baseline(
        name="majority",
        text="the trivial predictor (always the training rows' commonest class)",
        texts={"regression": "the trivial predictor (always the training rows' mean)"},
        estimators=_by_task(f"{_HERE}.estimators.Majority", f"{_HERE}.estimators.Mean"),
        standardises=False,
        plain_state=True,
        is_trivial=True,
    ),
)
