"""Spelling that never stands still: J, Z, and words too fast for each letter to be held."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gesture_app.core.finding import Finding
from gesture_app.core.settings import Settings
from gesture_app.methods.ctc import RATE_HZ, Spike, beam_search, spikes
from gesture_app.methods.steps import even_times, resample
from gesture_app.models.letter_sequence import SequenceModel
from gesture_app.tasks.speller import Judge, Pose, Speller
from gesture_app.tasks.words import is_word, prefix_bonus, word_bonus

# What a moving letter looks like where it pauses, and the fingertip that draws it.
_STARTS_AS = {"J": "IY", "Z": "DXGLPRU"}
_PEN = {"J": 20, "Z": 8}
_STROKE_PALMS = 0.6
_SHAPE_WITHIN_S, _SHAPE_SHARE = 1.0, 0.1
_DRAWING_S, _PAUSE_BEFORE_S = 3.0, 2.0
_AT_REST_S = 0.18  # under the hold, so that a moving letter is read before its last pose is
_MOVING_CONFIDENCE = 0.5
_LONGEST_WORD_S = 12.0
_FEWEST_FLUENT, _SLOWEST_FLUENT_S, _MOST_HELD_SHARE = 3, 0.5, 0.7
_BEYOND_DOUBT = 0.9
_FEWEST_SURE_SHARE = 0.55
_WORD_CONFIDENCE, _NAME_CONFIDENCE = 0.6, 0.9


class FluentSpeller(Speller):
    """Held letters are written as by `Speller`. The sequence network then adds what they miss."""

    def __init__(self, settings: Settings, judge: Judge, model: SequenceModel) -> None:
        super().__init__(settings, judge)
        self._model = model
        self._poses: deque[Pose] = deque()
        self._rested_s = self._drawn_s = -math.inf

    def update(self, time_s: float, pose: Pose | None, may_write: bool = True) -> list[Finding]:
        committed = []
        still_s = self._still[-1].time_s - self._still[0].time_s if self._still else 0.0
        if max(still_s, time_s - self._seen_s) >= min(_AT_REST_S, self._settings.hold_s):
            committed += self._moving_letters()
        if self._poses and not self._word and time_s - self._spelling_s >= self._settings.pause_s:
            committed += self._end_word()
        committed += super().update(time_s, pose, may_write)
        if pose and may_write and (self._poses or self._spelling_s == time_s):
            self._poses.append(pose)
            while time_s - self._poses[0].time_s > _LONGEST_WORD_S:
                self._poses.popleft()
        return committed

    def finish(self) -> list[Finding]:
        return self._moving_letters() + self._end_word()

    def _end_word(self) -> list[Finding]:
        letters = self._fluent_letters()
        if letters:
            letters[0] = replace(letters[0], replaces=len(self._word))
            self._word = letters
        self._poses.clear()
        return letters + (super()._end_word() if self._word else [])

    def _moving_letters(self) -> list[Finding]:
        """Read the movement since the hand last rested, if a fingertip drew something."""
        if not self._poses or self._poses[-1].time_s <= self._rested_s:
            return []
        last, rested_s = self._poses[-1], self._rested_s
        self._rested_s = last.time_s
        since_rest = itertools.takewhile(lambda p: p.time_s >= rested_s, reversed(self._poses))
        if max(_stroke_palms(list(since_rest)).values()) < _STROKE_PALMS / 2:
            return []
        since_s = max(self._drawn_s, last.time_s - _DRAWING_S)
        poses = [pose for pose in self._poses if pose.time_s > since_s]
        strokes = _stroke_palms(poses)
        read = [self._finding(spike, poses) for spike in spikes(self._chances(poses))]
        written = []
        for letter in read:
            if (
                strokes.get(letter.label, 0) >= _STROKE_PALMS
                and letter.confidence >= _MOVING_CONFIDENCE
                and _shows_its_shape(letter, poses)
            ):
                written.append(self._write_moving(replace(letter, end_s=last.time_s)))
                self._drawn_s = last.time_s
        if written and read[-1].label in _PEN:  # the pose it ends in is no letter of its own
            self._written, self._bounced = last, False
            self._trail.clear()
        return written

    def _write_moving(self, letter: Finding) -> Finding:
        replaces, first_pose, earliest_s = 0, "", (letter.start_s or 0) - _PAUSE_BEFORE_S
        while (
            self._word
            and self._word[-1].label in _STARTS_AS[letter.label]
            and (self._word[-1].end_s or 0) > earliest_s
            and (not replaces or self._word[-1].label == first_pose)
        ):
            first_pose = self._word.pop().label
            replaces += 1
        self._word.append(replace(letter, replaces=replaces))
        self._doubted, self._spelling_s = None, max(self._spelling_s, letter.end_s or 0)
        return self._word[-1]

    def _fluent_letters(self) -> list[Finding]:
        """The word read as a sequence, if it was spelled too fast for most letters to be held."""
        poses = list(self._poses)
        if len(poses) < 2 * _FEWEST_FLUENT or (
            self._word and (self._word[0].end_s or 0) < poses[0].time_s
        ):
            return []
        chances = self._chances(poses)
        seen = spikes(chances)
        if (
            len(seen) < _FEWEST_FLUENT
            or len(self._word) > _MOST_HELD_SHARE * len(seen)
            or np.median(np.diff([spike.step for spike in seen])) > _SLOWEST_FLUENT_S * RATE_HZ
        ):
            return []
        if min(spike.confidence for spike in seen) >= _BEYOND_DOUBT:  # the word list has no say
            text = "".join(self._model.letters[spike.letter - 1] for spike in seen)
            share = math.prod(spike.confidence for spike in seen)
        else:
            text, share = beam_search(chances, self._model.letters, prefix_bonus, word_bonus)[0]
        clarity = float(np.mean([spike.confidence for spike in seen]))
        listed = len(text) > _FEWEST_FLUENT and is_word(text)
        if len(text) < _FEWEST_FLUENT or clarity < (
            _WORD_CONFIDENCE if listed else _NAME_CONFIDENCE
        ):
            return []
        first, last = (self._finding(spike, poses).start_s or 0 for spike in (seen[0], seen[-1]))
        # A fidgeting hand passes through letters too, but through few that are clear on their own.
        if np.mean([p.guess.sure for p in poses if first <= p.time_s <= last]) < _FEWEST_SURE_SHARE:
            return []
        times_s = np.linspace(first, last, len(text)).tolist()
        confidence = share ** (1 / len(text))
        return [
            Finding("letter", letter, confidence, True, poses[-1].guess.box, time_s, time_s)
            for letter, time_s in zip(text, times_s, strict=True)
        ]

    def _chances(self, poses: Sequence[Pose]) -> np.ndarray:
        times_s = np.array([pose.time_s for pose in poses])
        points = np.array([pose.points_px for pose in poses])[:, None] / poses[-1].size_px
        at_s = even_times(times_s[0], times_s[-1], RATE_HZ)
        return self._model.chances(resample(times_s, points, at_s)[:, 0])

    def _finding(self, spike: Spike, poses: Sequence[Pose]) -> Finding:
        label, time_s = (
            self._model.letters[spike.letter - 1],
            poses[0].time_s + spike.step / RATE_HZ,
        )
        return Finding("letter", label, spike.confidence, True, poses[-1].guess.box, time_s, time_s)


def _shows_its_shape(letter: Finding, poses: Sequence[Pose]) -> bool:
    """Any waving hand may trace a zigzag, but only one with the right finger out draws Z."""
    near = [p.guess for p in poses if abs(p.time_s - (letter.start_s or 0)) <= _SHAPE_WITHIN_S]
    showing = sum(guess.sure and guess.label in _STARTS_AS[letter.label] for guess in near)
    return showing >= _SHAPE_SHARE * len(near)


def _stroke_palms(poses: Sequence[Pose]) -> dict[str, float]:
    """For each moving letter, how far across its fingertip has ranged."""
    tips = np.array([pose.points_px[list(_PEN.values())] for pose in poses])
    reach = np.linalg.norm(np.ptp(tips, axis=0), axis=1) / poses[0].size_px
    return dict(zip(_PEN, reach.tolist(), strict=True))
