"""A typical performance of each gloss, for the vocabulary browser to play."""

import warnings
from collections.abc import Sequence

import numpy as np

from gesture_app.core.frame import nearest_frames
from gesture_app.methods.steps import centres
from gesture_app.training.sign_corpus import Take

STEPS = 20
_BLENDED, _MOST_COMPARED = 3, 40
_IDLE_DEPTH = 2.8  # face widths; a hand that stays below this takes no part


def typical_steps(takes: Sequence[Take], glosses: Sequence[str]) -> np.ndarray:
    """(glosses, STEPS, 2, 21, 2): each a blend of the few takes that agree best, not any one."""
    return np.array(
        [_blend([t for t in takes if t.sample.label == g]) for g in glosses], np.float16
    )


def _blend(takes: Sequence[Take]) -> np.ndarray:
    placed = [take for take in takes if take.anchored] or takes
    one_each = list({take.sample.signer or id(take): take for take in placed}.values())
    tracks = np.array([_right_handed(take) for take in one_each[:_MOST_COMPARED]])
    flat = np.nan_to_num(tracks, nan=1.5).reshape(len(tracks), -1)
    gaps = np.linalg.norm(flat[:, None] - flat, axis=2)
    middle = np.sort(gaps, axis=1)[:, :_BLENDED].sum(axis=1).argmin()
    nearest = tracks[[middle, *np.argsort(gaps[middle])[:_BLENDED]]]
    with warnings.catch_warnings(action="ignore"):  # a hand that none of them uses
        return np.where(np.isnan(tracks[middle]), np.nan, np.nanmean(nearest, axis=0))


def _right_handed(take: Take) -> np.ndarray:
    """The sign's steps without gaps, the higher hand first and on the signer's right."""
    steps = take.steps[take.first : take.last + 1].astype(np.float32)
    wanted, hands = np.linspace(0, len(steps) - 1, STEPS), []
    for hand in steps.swapaxes(0, 1):
        seen = np.flatnonzero(np.isfinite(hand[:, 0, 0]))
        if len(seen) > len(steps) / 3 and centres(hand[seen])[:, 1].min() < _IDLE_DEPTH:
            hands.append(hand[seen[nearest_frames(seen, wanted)]])
    hands.sort(key=lambda hand: centres(hand)[:, 1].mean())
    track = np.full((STEPS, 2, 21, 2), np.nan, np.float32)
    for slot, hand in enumerate(hands):
        track[:, slot] = hand
    wrists = np.nan_to_num(track[:, :, 0, 0].mean(axis=0))
    return track * np.array([-1, 1], np.float32) if wrists[0] > wrists[1] else track
