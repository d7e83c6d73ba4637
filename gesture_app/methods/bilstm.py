"""The BiLSTMs that read hands over time. They take steps with 0 in place of a missing hand."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from gesture_app.methods.spotting import SIGN_WIDTH

# Slices, not lists: on a GPU every list of indices is a copy that the step has to wait for.
_TIPS, _KEY_POINTS, _JOINTS = slice(4, None, 4), slice(0, None, 4), slice(0, None, 2)
SHAPE_FEATURES = 42 + 40 + 11 * 11 + 10 + 2 + 2
_HAND_FEATURES = SHAPE_FEATURES + 12 + 2 + 1 + 12 + 2 + 1


def palm_centres(hands: Tensor) -> Tensor:
    """(..., 21, 2) to (..., 2): the mean of the wrist and the five fingers' bases."""
    return (hands[..., 0, :] + hands[..., 1::4, :].sum(dim=-2)) / 6


def _length(vectors: Tensor, softening: float = 1e-6) -> Tensor:
    return (vectors.square().sum(dim=-1, keepdim=True) + softening).sqrt()


def _change(values: Tensor) -> Tensor:
    """From the step before, along dimension 1."""
    return values - torch.cat([values[:, :1], values[:, :-1]], dim=1)


def describe_shape(hands: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For (n, t, h, 21, 2): features of each hand that ignore its place, then its centre, its
    size and whether it is there."""
    seen = (hands.abs().amax(dim=(3, 4)) > 0).float()[..., None]
    centre = palm_centres(hands)
    about = hands - centre[..., None, :]
    size = (about.square().sum(dim=4).mean(dim=3, keepdim=True) + 1e-6).sqrt()
    shape = about / size[..., None]
    fingers = torch.unflatten(shape[..., 1:, :], 3, (5, 4))
    wrists = shape[..., :1, None, :].expand_as(fingers[..., :1, :])
    bones = (fingers - torch.cat([wrists, fingers[..., :3, :]], dim=4)).flatten(3, 4)
    followed = seen * (1 - _change(seen).abs())
    velocity = followed * _change(centre) / size
    features = [
        shape.flatten(3),
        (bones / _length(bones, 0.01)).flatten(3),
        _length(shape[..., _JOINTS, None, :] - shape[..., None, _JOINTS, :]).flatten(3) - 1.2,
        2 * torch.tanh(followed * _change(shape[..., _TIPS, :].flatten(3))),
        2 * torch.tanh(velocity),
        2 * torch.tanh(5 * velocity),
    ]
    return torch.cat(features, dim=3), centre, size, seen


def _block(inputs: int, outputs: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, outputs), nn.LayerNorm(outputs), nn.GELU(), nn.Dropout(dropout)
    )


class _Neighbours(nn.Module):
    """Mixes each step with the three on either side, on top of what it was."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv1d(width, width, 7, padding=3, groups=width),
            nn.BatchNorm1d(width),
            nn.Conv1d(width, width, 1),
            nn.GELU(),
            nn.Dropout(0.2),
        )

    def forward(self, steps: Tensor) -> Tensor:
        mixed: Tensor = steps + self.layers(steps.mT).mT
        return mixed


class SignEncoder(nn.Module):
    """(n, t, 2, 21, 2) steps and (n,) flags for "a face was seen" to (n, t, 2 * width).

    Both hands pass through the same layers and are then pooled, so their order never matters.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.hand = nn.Sequential(
            _block(_HAND_FEATURES, width, dropout / 2), _block(width, width, 0)
        )
        self.step = nn.Sequential(
            _block(3 * width, 2 * width, dropout), _Neighbours(2 * width), _Neighbours(2 * width)
        )
        self.lstm = nn.LSTM(
            2 * width, width, 2, batch_first=True, bidirectional=True, dropout=dropout
        )

    def forward(self, steps: Tensor, anchored: Tensor, share: float = 1.0) -> Tensor:
        """In training, a `share` under 1 blends each sample with the one before it (mixup)."""
        shape, centre, size, seen = describe_shape(steps)
        both = seen * seen.flip(2)
        keys = steps[..., _KEY_POINTS, :]
        features = [
            shape,
            keys.flatten(3).clamp(-4, 4),
            2 * torch.tanh(2 * steps[..., 8, :]),  # finer, for where on the face a finger is
            3 * (size + 0.05).log() + 2.5,
            both * 2 * torch.tanh((keys - keys.flip(2)).flatten(3)),
            both * (centre - centre.flip(2)).abs().clamp(max=3),
            anchored[:, None, None, None].expand_as(seen),
        ]
        each = self.hand(torch.cat(features, dim=3)) * seen
        upper = torch.softmax(-3 * centre[..., 1:] - 50 * (1 - seen), dim=2)
        pooled = [(each * upper).sum(dim=2), (each * (1 - upper)).sum(dim=2), each.amax(dim=2)]
        both_hands = torch.cat(pooled, dim=2)
        if share < 1:
            both_hands = share * both_hands + (1 - share) * both_hands.roll(1, 0)
        step = self.step(both_hands)
        encoded: Tensor = step + self.lstm(step)[0]
        return encoded


class SignClassifier(nn.Module):
    """One sign's steps to (n, classes) logits."""

    def __init__(self, classes: int, width: int = 144, dropout: float = 0.25) -> None:
        super().__init__()
        self.encoder = SignEncoder(width, dropout)
        self.attention = nn.Linear(2 * width, 1)
        self.pooled = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(4 * width, SIGN_WIDTH), nn.BatchNorm1d(SIGN_WIDTH)
        )
        self.prototypes = nn.Parameter(0.05 * torch.randn(SIGN_WIDTH, classes))

    def forward(self, steps: Tensor, anchored: Tensor, share: float = 1.0) -> Tensor:
        encoded = self.encoder(steps, anchored, share)
        attended = (encoded * torch.softmax(self.attention(encoded), dim=1)).sum(dim=1)
        sign = self.pooled(torch.cat([attended, encoded.mean(dim=1)], dim=1))
        # Compared by angle, a gloss with five examples competes fairly with one that has thirty.
        unit = nn.functional.normalize
        return 16 * unit(sign, dim=1) @ unit(self.prototypes, dim=0)


class Committee(nn.Module):
    """The mean of several classifiers' logits. With so few takes, each errs in its own way."""

    def __init__(self, members: Sequence[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members).eval()

    def forward(self, steps: Tensor, anchored: Tensor) -> Tensor:
        return torch.stack([member(steps, anchored) for member in self.members]).mean(dim=0)


class SignSpotter(nn.Module):
    """A window's steps to (n, t, 2) logits: "inside a sign", and "a sign ends here"."""

    def __init__(self, width: int = 64) -> None:
        super().__init__()
        self.encoder = SignEncoder(width, dropout=0.1)
        self.head = nn.Linear(2 * width, 2)

    def forward(self, steps: Tensor, anchored: Tensor) -> Tensor:
        logits: Tensor = self.head(self.encoder(steps, anchored))
        return logits


class LetterSequence(nn.Module):
    """(n, t, 21, 2) steps of the spelling hand to (n, t, classes) CTC logits; class 0 is blank."""

    def __init__(self, classes: int, width: int = 96) -> None:
        super().__init__()
        self.step = nn.Sequential(
            _block(SHAPE_FEATURES, 2 * width, 0.1), _block(2 * width, 2 * width, 0.1)
        )
        self.lstm = nn.LSTM(2 * width, width, 2, batch_first=True, bidirectional=True, dropout=0.1)
        self.head = nn.Linear(2 * width, classes)

    def forward(self, steps: Tensor) -> Tensor:
        shape, _, _, seen = describe_shape(steps[:, :, None])
        step = (self.step(shape) * seen)[:, :, 0]
        logits: Tensor = self.head(step + self.lstm(step)[0])
        return logits
