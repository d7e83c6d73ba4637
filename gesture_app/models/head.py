"""What follows a model's features: layers in a safetensors file, then perhaps a network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from gesture_app.methods.fusion import softmax
from gesture_app.methods.layers import Layer, run_layers
from gesture_app.models.card import Card, damaged_weights
from gesture_app.runtime.network import load_onnx

HEAD, NETWORK = "head.safetensors", "head.onnx"
_MOST_INPUTS = 10**7
_STRANGE = 0.35  # what is left of the chances of something unfamiliar: too little to be sure


class Familiar(NamedTuple):
    """Each label's mean after the first `layers`, and how far from it its samples may lie."""

    layers: int
    centres: np.ndarray
    reach: float


def pack_head(
    layers: Sequence[Layer], familiar: Familiar | None, network: bytes
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """The files, and the settings that the card needs to read them."""
    arrays = {f"{n}.{k}": a for n, layer in enumerate(layers) for k, a in enumerate(layer.arrays)}
    settings: dict[str, Any] = {"layers": [x.kind for x in layers], "network": bool(network)}
    if familiar:
        arrays["centres"] = familiar.centres
        settings["familiar"] = {"layers": familiar.layers, "reach": round(familiar.reach, 4)}
    plain = {
        name: np.array(array, np.float32 if array.dtype.kind == "f" else np.int32, order="C")
        for name, array in arrays.items()
    }
    return {
        HEAD: safetensors.numpy.save(plain),
        **({NETWORK: network} if network else {}),
    }, settings


def distances_from(centres: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Root mean square, row by row."""
    return np.asarray(np.sqrt(np.square(features - centres).mean(axis=-1)))


class Head:
    def __init__(self, folder: Path, card: Card) -> None:
        settings, self._path = card.settings, folder / HEAD
        self.is_of_clips, self.steps = len(settings["inputs"]) > 1, int(settings["inputs"][0])
        if not 0 < np.prod(settings["inputs"], dtype=float) <= _MOST_INPUTS:
            raise damaged_weights(self._path)
        self._weight = float(settings["weight"])
        self._network = load_onnx(folder / NETWORK) if settings["network"] else None
        try:
            stored = safetensors.numpy.load(self._path.read_bytes())
        except (OSError, SafetensorError) as error:
            raise damaged_weights(self._path) from error
        self._layers = [
            Layer(kind, tuple(stored[key] for key in sorted(stored) if key.startswith(f"{n}.")))
            for n, kind in enumerate(settings["layers"])
        ]
        known = settings.get("familiar")
        self._familiar = known and Familiar(known["layers"], stored["centres"], known["reach"])
        if len(self.chances(np.ones(settings["inputs"], np.float32))) != len(card.labels):
            raise damaged_weights(self._path)

    def chances(self, features: np.ndarray) -> np.ndarray:
        familiar = self._familiar
        split = familiar.layers if familiar else 0
        try:
            prepared = run_layers(self._layers[:split], features[None].astype(np.float32))
            scores = run_layers(self._layers[split:], prepared)
            scores = self._network.feed(scores)[0] if self._network else scores[0]
            is_strange = familiar and (
                distances_from(familiar.centres[scores.argmax()], prepared[0]) > familiar.reach
            )
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise damaged_weights(self._path) from error
        chances = softmax(self._weight * scores.astype(float))
        return _STRANGE * chances if is_strange else chances
