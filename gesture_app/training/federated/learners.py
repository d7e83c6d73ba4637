"""What a site does with its own recordings, and what the server makes of the averaged network."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
import torch
from torch import nn

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.progress import silent
from gesture_app.methods.bilstm import SignClassifier
from gesture_app.methods.fitting import Part, to_onnx
from gesture_app.methods.networks import build_network, fit_network, steps_for
from gesture_app.models.card import Card
from gesture_app.models.head import pack_head
from gesture_app.models.signs import CLASSIFIER
from gesture_app.runtime.weights import ensure_weights
from gesture_app.training import signs
from gesture_app.training.credits import borrowed_spotter
from gesture_app.training.job import Job
from gesture_app.training.pipelines import pipeline_card, usable_samples
from gesture_app.training.recipes import RECIPES, Recipe
from gesture_app.training.sign_corpus import read_takes
from gesture_app.training.subjects import describe_samples

FEDERABLE = ("signs", "resnet-bilstm", "gait-texture")
_WEIGHT = 1.0  # the server has no samples to calibrate on


class Learner(Protocol):
    """`read` is for a site. It gives each usable sample's label, and the shape of one sample."""

    def read(self) -> tuple[list[str], list[int]]: ...
    def build(self, labels: Sequence[str], shape: Sequence[int]) -> nn.Module: ...
    def fit(self, network: nn.Module, labels: Sequence[str], samples: int, part: Part) -> None: ...
    def package(
        self, network: nn.Module, labels: list[str], shape: list[int]
    ) -> tuple[Card, dict[str, bytes]]: ...


def federable(name: str) -> Recipe:
    """Without its selection, which would need all the data in one place."""
    if name not in FEDERABLE:
        raise UserError(f"“{name}” cannot be federated. Choose one of: {', '.join(FEDERABLE)}.")
    return replace(RECIPES[name], selection=None)


def learner_for(job: Job) -> Learner:
    return _FeatureLearner(job) if job.recipe.features else _LandmarkLearner(job)


class _LandmarkLearner:
    def __init__(self, job: Job) -> None:
        self._job = job

    def read(self) -> tuple[list[str], list[int]]:
        job = self._job
        weights = ensure_weights(job.weights_dir, job.progress)
        self._takes = read_takes(signs.moving_samples(job.samples), weights, job.progress)[0]
        return [take.sample.label for take in self._takes], []

    def build(self, labels: Sequence[str], shape: Sequence[int]) -> nn.Module:
        torch.manual_seed(0)
        return SignClassifier(len(labels) + 1)

    def fit(self, network: nn.Module, labels: Sequence[str], samples: int, part: Part) -> None:
        steps = signs.steps_for("classifier", samples)
        signs.train_classifier(network, self._takes, [*labels, NONE], steps, "", silent, part)

    def package(
        self, network: nn.Module, labels: list[str], shape: list[int]
    ) -> tuple[Card, dict[str, bytes]]:
        files, credits = borrowed_spotter()
        card = replace(signs.signs_card([*labels, NONE], {"weight": _WEIGHT}), data=credits)
        return card, {CLASSIFIER: signs.classifier_to_onnx(network), **files}


class _FeatureLearner:
    def __init__(self, job: Job) -> None:
        self._job, self._stage = job, dict(job.recipe.classifier)

    def read(self) -> tuple[list[str], list[int]]:
        self._rows = rows = describe_samples(self._job, usable_samples(self._job))
        return [sample.label for sample in rows.samples], list(rows.features.shape[1:])

    def build(self, labels: Sequence[str], shape: Sequence[int]) -> nn.Module:
        return build_network(self._stage, shape[-1], len(labels))

    def fit(self, network: nn.Module, labels: Sequence[str], samples: int, part: Part) -> None:
        rows = self._rows
        classes = np.array([labels.index(sample.label) for sample in rows.samples])[rows.sample]
        steps = steps_for(self._stage, samples)
        fit_network(network, self._stage, rows.features, classes, "", silent, steps, part)

    def package(
        self, network: nn.Module, labels: list[str], shape: list[int]
    ) -> tuple[Card, dict[str, bytes]]:
        files, head = pack_head([], None, to_onnx(network, torch.rand(1, *shape)))
        settings: dict[str, Any] = {
            **head,
            "inputs": shape,
            "weight": _WEIGHT,
            "classifier": self._stage,
        }
        card, borrowed = pipeline_card(self._job, labels, settings, [])
        return card, {**files, **borrowed}


def weights_of(network: nn.Module) -> list[np.ndarray]:
    return [tensor.cpu().numpy().astype(np.float32) for tensor in network.state_dict().values()]


def load_weights(network: nn.Module, weights: Sequence[np.ndarray]) -> None:
    names = network.state_dict()
    network.load_state_dict({name: torch.tensor(w) for name, w in zip(names, weights, strict=True)})
