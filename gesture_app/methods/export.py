"""Fitted scikit-learn estimators as layers."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectorMixin
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from gesture_app.methods.layers import Layer


def layers_of(fitted: Any) -> list[Layer]:
    if hasattr(fitted, "layers_"):
        return list(fitted.layers_)
    if isinstance(fitted, SelectorMixin):
        return [Layer("take", (fitted.get_support(indices=True),))]
    if isinstance(fitted, MLPClassifier):
        pairs = list(zip(fitted.coefs_, fitted.intercepts_, strict=True))
        hidden = [part for pair in pairs[:-1] for part in (Layer("affine", pair), Layer("relu"))]
        return [*hidden, _scores(*pairs[-1])]
    if isinstance(fitted, GaussianNB):
        mean, variance = fitted.theta_, fitted.var_
        bias = np.log(fitted.class_prior_) - (mean**2 / variance + np.log(variance)).sum(axis=1) / 2
        weights = np.concatenate([mean / variance, -0.5 / variance], axis=1).T
        return [Layer("with squares"), Layer("affine", (weights, bias))]
    if isinstance(fitted, RandomForestClassifier):
        return [_forest([tree.tree_ for tree in fitted.estimators_])]
    members = fitted.estimators_ if isinstance(fitted, OneVsRestClassifier) else [fitted]
    bias = np.concatenate([np.atleast_1d(member.intercept_) for member in members])
    if isinstance(members[0], SVC):
        return _kernel_machines(members, bias)
    return [_scores(np.concatenate([np.atleast_2d(m.coef_) for m in members]).T, bias)]


def _scores(weights: np.ndarray, bias: np.ndarray) -> Layer:
    """A two-class estimator has one output; every model has one for each label."""
    if weights.shape[1] == 1:
        weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
    return Layer("affine", (weights, bias))


def _kernel_machines(machines: list[Any], bias: np.ndarray) -> list[Layer]:
    rows = np.unique(np.concatenate([machine.support_ for machine in machines]))
    vectors = np.empty((len(rows), machines[0].n_features_in_))
    weights = np.zeros((len(rows), len(machines)))
    for column, machine in enumerate(machines):
        places = np.searchsorted(rows, machine.support_)
        vectors[places], weights[places, column] = machine.support_vectors_, machine.dual_coef_[0]
    gamma = np.array([1 / vectors.shape[1]])  # "auto", which suits standardised features
    return [Layer("distances", (vectors,)), Layer("gaussian", (gamma,)), _scores(weights, bias)]


def _forest(trees: list[Any]) -> Layer:
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        both = np.stack([tree.children_left, tree.children_right], axis=1)
        children.append(root + np.where(both < 0, np.arange(tree.node_count)[:, None], both))
    feature = np.concatenate([tree.feature for tree in trees]).clip(min=0)
    threshold = np.concatenate([tree.threshold for tree in trees])
    shares = np.concatenate([tree.value[:, 0] for tree in trees])
    return Layer("forest", (roots, np.concatenate(children), feature, threshold, shares))
