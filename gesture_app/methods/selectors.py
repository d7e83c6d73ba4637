"""Feature selection, and the visual vocabulary, as scikit-learn transformers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import MiniBatchKMeans
from sklearn.feature_selection import SelectorMixin
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted, validate_data

from gesture_app.methods.layers import Layer, descriptors_in, run_layers, squared_distances
from gesture_app.methods.optimisers.coyote import coyote
from gesture_app.methods.optimisers.genetic import genetic
from gesture_app.methods.optimisers.search import minimise
from gesture_app.methods.optimisers.tiger import tiger

_NEIGHBOURS, _MOST_JUDGED = 5, 700
_COST_OF_SIZE = 0.02
_ENTROPY_BINS, _BEFORE_GATE = 16, 0.2
_MOST_DESCRIPTORS = 60_000


def f_ratios(x: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each feature's variance between the classes over its variance within them."""
    groups = [x[classes == each] for each in np.unique(classes)]
    between = sum(len(g) * np.square(g.mean(axis=0) - x.mean(axis=0)) for g in groups)
    return np.asarray(between / (sum(len(g) * g.var(axis=0) for g in groups) + 1e-12))


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    mask = np.zeros(len(scores), bool)
    mask[np.argsort(-scores, kind="stable")[: max(1, count)]] = True
    return mask


class Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=[np.float64, np.float32], ensure_min_samples=2)
        self.support_ = self._select(X, np.unique(y, return_inverse=True)[1])
        return self

    def _select(self, x: np.ndarray, classes: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class FRatioSelector(Selector):
    def __init__(self, keep: int = 200) -> None:
        self.keep = keep

    def _select(self, x: np.ndarray, classes: np.ndarray) -> np.ndarray:
        return _top(f_ratios(x, classes), self.keep)


class SvmSelector(Selector):
    """Keeps the features that a linear SVM weighs most."""

    def __init__(self, share: float = 0.5, c: float = 0.01) -> None:
        self.share, self.c = share, c

    def _select(self, x: np.ndarray, classes: np.ndarray) -> np.ndarray:
        svm = LinearSVC(C=self.c, tol=1e-2, random_state=0).fit(x, classes)
        return _top(np.square(svm.coef_).sum(axis=0), int(self.share * x.shape[1]))


class SwarmSelector(Selector):
    """Searches masks for the lowest leave-one-out error of a distance-weighted k-NN.

    It keeps at most `share` of the features. With `informed`, half of the first population leans
    toward features of high F-ratio; thousands of features are too many to search blind.
    """

    optimiser: Any

    def __init__(
        self,
        share: float = 0.5,
        population: int = 24,
        evaluations: int = 1000,
        informed: bool = True,
        random_state: int = 0,
    ) -> None:
        self.share, self.population, self.evaluations = share, population, evaluations
        self.informed, self.random_state = informed, random_state

    def _select(self, x: np.ndarray, classes: np.ndarray) -> np.ndarray:
        rng, size = np.random.default_rng(self.random_state), x.shape[1]
        judged = rng.permutation(len(x))[:_MOST_JUDGED]
        columns = np.ascontiguousarray(x[judged].T, np.float32)
        same = classes[judged, None] == classes[judged]

        def cost(genes: np.ndarray) -> float:
            mask = self._mask(genes)
            return _knn_error(columns[mask].T, same) + _COST_OF_SIZE * float(mask.mean())

        start = rng.random((self.population, size))
        if self.informed:
            ranks = np.argsort(np.argsort(f_ratios(x, classes))) / size
            start[::2] = (ranks + rng.normal(0, 0.15, start[::2].shape)).clip(0, 1)
        search = minimise(self.optimiser, cost, start, rng, self.evaluations)
        self.history_ = search.history
        return self._mask(search.best)

    def _mask(self, genes: np.ndarray) -> np.ndarray:
        return _top(genes, min(int(self.share * len(genes)), int((genes > 0.5).sum())))


def _knn_error(x: np.ndarray, same: np.ndarray) -> float:
    """The share of the neighbours' votes that go astray, which is smoother than a count."""
    squares = squared_distances(x, x)
    np.fill_diagonal(squares, np.inf)
    count = min(_NEIGHBOURS, len(x) - 1)
    nearest = np.argpartition(squares, count - 1, axis=1)[:, :count]
    votes = 1 / (np.sqrt(np.take_along_axis(squares, nearest, 1)) + 1e-6)
    return float(1 - ((votes * np.take_along_axis(same, nearest, 1)).sum(1) / votes.sum(1)).mean())


class GeneticSelector(SwarmSelector):
    optimiser = staticmethod(genetic)


class CoyoteSelector(SwarmSelector):
    optimiser = staticmethod(coyote)


class TigerSelector(SwarmSelector):
    """Its masks are generous, because the entropy gate halves them before they are judged."""

    optimiser = staticmethod(tiger)

    def _select(self, x: np.ndarray, classes: np.ndarray) -> np.ndarray:
        scaled = (x - x.min(axis=0)) / (np.ptp(x, axis=0) + 1e-12)
        bins = np.minimum(scaled * _ENTROPY_BINS, _ENTROPY_BINS - 1).astype(int)
        shares = np.array([(bins == b).mean(axis=0) for b in range(_ENTROPY_BINS)])
        self.entropy_ = -(shares * np.log(shares + 1e-12)).sum(axis=0) / np.log(_ENTROPY_BINS)
        return super()._select(x, classes)

    def _mask(self, genes: np.ndarray) -> np.ndarray:
        chosen = _top(genes, int((genes > _BEFORE_GATE).sum()))
        gated = chosen & (self.entropy_ >= self.entropy_[chosen].mean() - 1e-9)
        return _top(genes + gated, min(int(self.share * len(genes)), int(gated.sum())))


class VisualVocabulary(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Rows of descriptors, each `width` long, to histograms over clustered visual words."""

    def __init__(self, words: int = 400, width: int = 128, random_state: int = 0) -> None:
        self.words, self.width, self.random_state = words, width, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X, rng = validate_data(self, X), np.random.default_rng(self.random_state)
        each = max(1, _MOST_DESCRIPTORS // len(X))
        drawn = np.concatenate(
            [rng.permutation(descriptors_in(row, self.width))[:each] for row in X]
        )
        clusters = MiniBatchKMeans(min(self.words, len(drawn)), random_state=self.random_state)
        self.layers_ = [Layer("bag", (clusters.fit(drawn).cluster_centers_,))]
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return run_layers(self.layers_, validate_data(self, X, reset=False))
