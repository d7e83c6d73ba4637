"""Fluent spelling made up from still handshapes, to teach the sequence network.

Points are in the units of `geometry.normalise`, in which a palm is about two long.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d
from torch import Tensor

from gesture_app.core.motion import PALM
from gesture_app.methods.ctc import RATE_HZ
from gesture_app.methods.geometry import rotate

STEPS = 96
_SHAPES_OF = {"J": "I", "Z": "DDX"}  # the handshapes that draw the moving letters
_REAL_SHARE = 0.45
_IDLE = "none"


Key = tuple[float, np.ndarray, np.ndarray]
"""A time, a handshape, and the palm's x, y, pitch, yaw and roll."""


class StreamMaker:
    """`shapes` holds each still label's (n, 21, 3) hands, all facing one way; also `none`'s.

    `drawn` holds real (t, 21, 3) takes of the moving letters, if there are any.
    """

    def __init__(
        self,
        shapes: Mapping[str, np.ndarray],
        drawn: Mapping[str, Sequence[np.ndarray]],
        words: Sequence[str],
        rng: np.random.Generator,
    ) -> None:
        self._shapes, self._drawn, self._rng = shapes, drawn, rng
        moving = [letter for letter, shape in _SHAPES_OF.items() if shape[0] in shapes]
        self.letters = sorted({*shapes, *moving} - {_IDLE})
        self._words = [w for w in map(str.upper, words) if set(w) <= set(self.letters)]
        self._odds = np.array([5.0 if letter in moving else 1.0 for letter in self.letters])

    def make(self) -> tuple[np.ndarray, list[int]]:
        """(STEPS, 21, 3) points with NaN for no hand, and the classes spelled, from 1 up."""
        rng = self._rng
        letter_s = np.exp(rng.uniform(np.log(0.13), np.log(0.7)))
        keys: list[Key] = []
        place, now_s, classes, before = np.zeros(5), 0.0, [], ""
        if rng.random() < 0.6:
            now_s = self._idle(keys, now_s, place, rng.uniform(0.1, 0.5))
        for letter in self._text():
            trial = list(keys)
            if letter == " ":
                end_s = self._idle(trial, now_s, place, rng.uniform(0.3, 1.5))
            elif self._drawn.get(letter) and rng.random() < _REAL_SHARE:
                end_s = self._replay(trial, now_s, place, letter, letter_s)
            elif letter in _SHAPES_OF:
                end_s = self._draw(trial, now_s, place, letter, letter_s)
            else:
                if letter == before:  # a slide or a bounce
                    shift = np.array([rng.choice([-1, 1]) * rng.uniform(0.6, 1.6), 0, 0, 0, 0])
                    if rng.random() < 0.5:
                        trial.append((now_s, trial[-1][1], place + np.roll(shift, 1)))
                        now_s += 0.1
                    else:
                        place = place + shift
                place = 0.9 * place + rng.normal(0, (0.12, 0.1, 0.06, 0.1, 0.05))
                length_s = letter_s * np.exp(rng.normal(0, 0.3))
                held_s = max(0.0, length_s - rng.uniform(0.1, 0.25))
                shape = trial[-1][1] if letter == before else self._pick(letter)
                trial += [(now_s, shape, place), (now_s + held_s, shape, place)]
                end_s = now_s + max(length_s, 0.1)
            if trial[-1][0] * RATE_HZ > STEPS - 4 and keys:
                break
            keys, now_s, before = trial, end_s, letter
            if letter != " ":
                classes.append(self.letters.index(letter) + 1)
        if rng.random() < 0.4:
            keys.append((now_s, *keys[-1][1:]))
            self._idle(keys, now_s + 0.2, place, rng.uniform(0.1, 0.4))
        else:
            keys.append((now_s + rng.uniform(0, 0.6), *keys[-1][1:]))
        return self._render(keys), classes

    def _text(self) -> str:
        rng = self._rng
        if rng.random() < 0.12:
            return " " * int(rng.integers(1, 4))
        if self._words and rng.random() < 0.4:
            return self._words[rng.integers(len(self._words))]
        count = int(rng.integers(1, 3) if rng.random() < 0.4 else rng.integers(3, 10))
        return "".join(rng.choice(self.letters, count, p=self._odds / self._odds.sum()))

    def _pick(self, label: str) -> np.ndarray:
        hands = self._shapes.get(label, self._shapes[self.letters[0]] if label == _IDLE else None)
        assert hands is not None
        return np.asarray(hands[self._rng.integers(len(hands))])

    def _idle(
        self,
        keys: list[Key],
        now_s: float,
        place: np.ndarray,
        length_s: float,
    ) -> float:
        """A loose hand that wanders, or the last letter's shape carried somewhere else."""
        rng = self._rng
        shape = keys[-1][1] if keys and rng.random() < 0.5 else self._pick(_IDLE)
        reach = rng.uniform(0, 1.5)
        for time_s in np.arange(0, length_s, rng.uniform(0.4, 0.9)):
            keys.append(
                (now_s + time_s, shape, place + reach * rng.normal(0, (1, 1, 0.2, 0.2, 0.2)))
            )
        return now_s + length_s + 0.15

    def _draw(
        self,
        keys: list[Key],
        now_s: float,
        place: np.ndarray,
        letter: str,
        letter_s: float,
    ) -> float:
        """J hooks down and turns the hand round. Z runs across, back and down, and across."""
        rng = self._rng
        shape = self._pick(str(rng.choice([s for s in _SHAPES_OF[letter] if s in self._shapes])))
        if letter == "J" and rng.random() < 0.5:
            # With the forearm toward the camera, the little finger sweeps down and round.
            width, depth = rng.uniform(0, 2), rng.uniform(0, 1.5)
            lean, sweep, turn = rng.uniform((0.2, 1.8, 0.0), (1.3, 3.8, 1.0))
            path = [
                (
                    width * share**2,
                    depth * min(1, 1.5 * share),
                    lean * bend,
                    turn * share,
                    -sweep * share - 0.3,
                )
                for share, bend in ((0, 0.6), (0.3, 1.1), (0.65, 1.1), (1, 0.6))
            ]
        elif letter == "J":
            width, depth = rng.uniform(0, 3), rng.uniform(0.2, 2.2)
            pitch, yaw, roll = rng.uniform((0.3, 1.2, 0.0), (2.4, 3.1, 1.3))
            rise = rng.uniform(-0.2, 1)
            path = [
                (0, 0, 0, 0, 0),
                (0.1 * width, 0.7 * depth, 0.8 * pitch, 0.1 * yaw, -0.8 * roll),
                (0.5 * width, depth, pitch, 0.55 * yaw, -0.5 * roll),
                (width, rise * depth, rng.uniform(0, 1) * pitch, yaw, rng.uniform(-0.3, 2.2)),
            ]
        else:
            width, depth = rng.uniform(0.7, 4) * rng.choice([-1, -1, -1, 1]), rng.uniform(0.6, 4)
            tilt, nod, wag = (
                rng.uniform(0, 0.9),
                rng.uniform(0, 0.7),
                rng.uniform(0, 0.6) * np.sign(width),
            )
            path = [
                (width * across, depth * down, tilt + nod * down, 0, wag * (across - 0.5))
                for across, down in ((0, 0), (1, 0), (0, 1), (1, 1))
            ]
        points = place + np.array(path) + rng.normal(0, (0.15, 0.15, 0.1, 0.1, 0.1), (4, 5))
        stroke_s = np.clip(letter_s * rng.uniform(0.5, 1.2), 0.11, 0.45)
        pauses_s = rng.uniform(0, 0.8, 2) * letter_s
        times_s = now_s + np.cumsum(
            [0, pauses_s[0], *(stroke_s * rng.uniform(0.7, 1.3, 3)), pauses_s[1]]
        )
        keys += [(t, shape, points[i]) for t, i in zip(times_s, (0, 0, 1, 2, 3, 3), strict=True)]
        return float(times_s[-1]) + 0.2

    def _replay(
        self, keys: list[Key], now_s: float, place: np.ndarray, letter: str, letter_s: float
    ) -> float:
        """A real take, trimmed, at another pace, with a larger or smaller path."""
        rng = self._rng
        take = self._drawn[letter][int(rng.integers(len(self._drawn[letter])))]
        first, last = (rng.uniform(0, (0.25, 0.35)) * len(take)).astype(int)
        take = take[first : len(take) - last]
        middles = take[:, PALM].mean(axis=1, keepdims=True)
        path = np.pad(
            (middles - middles[0])[:, 0, :2] * np.exp(rng.normal(-0.1, 0.35, 2)), ((0, 0), (0, 3))
        )
        path[:, 4] = rng.normal(0, 0.2) + np.linspace(0, rng.normal(0, 0.35), len(take))
        times_s = now_s + np.linspace(
            0, np.clip(letter_s * rng.uniform(2, 4), 0.35, 1.8), len(take)
        )
        keys += zip(times_s, take - middles, place + path, strict=True)
        return float(times_s[-1]) + 0.2

    def _render(self, keys: Sequence[Key]) -> np.ndarray:
        times_s = np.maximum.accumulate([key[0] for key in keys])
        values = np.array([np.concatenate([shape.ravel(), place]) for _, shape, place in keys])
        at_s = np.arange(STEPS) / RATE_HZ
        position = np.interp(at_s, times_s, np.arange(len(keys)))
        before, share = position.astype(int), (position % 1)[:, None]
        track = values[before] * (1 - share) + values[(before + 1).clip(max=len(keys) - 1)] * share
        # Smoothing lets neighbouring letters bleed into each other, as they do at speed.
        track = gaussian_filter1d(track, self._rng.uniform(0.3, 1.1), axis=0, mode="nearest")
        hands, (pitch, yaw, roll) = (
            torch.from_numpy(track[:, :63]).float().view(-1, 21, 3),
            torch.from_numpy(track[:, 65:].T).float(),
        )
        hands[..., 2] *= self._rng.uniform(1, 2.5)  # the landmark network flattens depth
        wrist, zero = hands[:, :1], 0 * roll
        turned = rotate(rotate(hands - wrist, zero, yaw, zero), pitch, zero, roll) + wrist
        points = turned.numpy() + np.pad(track[:, None, 63:65], ((0, 0), (0, 0), (0, 1)))
        points[at_s > times_s[-1]] = np.nan
        return np.asarray(points, np.float16)


def film(streams: Tensor) -> Tensor:
    """(n, t, 21, 3) streams as a camera and tracker see them: (n, t, 21, 2), 0 for no hand."""
    count, length = streams.shape[:2]

    def normal(*shape: int) -> Tensor:
        return torch.randn(count, *shape, device=streams.device)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(count, *shape, device=streams.device)

    pitch, yaw, roll = 0.3 * normal(), 0.5 * normal(), 0.2 * normal()
    points = rotate(streams.flatten(1, 2), pitch, yaw, roll).view_as(streams)[..., :2]
    stretch = (0.1 * normal(1, 1, 2)).exp()
    stretch[..., 0] *= torch.where(uniform(1, 1) < 0.5, -1, 1)
    points = points * stretch + 0.05 * uniform(1, 1, 1) * normal(length, 21, 2)
    return (points + 0.04 * uniform(1, 1, 1) * normal(length, 1, 2)).nan_to_num(0)
