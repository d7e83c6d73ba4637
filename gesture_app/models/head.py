"""A classifier's layers in a safetensors file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from gesture_app.methods.layers import Layer, run_layers
from gesture_app.models.card import Card, damaged_weights

HEAD = "head.safetensors"


def pack_layers(layers: Sequence[Layer]) -> tuple[bytes, list[str]]:
    """The file, and the layers' kinds for the card."""
    arrays = {
        f"{number}.{place}": np.array(
            array, np.float32 if array.dtype.kind == "f" else None, order="C"
        )
        for number, layer in enumerate(layers)
        for place, array in enumerate(layer.arrays)
    }
    return safetensors.numpy.save(arrays), [layer.kind for layer in layers]


def read_layers(folder: Path, card: Card) -> list[Layer]:
    try:
        stored = safetensors.numpy.load((folder / HEAD).read_bytes())
        layers = [
            Layer(
                kind, tuple(stored[key] for key in sorted(stored) if key.startswith(f"{number}."))
            )
            for number, kind in enumerate(card.settings["layers"])
        ]
        scores = run_layers(layers, np.ones((1, card.settings["inputs"]), np.float32))
        if scores.shape != (1, len(card.labels)):
            raise ValueError
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, IndexError) as error:
        raise damaged_weights(folder / HEAD) from error
    return layers
