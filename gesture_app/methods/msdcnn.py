"""The multi-scale dual-branch convolutional network (MSDCNN)."""

import torch
from torch import Tensor, nn


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(),
    )


class MultiScaleBlock(nn.Module):
    """3x3, 5x5 and 7x7 convolutions side by side, with a skip connection around them."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.scales = nn.ModuleList(convolution(channels, channels // 3, k) for k in (3, 5, 7))

    def forward(self, maps: Tensor) -> Tensor:
        return maps + torch.cat([scale(maps) for scale in self.scales], dim=1)


class MSDCNN(nn.Module):
    """(n, 2, 64, 64) segmented hands, from 0 to 255, to (n, classes) logits."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.shallow = nn.Sequential(
            convolution(2, 16, stride=2),
            convolution(16, 32, stride=2),
            convolution(32, 64, stride=2),
        )
        self.deep = nn.Sequential(
            convolution(2, 16, kernel=5, stride=2),
            convolution(16, 24, stride=2),
            MultiScaleBlock(24),
            convolution(24, 48, stride=2),
            MultiScaleBlock(48),
            convolution(48, 64),
        )
        # Pooled to 4x4 rather than to a point: where a finger is tells letters apart.
        self.classifier = nn.Sequential(
            nn.AvgPool2d(2), nn.Flatten(), nn.Dropout(0.3), nn.Linear(64 * 4 * 4, classes)
        )

    def forward(self, skin: Tensor) -> Tensor:
        scaled = skin / 255
        logits: Tensor = self.classifier(self.shallow(scaled) + self.deep(scaled))
        return logits
