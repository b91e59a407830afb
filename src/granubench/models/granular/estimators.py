"""RBFN and HEN as scikit-learn estimators."""

import math
import pkgutil
from dataclasses import asdict
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted, validate_data

from granubench.core.errors import UserError
from granubench.models.contract import Family
from granubench.models.estimator_base import Estimator, OneHotClassifier
from granubench.models.granular import spec
from granubench.models.granular.layer import Form, HiddenLayer
from granubench.models.granular.metric_layer import MetricLayer, RadialUnit, Unit
from granubench.models.granular.readout import Network
from granubench.models.granular.trainers import NetworkProblem, Trained
from granubench.models.granular.warped import WarpedUnit
from granubench.models.inner_folds import group_numbers
from granubench.models.probabilities import fit_sharpness

# Scaled inputs stay positive on new rows too: x·P vanishes at 0, and its logarithm needs x > 0.
SCALED_LIMITS = (0.5, 2.5)


class _GranularNetwork(Estimator):
    """A hidden layer over granules, and a linear output fitted by squared error."""

    _family: ClassVar[Family]
    form: str
    learner: Any
    n_centers: int | None
    budget: int
    ridge: float
    scale: bool
    granulation: str

    def granulate(self, X: Any, y: Any) -> dict[str, np.ndarray]:
        """The granules that `fit` would compute, so that several learners can share them."""
        X, targets = self._prepare(X, y)
        return self._granules(X, targets, self._seed())

    def fit(
        self,
        X: Any,
        y: Any,
        granules: dict[str, np.ndarray] | None = None,
        groups: Any = None,
        horizon: int | None = None,
    ) -> Self:
        """Train on `X` of shape (rows, features) and `y` of shape (rows,).

        The learner `auto` validates on whole `groups`, or on later rows if given a series' `horizon`.
        """
        X, targets = self._prepare(X, y)
        groups = group_numbers(groups, horizon, X, np.asarray(y).ravel())
        training, form, seed = self._family.training(self.learner), self._form(), self._seed()
        form.check_domain(X)

        def find_granules() -> dict[str, np.ndarray]:
            return granules or self._granules(X, targets, seed)

        problem = NetworkProblem(
            form, X, targets, self._params(), training, seed, groups, horizon, find_granules
        )
        trained: Trained = pkgutil.resolve_name(training.trainer)(problem)
        network, loss, owners = trained.network, trained.loss, trained.granule_classes
        self.n_evaluations_, self.curve_ = trained.evaluations, trained.curve
        self.n_restarts_ = trained.restarts
        if not np.isfinite(loss):
            raise UserError(f"the form {self.form!r} overflows on these inputs; set scale to true")
        layer = network.layer
        self.centers_, self.variances_ = layer.centers, layer.variances
        self.widths_, self.relevance_, self.granule_classes_ = layer.widths, layer.relevance, owners
        self.weights_, self.bias_, self.loss_ = network.weights, network.bias, loss
        units = layer.units if isinstance(layer, MetricLayer) else []
        radial = [unit for unit in units if isinstance(unit, RadialUnit)]
        self.metrics_, self.distances_ = [unit.metric for unit in radial], [unit.kind for unit in radial]
        self.warped_units_ = [asdict(unit) for unit in units if isinstance(unit, WarpedUnit)]
        self._finish(X, targets, trained)
        return self

    @property
    def n_rules_(self) -> int:
        return len(self.centers_)

    @property
    def n_parameters_(self) -> int:
        """A width factor and the variances that it divides count once: prediction needs only their ratio."""
        if not self._family.training(self.learner).takes_granules:
            widths = sum(unit.n_parameters for unit in self._units()) or self.relevance_.size
        else:
            widths = self.widths_.size if self.form == "radial" else self.variances_.size
        return int(self.centers_.size + widths + self.weights_.size + self.bias_.size)

    def hidden_layer(self) -> HiddenLayer:
        """The fitted hidden layer, which takes scaled inputs."""
        granules = self._form(), self.centers_, self.variances_, self.widths_, self.relevance_
        return MetricLayer(*granules, units) if (units := self._units()) else HiddenLayer(*granules)

    def _units(self) -> list[Unit]:
        """Those of `auto`. An estimator that an earlier release pickled may lack either kind."""
        metrics, kinds, warped = (
            vars(self).get(name, []) for name in ("metrics_", "distances_", "warped_units_")
        )
        radial = [RadialUnit(*unit, self.centers_.mean(axis=0)) for unit in zip(metrics, kinds, strict=True)]
        return [*radial, *(WarpedUnit(**unit) for unit in warped)]

    def memberships(self, X: np.ndarray) -> np.ndarray:
        """Each input's membership in each granule, of shape (rows, granules, features)."""
        return self.hidden_layer().memberships(self._scaled(X))

    def granules_in_input_units(self) -> tuple[np.ndarray, np.ndarray]:
        """The centres, and the distances from them at which membership is one half."""
        centers, spreads, form = self.centers_, self.hidden_layer().spreads(), self._form()
        if form.is_generalised:  # Eq. 12 compares x^γ with the centre.
            centers, beyond = centers ** (1 / form.gamma), (centers + spreads) ** (1 / form.gamma)
            spreads = beyond - centers
        if not self._params().scale:
            return centers, spreads
        # A constant feature's spread may be infinite.
        spreads = np.multiply(
            spreads, self.input_span_, out=np.zeros(spreads.shape), where=self.input_span_ > 0
        )
        return self.input_min_ + (centers - 1) * self.input_span_, spreads

    def _prepare(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=not is_classifier(self))
        self.input_min_, self.input_span_ = X.min(axis=0), np.ptp(X, axis=0)
        return self._scaled(X), self._targets(y)

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        if not self._params().scale:
            return X
        # A feature that was constant in training stays so.
        scaled = np.subtract(X, self.input_min_, order="C")
        scaled /= np.where(self.input_span_ > 0, self.input_span_, np.inf)
        scaled += 1
        return np.clip(scaled, *SCALED_LIMITS, out=scaled)

    def _granules(self, X: np.ndarray, targets: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        from granubench.granulation.kmeans import granulate

        params = self._params()
        default = 3 if is_classifier(self) else min(40, math.ceil(math.sqrt(len(X))))
        # A regression has one column of targets, so all its rows are of class 0.
        return granulate(X, targets.argmax(axis=1), params.n_centers or default, seed, params.granulation)

    def _params(self) -> Any:
        return self._validated(self._family.params)

    def _form(self) -> Form:
        return Form(self._params().form)

    def _network(self) -> Network:
        return Network(self.hidden_layer(), self.weights_, self.bias_)

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "weights_")
        X = self._scaled(validate_data(self, X, dtype=np.float64, reset=False))
        self._form().check_domain(X)
        return self._network()(X)

    def _targets(self, y: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _finish(self, X: np.ndarray, targets: np.ndarray, trained: Trained) -> None:
        raise NotImplementedError


class _Classifier(OneHotClassifier, _GranularNetwork):
    def _targets(self, y: np.ndarray) -> np.ndarray:
        return self._one_hot(y)

    def _finish(self, X: np.ndarray, targets: np.ndarray, trained: Trained) -> None:
        sample = np.random.default_rng(0).permutation(len(X))[:2000]
        self.sharpness_ = trained.sharpness or fit_sharpness(trained.network(X[sample]), targets[sample])


class _Regressor(RegressorMixin, _GranularNetwork):
    def _targets(self, y: np.ndarray) -> np.ndarray:
        # The spread of a one-hot column, for which the weights' search box is made.
        self.target_scale_ = 2 * float(y.std()) or 1.0
        return y[:, None].astype(np.float64) / self.target_scale_

    def _finish(self, X: np.ndarray, targets: np.ndarray, trained: Trained) -> None:
        self.loss_ *= self.target_scale_**2
        self.curve_[1] *= self.target_scale_**2

    def predict(self, X: Any) -> np.ndarray:
        """The output, of shape (rows,)."""
        return self._outputs(X)[:, 0] * self.target_scale_


class _RBFN(_GranularNetwork):
    _family = spec.RBFN

    def __init__(
        self,
        form: str = "radial",
        learner: Any = spec.DEFAULT_LEARNER,
        n_centers: int | None = None,
        budget: int = 30_000,
        ridge: float = 1e-6,
        scale: bool = True,
        random_state: Any = None,
        granulation: str = "kmeans",
    ) -> None:
        self.form = form
        self.learner = learner
        self.n_centers = n_centers
        self.budget = budget
        self.ridge = ridge
        self.scale = scale
        self.random_state = random_state
        self.granulation = granulation


class _HEN(_RBFN):
    _family = spec.HEN

    def __init__(
        self,
        form: str = "information",
        learner: Any = spec.DEFAULT_LEARNER,
        n_centers: int | None = None,
        budget: int = 30_000,
        ridge: float = 1e-6,
        scale: bool = True,
        alpha: float = 1.0,
        gamma: float = 1.0,
        rho: float = 3.0,
        steps: int = 1,
        random_state: Any = None,
        granulation: str = "kmeans",
    ) -> None:
        super().__init__(form, learner, n_centers, budget, ridge, scale, random_state, granulation)
        self.alpha = alpha
        self.gamma = gamma
        self.rho = rho
        self.steps = steps

    def _form(self) -> Form:
        params = self._params()
        return Form(params.form, params.alpha, params.gamma, params.rho, params.steps)


class RBFNClassifier(_Classifier, _RBFN):
    """A radial basis function network (Hanmandlu et al. 2019, §2-4).

    Parameters
    ----------
    form : "radial", "additive" or "featurewise"
    learner : "pinv", "gd", "ga", "jaya_pinv", "jaya", "jaya_full", "auto", a rival such as "cmaes_pinv",
        or a dict of `optimizer` (a name or a class), `searches` and `settings`.
    n_centers : granules for each class; None means 3.
    budget : evaluations of the objective.
    ridge : the penalty on the squared weights of the standardised hidden outputs.
    scale : whether inputs are scaled to [1, 2] on the training rows.
    random_state : seeds the granulation and the optimiser.
    granulation : "kmeans" or "fcm", which is fuzzy c-means. The learner "auto" makes its own granules.

    Attributes
    ----------
    centers_, variances_ : (granules, features), in scaled units.
    widths_ : (granules,), the factor s on each granule's precision.
    granule_classes_ : (granules,), the index of the class that each was made from (for "auto", lies in).
    metrics_, distances_ : for "auto" with radial units, each radial network's metric and kind of distance.
    warped_units_ : for the same, the fields of each other network's `WarpedUnit`.
    weights_, bias_ : (units, classes) and (classes,).
    n_rules_, n_parameters_ : the granules, and the learned numbers that prediction needs.
    loss_, n_evaluations_ : the final objective, and the evaluations spent.
    curve_ : (2, points), evaluations spent and the best loss by then.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> RBFNClassifier(budget=500, random_state=0).fit(*load_iris(return_X_y=True)).n_evaluations_
    500
    """


class RBFNRegressor(_Regressor, _RBFN):
    """`RBFNClassifier` for a number. `n_centers` counts all granules; None means √rows, at most 40."""


class HENClassifier(_Classifier, _HEN):
    """A Hanman Entropy Network (Hanmandlu et al. 2019, §5): units sum information values, not memberships.

    Parameters and attributes are those of `RBFNClassifier`, and:

    form : "information", "mamta_hanman", "sigmoid", "hanman", "recursive", "shannon",
        "hanman_membership", "adaptive" or "hesitancy"
    alpha, gamma, rho : the exponents of Eq. 12, 13 and 20.
    steps : how often the form "recursive" applies Eq. 15, and "adaptive" Eq. 20.
    """


class HENRegressor(_Regressor, _HEN):
    """`HENClassifier` for a number. `n_centers` counts all granules; None means √rows, at most 40."""
