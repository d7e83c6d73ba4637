"""Networks that take a recipe's features in place of a classifier, and their training."""

import itertools
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gesture_app.core.progress import Progress
from gesture_app.methods.fitting import WHOLE, Batch, Part, fit
from gesture_app.methods.msdcnn import MSDCNN, convolution

_VGG_WIDTH, _VGG_CELLS = 512, 9
_seeding = threading.Lock()


class FlatMsdcnn(nn.Module):
    """The MSDCNN on flattened segmented hands, each shifted a little while it trains."""

    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__()
        self.network = MSDCNN(classes)

    def forward(self, rows: Tensor) -> Tensor:
        skin = rows.reshape(-1, 2, 64, 64)
        if self.training:
            moves = torch.eye(2, 3) + 0.08 * torch.randn(len(skin), 2, 3)
            grid = nn.functional.affine_grid(moves, list(skin.shape), align_corners=False)
            skin = nn.functional.grid_sample(skin, grid.float(), align_corners=False)
            skin = skin.contiguous(memory_format=torch.channels_last)
        logits: Tensor = self.network(skin)
        return logits


class VggHead(nn.Module):
    """What the MSDCNN's VGG-16 form adds to the frozen backbone: conv6 to conv11.

    A row is pooled conv4_3, then the backbone's last map.
    """

    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__()
        widths = [1024, 512, 256, 256, 256]
        self.blocks = nn.ModuleList(
            [nn.Sequential(convolution(_VGG_WIDTH, 1024, 3), convolution(1024, 1024, 1))]
        )
        for before, after in itertools.pairwise(widths):
            self.blocks.append(
                nn.Sequential(
                    convolution(before, after // 2, 1), convolution(after // 2, after, 3, 2)
                )
            )
        pooled = _VGG_WIDTH + sum(widths)
        self.classifier = nn.Sequential(
            nn.BatchNorm1d(pooled), nn.Dropout(0.3), nn.Linear(pooled, classes)
        )

    def forward(self, rows: Tensor) -> Tensor:
        pooled, maps = [rows[:, :_VGG_WIDTH]], rows[:, _VGG_WIDTH:]
        maps = maps.reshape(-1, _VGG_WIDTH, _VGG_CELLS, _VGG_CELLS)
        for block in self.blocks:
            maps = block(maps)
            pooled.append(maps.mean(dim=(2, 3)))
        logits: Tensor = self.classifier(torch.cat(pooled, dim=1))
        return logits


class FeatureBiLstm(nn.Module):
    """(n, steps, features) to logits. It reads each step beside its change from the clip's mean,
    which takes out the person and the room."""

    def __init__(self, inputs: int, classes: int, width: int = 96, dropout: float = 0.3) -> None:
        super().__init__()
        self.scale = nn.BatchNorm1d(2 * inputs, affine=False, eps=1e-3)
        self.step = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * inputs, width), nn.GELU())
        self.lstm = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.classifier = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * width, classes))

    def forward(self, steps: Tensor) -> Tensor:
        both = torch.cat([steps, steps - steps.mean(dim=1, keepdim=True)], dim=2)
        encoded = self.lstm(self.step(self.scale(both.mT).mT))[0]
        logits: Tensor = self.classifier(encoded.mean(dim=1))
        return logits


NETWORKS: dict[str, Callable[..., nn.Module]] = {
    "msdcnn": FlatMsdcnn,
    "vgg16-head": VggHead,
    "bilstm": FeatureBiLstm,
}
_FITTING = ("name", "epochs", "batch", "learning_rate", "weight_decay")
_FEWEST_STEPS = 40


def build_network(stage: dict[str, Any], inputs: int, classes: int) -> nn.Module:
    shape = {name: value for name, value in stage.items() if name not in _FITTING}
    with _seeding:
        torch.manual_seed(0)
        return NETWORKS[stage["name"]](inputs, classes, **shape)


def fit_network(
    network: nn.Module,
    stage: dict[str, Any],
    features: np.ndarray,
    classes: np.ndarray,
    title: str,
    progress: Progress,
    steps: int = 0,
    part: Part = WHOLE,
) -> None:
    size, rng = int(np.clip(len(classes), 2, stage["batch"])), np.random.default_rng(part.number)
    chances = 1 / np.bincount(classes)[classes]

    def next_batch() -> Batch:
        drawn = rng.choice(len(classes), size, p=chances / chances.sum())
        return (torch.from_numpy(features[drawn]).float(),), torch.from_numpy(classes[drawn])

    rates = {name: stage[name] for name in ("learning_rate", "weight_decay")}
    fit(
        network,
        next_batch,
        steps or steps_for(stage, len(classes)),
        title,
        progress,
        part=part,
        **rates,
    )


def steps_for(stage: dict[str, Any], samples: int) -> int:
    return int(max(_FEWEST_STEPS, stage["epochs"] * samples // min(samples, stage["batch"])))
