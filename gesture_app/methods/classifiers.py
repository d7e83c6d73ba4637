"""The extreme learning machine and the RBF networks, as scikit-learn classifiers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from gesture_app.methods.layers import Layer, run_layers, squared_distances

_LMS_BATCH = 16


class HiddenLayerClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fixed hidden layer, and output weights by ridge least squares."""

    ridge: float
    random_state: int

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        rng, targets = np.random.default_rng(self.random_state), np.eye(len(self.classes_))[classes]
        hidden = self._hidden_layers(X, classes, rng)
        units = run_layers(hidden, X)
        solved = Ridge(self.ridge).fit(units, targets)
        weights = solved.coef_.reshape(targets.shape[1], -1).T
        weights = self._refine(weights, units, targets - solved.intercept_, rng)
        self.layers_ = [*hidden, Layer("affine", (weights, solved.intercept_))]
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return np.asarray(scores[:, 1] - scores[:, 0]) if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _scores(self, x: Any) -> np.ndarray:
        check_is_fitted(self)
        return run_layers(self.layers_, validate_data(self, x, reset=False, dtype=np.float64))

    def _hidden_layers(
        self, x: np.ndarray, classes: np.ndarray, rng: np.random.Generator
    ) -> list[Layer]:
        raise NotImplementedError

    def _refine(
        self, weights: np.ndarray, units: np.ndarray, targets: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        return weights


class ExtremeLearningMachine(HiddenLayerClassifier):
    def __init__(self, units: int = 2000, ridge: float = 3.0, random_state: int = 0) -> None:
        self.units, self.ridge, self.random_state = units, ridge, random_state

    def _hidden_layers(
        self, x: np.ndarray, classes: np.ndarray, rng: np.random.Generator
    ) -> list[Layer]:
        spread = 2 / np.sqrt(x.var(axis=0).sum() + 1e-12)
        weights = rng.normal(0, spread, (x.shape[1], self.units))
        bias = rng.normal(0, 1, self.units) - x.mean(axis=0) @ weights
        return [Layer("affine", (weights, bias)), Layer("sigmoid")]


class RbfNetwork(HiddenLayerClassifier):
    """Gaussian units at sampled centres. `width` is in typical distances to a centre."""

    def __init__(
        self, units: int = 600, width: float = 0.5, ridge: float = 1e-3, random_state: int = 0
    ) -> None:
        self.units, self.width, self.ridge, self.random_state = units, width, ridge, random_state

    def _hidden_layers(
        self, x: np.ndarray, classes: np.ndarray, rng: np.random.Generator
    ) -> list[Layer]:
        centres = self._centres(x, classes, rng)
        radius = self.width * np.sqrt(squared_distances(x, centres).mean()) + 1e-9
        return [Layer("distances", (centres,)), self._unit(radius)]

    def _centres(self, x: np.ndarray, classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return np.asarray(x[rng.permutation(len(x))[: self.units]])

    def _unit(self, radius: float) -> Layer:
        return Layer("gaussian", (np.array([0.5 / radius**2]),))


class KlmsRbfNetwork(RbfNetwork):
    """K-means centres for each class, and least-squares weights refined by normalised LMS.

    `unit` is "sigmoid", for the composite sigmoid, or "gaussian".
    """

    def __init__(
        self,
        units: int = 600,
        unit: str = "sigmoid",
        width: float = 0.5,
        ridge: float = 1e-3,
        passes: int = 5,
        rate: float = 0.05,
        random_state: int = 0,
    ) -> None:
        super().__init__(units, width, ridge, random_state)
        self.unit, self.passes, self.rate = unit, passes, rate

    def _centres(self, x: np.ndarray, classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        centres, each = [], max(1, self.units // (classes.max() + 1))
        for members in (np.unique(x[classes == c], axis=0) for c in range(classes.max() + 1)):
            clusters = KMeans(min(each, len(members)), n_init=1, random_state=self.random_state)
            centres.append(clusters.fit(members).cluster_centers_)
        return np.concatenate(centres)

    def _unit(self, radius: float) -> Layer:
        if self.unit not in ("sigmoid", "gaussian"):
            raise ValueError("unit must be sigmoid or gaussian")
        if self.unit == "gaussian":
            return super()._unit(radius)
        return Layer("bump", (np.array([radius]), np.array([1.5 / radius])))

    def _refine(
        self, weights: np.ndarray, units: np.ndarray, targets: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        steps = self.rate * units / (np.square(units).sum(axis=1, keepdims=True) + 1e-9)
        for _ in range(self.passes):
            for batch in np.array_split(rng.permutation(len(units)), len(units) // _LMS_BATCH + 1):
                errors = targets[batch] - units[batch] @ weights
                weights = weights + steps[batch].T @ errors / len(batch)
        return weights
