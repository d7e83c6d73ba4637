"""Pretrained networks in the form in which they are converted.

Each takes one (1, 3, height, width) BGR picture from 0 to 255, and notes `facts` about itself.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from gesture_app.runtime.hub import BACKBONE, DETECTOR, MAPS

_SAFELY = {"use_safetensors": True, "trust_remote_code": False}
_AFTER_CONV4_3 = 23
_DEPTHS = 4  # how many of a transformer's last layers describe a picture


class Wrapper(nn.Module):
    example_px: tuple[int, int] = (224, 224)
    facts: dict[str, Any]

    def __init__(self, mean: Sequence[float], spread: Sequence[float]) -> None:
        super().__init__()
        self.mean, self.spread = (255 * torch.tensor(v)[:, None, None] for v in (mean, spread))

    def prepare(self, picture_bgr: Tensor) -> Tensor:
        return (picture_bgr.flip(1) - self.mean) / self.spread


def _processor(source: Path) -> tuple[Any, Sequence[float], Sequence[float]]:
    from transformers import AutoImageProcessor

    processor = AutoImageProcessor.from_pretrained(source, trust_remote_code=False)
    if not processor.do_normalize:
        return processor, (0.0,) * 3, (1.0,) * 3
    return processor, processor.image_mean, processor.image_std


class ObjectDetector(Wrapper):
    """To (queries, labels) chances, and (queries, 4) boxes as centre and size from 0 to 1."""

    def __init__(self, source: Path) -> None:
        from transformers import AutoModelForObjectDetection

        processor, *colours = _processor(source)
        super().__init__(*colours)
        self.model = AutoModelForObjectDetection.from_pretrained(source, **_SAFELY)
        names, size = self.model.config.id2label, dict(processor.size)
        fixed_px = [size["height"], size["width"]] if size.get("height") else None
        self.example_px = (fixed_px[0], fixed_px[1]) if fixed_px else (480, 640)
        self.facts = {"labels": [names[i] for i in range(len(names))], "fixed_px": fixed_px}

    def forward(self, picture_bgr: Tensor) -> tuple[Tensor, Tensor]:
        found = self.model(pixel_values=self.prepare(picture_bgr))
        logits, labels = found.logits[0], len(self.facts["labels"])
        # Detectors with a last class for "no object" use softmax; the others judge each label.
        chances = logits.softmax(-1)[:, :labels] if logits.shape[1] > labels else logits.sigmoid()
        return chances, found.pred_boxes[0]


class Transformer(Wrapper):
    """To one vector for the picture, and (patches, width) vectors for its parts."""

    def __init__(self, source: Path) -> None:
        from transformers import AutoModel

        super().__init__(*_processor(source)[1:])
        self.model = AutoModel.from_pretrained(source, **_SAFELY)
        self.facts = {"patch_px": self.model.config.patch_size}

    def forward(self, picture_bgr: Tensor) -> tuple[Tensor, Tensor]:
        states = self.model(self.prepare(picture_bgr), output_hidden_states=True).hidden_states
        layers = [self.model.layernorm(state[0]) for state in states[-_DEPTHS:]]
        parts = [part for layer in layers for part in (layer[0], layer[1:].mean(dim=0))]
        return torch.cat(parts), layers[-1][1:]


class TimmNetwork(Wrapper):
    """To the pooled features, and the scores of its own classes."""

    def __init__(self, source: Path) -> None:
        import timm

        model = timm.create_model(f"local-dir:{source}", pretrained=True)
        facts = timm.data.resolve_model_data_config(model)
        super().__init__(facts["mean"], facts["std"])
        self.model: Any = model
        self.example_px, self.facts = facts["input_size"][1:], {}

    def forward(self, picture_bgr: Tensor) -> tuple[Tensor, Tensor]:
        maps = self.model.forward_features(self.prepare(picture_bgr))
        return self.model.forward_head(maps, pre_logits=True)[0], self.model.forward_head(maps)[0]


class VggMaps(TimmNetwork):
    """To conv4_3 averaged over the picture, and the last map."""

    def forward(self, picture_bgr: Tensor) -> tuple[Tensor, Tensor]:
        conv4_3 = self.model.features[:_AFTER_CONV4_3](self.prepare(picture_bgr))
        return conv4_3.mean(dim=(2, 3))[0], self.model.features[_AFTER_CONV4_3:](conv4_3)[0]


def _backbone(source: Path) -> Wrapper:
    is_timm = "architecture" in json.loads((source / "config.json").read_text("utf-8"))
    return TimmNetwork(source) if is_timm else Transformer(source)


WRAPPERS: dict[str, Callable[[Path], Wrapper]] = {
    DETECTOR: ObjectDetector,
    BACKBONE: _backbone,
    MAPS: VggMaps,
}
