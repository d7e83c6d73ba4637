"""Fitting a recipe's stages, and keeping them as layers."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress
from gesture_app.core.workers import CORES
from gesture_app.methods import classifiers, selectors
from gesture_app.methods.describers import Stage
from gesture_app.methods.export import layers_of
from gesture_app.methods.layers import Layer, run_layers
from gesture_app.training.recipes import Recipe
from gesture_app.training.stages import NETWORKS

_LEAST_SPREAD = 0.3  # of the mean spread: a feature that hardly varies must not be blown up


def _swarm(kind: Any) -> Callable[..., Any]:
    return lambda seed, **settings: kind(random_state=seed, **settings)


_SELECTORS: dict[str, Callable[..., Any]] = {
    "genetic": _swarm(selectors.GeneticSelector),
    "tiger": _swarm(selectors.TigerSelector),
    "coyote": _swarm(selectors.CoyoteSelector),
    "svm": selectors.SvmSelector,
    "f-ratio": selectors.FRatioSelector,
}
_CLASSIFIERS: dict[str, Callable[..., Any]] = {
    "mlp": lambda units, ridge: MLPClassifier((units,), alpha=ridge, random_state=0),
    "rbf": classifiers.RbfNetwork,
    "klms-rbf": classifiers.KlmsRbfNetwork,
    "elm": classifiers.ExtremeLearningMachine,
    "lasso": lambda c: OneVsRestClassifier(
        LogisticRegression(C=c, l1_ratio=1, solver="liblinear", tol=1e-3, random_state=0)
    ),
    "ridge": lambda c: LogisticRegression(C=c, max_iter=300),
    "elastic-net": lambda c: LogisticRegression(
        C=c, l1_ratio=0.5, solver="saga", tol=3e-3, random_state=0
    ),
    "least-squares": lambda ridge: RidgeClassifier(ridge, class_weight="balanced"),
    "lda": lambda shrinkage: LinearDiscriminantAnalysis("lsqr", shrinkage),
    "naive-bayes": lambda: GaussianNB(var_smoothing=1e-2),
    "random-forest": lambda trees: RandomForestClassifier(trees, n_jobs=CORES, random_state=0),
    "svm": lambda c: OneVsRestClassifier(SVC(C=c, gamma="auto")),
}


def _make(table: dict[str, Callable[..., Any]], stage: Stage) -> Any:
    return table[stage["name"]](**{key: value for key, value in stage.items() if key != "name"})


def make_selector(stage: Stage) -> Any:
    return _make(_SELECTORS, stage)


def make_classifier(stage: Stage) -> Any:
    return _make(_CLASSIFIERS, stage)


def fit_preparation(recipe: Recipe, x: np.ndarray, classes: np.ndarray) -> list[Layer]:
    """The layers before the classifier. Of a clip, features are chosen by their mean over time."""
    layers: list[Layer] = []

    def add(*more: Layer) -> None:
        nonlocal x
        layers.extend(more)
        x = run_layers(more, x)

    def fit_and_add(estimator: Any) -> None:
        with warnings.catch_warnings(action="ignore"):
            add(*layers_of(estimator.fit(x.mean(axis=1) if x.ndim == 3 else x, classes)))

    first, is_network = recipe.features[0], recipe.classifier["name"] in NETWORKS
    if first["name"] == "sift":
        fit_and_add(selectors.VisualVocabulary(first["words"]))
    elif first["name"] == "dwt":
        fit_and_add(selectors.FRatioSelector(first["keep"]))
    if x.ndim == 3 and not is_network:
        add(Layer("pool"))
    if recipe.selection or not is_network:
        rows = x.reshape(-1, x.shape[-1]).astype(np.float32, copy=False)
        spread = rows.std(axis=0)
        floor = _LEAST_SPREAD * spread.mean() * (first["name"] != "pose")  # its units all differ
        add(Layer("standardise", (rows.mean(axis=0), spread + floor + 1e-9)))
    if recipe.selection:
        fit_and_add(make_selector(recipe.selection))
    return layers


class Classifier(NamedTuple):
    """Layers, or else a torch network."""

    layers: list[Layer]
    network: Any = None

    def scores(self, x: np.ndarray) -> np.ndarray:
        if self.network is None:
            return run_layers(self.layers, x)
        import torch

        from gesture_app.methods.fitting import predict

        return predict(self.network, torch.from_numpy(x))

    def network_file(self, x: np.ndarray) -> bytes:
        if self.network is None:
            return b""
        import torch

        from gesture_app.methods.fitting import to_onnx

        return to_onnx(self.network, torch.from_numpy(x[:1]))


def fit_classifier(
    stage: Stage, x: np.ndarray, classes: np.ndarray, title: str, progress: Progress
) -> Classifier:
    if stage["name"] not in NETWORKS:
        with warnings.catch_warnings(action="ignore"):  # an iteration limit is a budget here
            try:
                return Classifier(layers_of(make_classifier(stage).fit(x, classes)))
            except ValueError as error:
                raise UserError(
                    f"{stage['name']} could not be fitted ({str(error).splitlines()[0]}). Give "
                    "each label more samples, or choose another recipe."
                ) from error
    from gesture_app.methods.networks import build_network, fit_network  # torch is slow to import

    network = build_network(dict(stage), x.shape[-1], classes.max() + 1)
    fit_network(network, dict(stage), x, classes, title, progress)
    return Classifier([], network)
