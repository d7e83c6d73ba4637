"""The branch that judges a handshape by its landmarks alone."""

import torch
from torch import Tensor, nn

from gesture_app.core.motion import PALM

_PARENTS = [0, 1, 2, 3, 0, 5, 6, 7, 0, 9, 10, 11, 0, 13, 14, 15, 0, 17, 18, 19]
_FIRST, _SECOND = torch.triu_indices(21, 21, 1).tolist()
_WIDTH = 256


def normalise(points: Tensor) -> Tensor:
    """Put (n, 21, 2 or 3) points about the palm's middle, at unit spread in the picture's plane."""
    centred = points - points[:, PALM].mean(dim=1, keepdim=True)
    spread = centred[..., :2].square().sum(dim=2, keepdim=True).mean(dim=1, keepdim=True).sqrt()
    return centred / (spread + 1e-6)


def turn_at_random(points: Tensor) -> Tensor:
    """The same (n, 21, 3) hands: mirrored or not, stretched, seen from another side, and noisy."""
    count = len(points)
    stretch = (0.1 * torch.randn(count, 1, 3)).exp()
    stretch[..., 0] *= torch.randint(2, (count, 1)) * 2 - 1
    pitch, yaw, roll = torch.randn(3, count) * torch.tensor([[0.3], [0.4], [0.15]])
    noise = torch.randn(count, 21, 3) * 0.06 * torch.rand(count, 1, 1)
    return rotate(normalise(points) * stretch, pitch, yaw, roll) + noise


def rotate(points: Tensor, pitch: Tensor, yaw: Tensor, roll: Tensor) -> Tensor:
    """Turn each of (n, 21, 3) hands by its own angles, in radians."""
    axis = torch.zeros(len(points), 3, 3, device=points.device)
    axis[:, 0, 1], axis[:, 0, 2], axis[:, 1, 2] = -roll, yaw, -pitch
    turned: Tensor = points @ torch.linalg.matrix_exp(axis - axis.mT)
    return turned


class GeometryNetwork(nn.Module):
    """(n, 21, 3) landmarks in square units to (n, classes) logits.

    It reads positions, bone directions and all joint distances in the picture's plane. Without
    depth, a G shown from the back is the mirror image of one shown from the palm, and tables
    that have no depth can teach it.
    """

    def __init__(self, classes: int) -> None:
        super().__init__()
        inputs = 21 * 2 + len(_PARENTS) * 2 + len(_FIRST)
        layers: list[nn.Module] = [nn.BatchNorm1d(inputs, eps=1e-2, affine=False)]
        for size in (inputs, _WIDTH):
            layers += [nn.Linear(size, _WIDTH), nn.BatchNorm1d(_WIDTH), nn.GELU(), nn.Dropout(0.2)]
        self.layers = nn.Sequential(*layers, nn.Linear(_WIDTH, classes))

    def forward(self, points: Tensor) -> Tensor:
        xy = normalise(points[..., :2])
        if self.training:
            return self._judge(xy)
        # Averaged with its mirror image, the answer is exactly the same for either hand.
        both = self._judge(torch.cat([xy, xy * torch.tensor([-1.0, 1.0])]))
        return torch.unflatten(both, 0, (2, -1)).mean(dim=0)

    def _judge(self, xy: Tensor) -> Tensor:
        bones = xy[:, 1:] - xy[:, _PARENTS]
        directions = bones / (bones.square().sum(dim=2, keepdim=True) + 0.01).sqrt()
        distances = ((xy[:, _FIRST] - xy[:, _SECOND]).square().sum(dim=2) + 1e-6).sqrt()
        logits: Tensor = self.layers(
            torch.cat([xy.flatten(1), directions.flatten(1), distances], 1)
        )
        return logits
