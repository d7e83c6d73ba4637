"""Subclass discriminant analysis, as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.utils.validation import check_is_fitted, validate_data

from gesture_app.methods.layers import Layer, run_layers


class SubclassDiscriminant(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Parts the classes without asking a class's subclasses, such as a face and a palm, to meet.

    With one subclass to each class it is plain LDA.
    """

    def __init__(self, components: int = 300, shrinkage: float = 0.3) -> None:
        self.components, self.shrinkage = components, shrinkage

    def fit(self, X: Any, y: Any, subclass: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        classes = np.unique(y, return_inverse=True)[1]
        pairs = np.column_stack([classes, np.zeros(len(X)) if subclass is None else subclass])
        owners, groups = np.unique(pairs, axis=0, return_inverse=True)
        pca = PCA(min(self.components, *X.shape), random_state=0).fit(X)
        x, count = pca.transform(X), len(owners)
        means = np.array([x[groups == group].mean(axis=0) for group in range(count)])
        within = (x - means[groups]).T @ (x - means[groups]) / len(x)
        level = np.trace(within) / len(within) + 1e-12
        within = (1 - self.shrinkage) * within + self.shrinkage * level * np.eye(len(within))
        # The sum over pairs of subclasses of different classes, as a graph Laplacian.
        shares = np.bincount(groups) / len(x)
        links = np.outer(shares, shares) * (owners[:, :1] != owners[:, 0])
        between = means.T @ (np.diag(links.sum(axis=1)) - links) @ means
        weights = pca.components_.T @ eigh(between, within)[1][:, ::-1][:, : max(1, count - 1)]
        self.layers_ = [Layer("affine", (weights, -pca.mean_ @ weights))]
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return run_layers(self.layers_, validate_data(self, X, reset=False, dtype=np.float64))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
