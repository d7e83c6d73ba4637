"""Random batches for the two sign networks."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from gesture_app.core.finding import NONE
from gesture_app.methods.fitting import Batch, device
from gesture_app.methods.sign_augment import vary_signers
from gesture_app.methods.spotting import SIGN_STEPS, WINDOW_HZ, WINDOW_STEPS
from gesture_app.methods.steps import link
from gesture_app.training.sign_corpus import RATE_HZ, Take

_BATCH_RANGE = (16, 256)
_NONE_SHARE = 0.06
_STREAM_SIGNS_PER_TAKE, _MOST_STREAM_SIGNS = 5, 30_000


def _batch_size(takes: Sequence[Take]) -> int:
    return int(np.clip(len(takes) // 4, *_BATCH_RANGE))


def _on_device(values: object, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.as_tensor(np.asarray(values), device=device()).to(dtype)


def sign_batches(takes: Sequence[Take], classes: np.ndarray) -> Callable[[], Batch]:
    """Single signs, cut a little too early or late, at an uneven pace."""
    frames = _on_device(np.concatenate([take.steps for take in takes]), torch.float16)
    lengths = _on_device([len(take.steps) for take in takes])
    offsets = (lengths.double().cumsum(0) - lengths).long()
    spans = _on_device([(take.first, take.last) for take in takes])
    anchored, targets = _on_device([t.anchored for t in takes]), _on_device(classes, torch.long)
    weights = _on_device(_weights(takes, classes))

    size = _batch_size(takes)

    def next_batch() -> Batch:
        drawn = torch.multinomial(weights, size, replacement=True)
        first, last = spans[drawn].T
        slack = 0.1 * RATE_HZ + 0.12 * (last - first)
        early, late = 0.08 * RATE_HZ + slack * torch.randn(2, size, device=device()).clamp(-1.5, 2)
        start = (first - early).clamp(min=0)
        end = torch.minimum((last + late).maximum(start + 3), lengths[drawn] - 1)
        # Signers slow down anywhere, and many hold a sign's first or last pose.
        speeds = (0.6 * torch.randn(size, 1, 5, device=device())).exp()
        speeds = torch.nn.functional.interpolate(speeds, SIGN_STEPS, mode="linear")[:, 0]
        pace = speeds.cumsum(dim=1) - speeds[:, :1]
        holds = (torch.rand(2, size, 1, device=device()) - 0.6).clamp(min=0) * 1.2
        pace = (pace / pace[:, -1:] * (1 + holds.sum(dim=0)) - holds[0]).clamp(0, 1)
        index = (start[:, None] + (end - start)[:, None] * pace).round().clamp(min=0)
        index = torch.minimum(index, lengths[drawn, None] - 1).long() + offsets[drawn, None]
        return vary_signers(frames[index].float(), anchored[drawn]), targets[drawn]

    return next_batch


def _weights(takes: Sequence[Take], classes: np.ndarray) -> np.ndarray:
    """One signer's twenty repeats count for little more than one take; rare glosses get a lift."""
    who = [f"{t.sample.signer or n}" for n, t in enumerate(takes)]
    cell = np.unique(np.char.add(classes.astype(str), np.char.add("/", who)), return_inverse=True)[
        1
    ]
    weights = np.bincount(cell)[cell] ** -0.75
    weights /= np.bincount(classes, weights)[classes] ** 0.7
    idle = np.array([take.sample.label == NONE for take in takes])
    if idle.any():
        weights[idle] = _NONE_SHARE * weights[~idle].sum() / idle.sum()
    return np.asarray(weights)


def window_batches(takes: Sequence[Take], rng: np.random.Generator) -> Callable[[], Batch]:
    """Windows of one long stream joined from the takes, with each step's two targets."""
    steps, targets = _join_into_stream(takes, rng)
    stream, truth = _on_device(steps, torch.float16), _on_device(targets)
    window = torch.arange(WINDOW_STEPS, device=device())

    size = _batch_size(takes)

    def next_batch() -> Batch:
        index = torch.randint(len(stream) - WINDOW_STEPS, (size, 1), device=device()) + window
        return vary_signers(stream[index].float(), torch.ones(size, device=device())), truth[index]

    return next_batch


def _join_into_stream(
    takes: Sequence[Take], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Between two signs the hands drop and rest, or glide to the next, or the video cuts."""
    parts = [np.full((WINDOW_STEPS, 2, 21, 2), np.nan, np.float16)]
    marks, length, rested = [], WINDOW_STEPS, True
    count = min(max(_STREAM_SIGNS_PER_TAKE * len(takes), 500), _MOST_STREAM_SIGNS)
    for number in rng.integers(len(takes), size=count):
        take = takes[number]
        rests, idle = rng.random() < 0.45, take.sample.label == NONE
        lead, tail = rng.integers(-1, 7, 2)
        start = 0 if rested or idle else max(0, take.first - lead)
        end = len(take.steps) - 1 if rests or idle else min(len(take.steps) - 1, take.last + tail)
        stride = RATE_HZ / WINDOW_HZ * np.exp(rng.normal(0.05, 0.2))
        picked = np.arange(start, max(end, start) + 0.01, stride).astype(int)
        piece = take.steps[picked.clip(max=len(take.steps) - 1)]
        if rng.random() < 0.15:
            piece = piece * np.array([-1, 1], np.float16)
        if rested:
            join = np.repeat(parts[-1][-1:], rng.integers(0, 10), axis=0)
            join = join * np.float16(np.nan if rng.random() < 0.6 else 1)
        else:
            before, after = link(np.stack([parts[-1][-1], piece[0]]))
            share = np.linspace(0, 1, rng.choice([2, 2, 4, 5, 6]))[1:-1, None, None, None]
            glide = before + (after - before) * (1 - np.cos(np.pi * share)) / 2
            join = np.where(np.isnan(glide), np.where(share < 0.5, before, after), glide)
        length += len(join)
        if not idle:
            span = np.searchsorted(picked, (take.first, take.last)).clip(max=len(picked) - 1)
            marks.append(length + span)
        parts += [join.astype(np.float16), piece]
        length, rested = length + len(piece), rests
    targets = np.zeros((length + 3, 2), np.float32)
    for first, last in marks:
        targets[first : last + 1, 0] = 1
        targets[last - 2 : last + 3, 1] = (0.4, 0.85, 1, 0.85, 0.4)
    return link(np.concatenate(parts)), targets[:length]
