"""When a held handshape becomes a letter, and letters a word. Distances are in palm lengths."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gesture_app.core.finding import NONE, SIGN, WORD, Finding
from gesture_app.core.settings import Settings

_FINGERTIPS = [4, 8, 12, 16, 20]
# A hand is still while it stays within these for the hold; a natural tremor is under half of them.
_STILL_TRAVEL = 0.2
_STILL_FINGERS = 0.25
_CLEAR, _CLEAR_SLACK = 0.8, 2.5
_OPENING_CONFIDENCE = 0.8  # chosen on idle hands, whose false letters mostly fall under it
_AGREEING_SHARE = 0.7
# The smallest real change between letters, the thumb from N to T, moves a tip by about twice this.
_NEW_SHAPE_FINGERS = 0.12
# A bounce or slide covers this distance within this time. Slower movement is drift.
_BOUNCE_TRAVEL, _BOUNCE_S = 0.35, 0.35
_REFORM_FINGERS, _REFORM_S = 0.35, 0.06
_DROPOUT_S = 0.3  # the tracker may lose a held hand this long without doubling its letter
_LINGER_PAUSES = 3  # a hand that stays up ends its word after this many pause lengths


@dataclass(frozen=True, slots=True, eq=False)
class Pose:
    """The signing hand in one frame: `shape` is `Hand.shape`, `chances` has one for each label."""

    time_s: float
    centre_px: np.ndarray
    size_px: float
    shape: np.ndarray
    chances: np.ndarray
    guess: Finding

    @property
    def points_px(self) -> np.ndarray:
        return np.asarray(self.shape * self.size_px + self.centre_px)

    def travel_from(self, other: "Pose") -> float:
        """How far the palm has moved. Growth counts too: it is movement toward the camera."""
        across = math.dist(self.centre_px, other.centre_px) / self.size_px
        return math.hypot(across, 1.5 * math.log(self.size_px / other.size_px))

    def fingers_from(self, other: "Pose") -> float:
        """How far the fingertip that moved most has moved, relative to the palm."""
        gaps = self.shape[_FINGERTIPS] - other.shape[_FINGERTIPS]
        return float(np.hypot(gaps[:, 0], gaps[:, 1]).max())

    def curl_from(self, other: "Pose") -> float:
        """The same, counting only movement toward or away from the palm."""
        now, then = (np.linalg.norm(pose.shape[_FINGERTIPS], axis=1) for pose in (self, other))
        return float(np.abs(now - then).max())


Judge = Callable[[np.ndarray, Finding, bool], Finding]
"""Makes a finding of a hold's mean chances, its last guess, and whether a word is under way."""


class Speller:
    def __init__(self, settings: Settings, judge: Judge) -> None:
        self._settings = settings
        self._judge = judge
        self._still: deque[Pose] = deque()  # the poses since the hand settled
        self._trail: deque[Pose] = deque()  # the poses that a bounce is measured over
        self._word: list[Finding] = []
        self._written: Pose | None = None  # the last letter, until the hand lets go of it
        self._doubted: Pose | None = None
        self._bounced = False
        self._unlike_since_s: float | None = None
        self._seen_s = self._spelling_s = -math.inf
        self.held = 0.0
        self.unsure = False

    def update(self, time_s: float, pose: Pose | None, may_write: bool = True) -> list[Finding]:
        """Advance to `time_s`, with None when no hand is seen. Returns what became final."""
        committed = self._end_word() if self._has_paused(time_s) else []
        self.held, self.unsure = 0.0, False
        if pose is None:
            if time_s - self._seen_s > _DROPOUT_S:
                self._written = None
                self._still.clear()
            return committed
        self._seen_s = time_s
        if pose.guess.label != NONE:
            self._spelling_s = time_s
        self._watch_for_release(pose)
        self._extend_hold(pose)
        if may_write and (letter := self._held_letter(pose)):
            committed += self._write(replace(pose, guess=letter))
        return committed

    def _write(self, held: Pose) -> list[Finding]:
        """Idle hands fall into letter-like shapes, so a doubtful letter opens no word. It is kept,
        and written as soon as a second letter shows that this is spelling."""
        if len(held.guess.label) > 1:
            return self._write_phrase(held)
        letters, earlier = [held.guess], self._doubted
        if (
            earlier
            and held.time_s - earlier.time_s < self._settings.pause_s
            and held.guess.label != earlier.guess.label
            and held.fingers_from(earlier) >= _STILL_FINGERS
        ):
            letters.insert(0, earlier.guess)
        elif not self._word and held.guess.confidence < _OPENING_CONFIDENCE:
            self._doubted, self.unsure = held, True
            return []
        self._word += letters
        self._written, self._doubted, self._bounced = held, None, False
        self._trail.clear()
        return letters

    def _write_phrase(self, held: Pose) -> list[Finding]:
        """A shape that stands for a word or more is written whole, like a sign."""
        if held.guess.confidence < _OPENING_CONFIDENCE:
            self.unsure = True
            return []
        ended = self._end_word() if self._word else []
        self._written, self._doubted, self._bounced = held, None, False
        return [*ended, replace(held.guess, kind=SIGN)]

    def _has_paused(self, time_s: float) -> bool:
        pause_s = self._settings.pause_s
        return bool(self._word) and (
            time_s - self._spelling_s >= pause_s
            or time_s - (self._word[-1].end_s or 0.0)
            >= _LINGER_PAUSES * pause_s + self._settings.hold_s
        )

    def finish(self) -> list[Finding]:
        return self._end_word() if self._word else []

    def _end_word(self) -> list[Finding]:
        letters, self._word = self._word, []
        self._bounced = False  # lowering the hand after a word is no bounce
        return [_word_of(letters)]

    def _watch_for_release(self, pose: Pose) -> None:
        if self._written is None:
            return
        if not self._is_unlike(pose, self._written):
            self._unlike_since_s = None
        elif self._unlike_since_s is None:
            self._unlike_since_s = pose.time_s
        elif pose.time_s - self._unlike_since_s >= _REFORM_S:
            self._written, self._unlike_since_s = None, None
            self._restart_hold_of(pose)
        while self._trail and pose.time_s - self._trail[0].time_s > _BOUNCE_S:
            self._trail.popleft()
        moved = any(pose.travel_from(past) >= _BOUNCE_TRAVEL for past in self._trail)
        if moved and self._word and not self._bounced:
            self._bounced = True
            self._restart_hold_of(pose)
        self._trail.append(pose)

    def _restart_hold_of(self, pose: Pose) -> None:
        """A doubled letter needs a hold of its own, or one glitch of the tracker would write it."""
        if self._word and pose.guess.label == self._word[-1].label:
            self._still.clear()

    def _is_unlike(self, pose: Pose, written: Pose) -> bool:
        """Whether the shape has been let go. A hand that only turns moves its fingertips too, but
        curls none and still shows the same letter."""
        same_letter = pose.guess.sure and pose.guess.label == written.guess.label
        moved = pose.curl_from(written) if same_letter else pose.fingers_from(written)
        return moved >= _REFORM_FINGERS

    def _extend_hold(self, pose: Pose) -> None:
        still = self._still
        while len(still) > 1 and pose.time_s - still[1].time_s >= self._settings.hold_s:
            still.popleft()
        for index in reversed(range(len(still))):
            past = still[index]
            if not _is_still(past, pose):
                for _ in range(index + 1):
                    still.popleft()
                break
        still.append(pose)

    def _held_letter(self, pose: Pose) -> Finding | None:
        still = self._still
        if pose.guess.label == NONE or not self._is_new(pose.guess.label, pose):
            return None
        self.held = min(1.0, (pose.time_s - still[0].time_s + 1e-6) / self._settings.hold_s)
        if self.held < 1:
            return None
        chances = np.mean([past.chances for past in still], axis=0)
        letter = self._judge(chances, pose.guess, bool(self._word))
        agreeing = sum(past.guess.label == letter.label for past in still)
        if (
            letter.sure
            and letter.label == pose.guess.label
            and agreeing >= _AGREEING_SHARE * len(still)
        ):
            return replace(letter, start_s=still[0].time_s, end_s=pose.time_s)
        self.unsure = True
        return None

    def _is_new(self, label: str, pose: Pose) -> bool:
        if self._written is None:
            return True
        if label != self._written.guess.label:
            # The model may waver between two letters on a hand that has not changed.
            return pose.fingers_from(self._written) >= _NEW_SHAPE_FINGERS
        # Words double a letter but do not triple it, so a wandering fist writes no more.
        doubled = label.isalpha() and [letter.label for letter in self._word[-2:]] == [label] * 2
        return self._bounced and not doubled


def _is_still(past: Pose, pose: Pose) -> bool:
    # Hidden fingers' landmarks wobble on a hand at rest. While the letter stays clear, only the
    # palm's place is held to the strict limit.
    clear = all(
        g.label == pose.guess.label and g.confidence >= _CLEAR for g in (past.guess, pose.guess)
    )
    slack = _CLEAR_SLACK if clear else 1.0
    return (
        math.dist(pose.centre_px, past.centre_px) <= _STILL_TRAVEL * pose.size_px
        and pose.travel_from(past) <= slack * _STILL_TRAVEL
        and pose.fingers_from(past) <= slack * _STILL_FINGERS
    )


def _word_of(letters: Sequence[Finding]) -> Finding:
    return Finding(
        WORD,
        "".join(letter.label for letter in letters),
        math.prod(letter.confidence for letter in letters),
        sure=True,
        start_s=letters[0].start_s,
        end_s=letters[-1].end_s,
    )
