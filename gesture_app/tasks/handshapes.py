"""The `letters` and `digits` tasks: still handshapes, in photos and live."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE, Box, Finding, without_replaced, words_of
from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.core.settings import Settings
from gesture_app.methods.steps import link
from gesture_app.models.handshapes import HandshapeModel, Judged
from gesture_app.perception.hand import Hand
from gesture_app.perception.regions import region_around
from gesture_app.perception.search import HandFinder
from gesture_app.perception.skin import segment_hand
from gesture_app.perception.tracker import HandTracker
from gesture_app.tasks.fluent import FluentSpeller
from gesture_app.tasks.framing import NO_HAND, OUT_OF_VIEW, framing_hint, is_readable
from gesture_app.tasks.protocol import Answer, OnFrame, Reading, read_frames
from gesture_app.tasks.speller import Pose, Speller
from gesture_app.tasks.subjects import hand_subject
from gesture_app.tasks.teaching import Study, check_picture, commonest

NOT_FOUND = "No hand found"
UNSURE = "Not sure of that shape. Turn your hand a little, or add light."
_RECLASSIFY_S = 0.1  # how long an answer stands for a hand that is unchanged, or in flight
_UNCHANGED_FINGERS = 0.06  # palm lengths
_IN_FLIGHT_SPEED = 2.0  # palm lengths a second; far too fast for a held letter
_MIN_WRITING_SCORE = 0.7  # the tracker follows fainter hands than are worth reading
_PLAIN_CONFIDENCE = 0.9  # a second look all but never overturns this
_TABLE_PX = 720  # tables are in frame heights, and a hand under a pixel has no size
_JUDGED_PX = 64  # a hand that is sharp at this size is sharp enough
_STICKINESS, _DOMINANCE = 0.3, 0.6
_TALKING_SPEED, _TALKING_S = 1.0, 0.2
_RAISED_PALMS, _TOUCHING_PALMS, _MIRRORING_PALMS = 1.5, 1.5, 0.25


class _Verdicts:
    """Chances to findings. The speller holds this and not the task, so that no cycle keeps the
    task's networks in memory after a swap."""

    def __init__(self, kind: str, model: HandshapeModel, settings: Settings) -> None:
        self._kind, self._model, self._settings = kind, model, settings

    def of_hold(self, chances: np.ndarray, last: Finding, mid_word: bool) -> Finding:
        """Inside a word this is known to be spelling, and only the choice of letter is in doubt."""
        idle = chances[self._model.none]
        if mid_word and idle < 0.5:
            chances = chances / (1 - idle)
            chances[self._model.none] = 0
        return self.of(chances, last.box, last.embedding)

    def of(
        self, chances: np.ndarray, box: Box | None, embedding: np.ndarray | None = None
    ) -> Finding:
        best, *others = self._model.answers.rank(chances)
        threshold = self._settings.min_confidence or self._model.threshold
        sure = best.label != NONE and best.confidence >= threshold
        return Finding(
            self._kind, *best, sure, box, alternatives=tuple(others), embedding=embedding
        )


class HandshapeTask:
    def __init__(
        self, kind: str, model: HandshapeModel, finder: HandFinder, settings: Settings
    ) -> None:
        self._verdicts = _Verdicts(kind, model, settings)
        self._model = model
        self._finder = finder
        self._settings = settings
        self._begin()

    def _begin(self) -> None:
        self._tracker = HandTracker(self._finder)
        self._speller = (
            FluentSpeller(self._settings, self._verdicts.of_hold, sequence)
            if (sequence := self._model.sequence)
            else Speller(self._settings, self._verdicts.of_hold)
        )
        self._previous: dict[int, Hand] = {}
        self._previous_s = self._two_handed_s = -math.inf
        self._signing = 0
        self._classified: Pose | None = None
        self._skin_mask: np.ndarray | None = None

    def finish(self) -> list[Finding]:
        pending = self._speller.finish()
        self._begin()
        return pending

    def read_photo(self, frame: Frame) -> Reading:
        """Most photos are close-ups of one hand, and are spared the full search. A shape that is
        plain from its landmarks is spared the second look and the skin mask too."""
        hand = self._finder.glance(frame.image_bgr) if self._model.is_robust else None
        if hand:
            judged = self._model.judge(hand.points_px)
            is_plain = judged.chances.max() >= _PLAIN_CONFIDENCE
            guess = self._guess(frame, hand, [judged] if is_plain else self._examine(frame, hand))
            if guess.label != NONE:
                return _photo_reading([(guess, hand)])
        return self._search(frame)

    def _search(self, frame: Frame) -> Reading:
        hands = self._finder.find(frame.image_bgr)
        return _photo_reading([(self._guess(frame, h, self._examine(frame, h)), h) for h in hands])

    def _examine(self, frame: Frame, hand: Hand) -> list[Judged]:
        image = frame.image_bgr
        return [
            self._model.judge(look.points_px, hand_subject(image, look, segment_hand(image, look)))
            for look in self._finder.both_looks(image, hand)
        ]

    def _guess(self, frame: Frame, hand: Hand, judged: Sequence[Judged]) -> Finding:
        chances, embeddings = map(np.array, zip(*judged, strict=True))
        shape = frame.image_bgr.shape
        guess = self._verdicts.of(chances.mean(axis=0), hand.box(shape, frame.scale), embeddings)
        return guess if is_readable(hand, shape) else replace(guess, sure=False)

    def study(self, frames: Sequence[Frame]) -> Study:
        seen = [(frame, reading) for frame in frames if (reading := self._search(frame)).hands]
        if 2 * len(seen) < len(frames):
            check_picture(frames[0].image_bgr)
            raise UserError(NO_HAND)
        guesses = []
        for frame, reading in seen:
            hands, image = reading.hands, frame.image_bgr
            raised = min(range(len(hands)), key=lambda n: hands[n].centre_px[1])
            if not is_readable(hands[raised], image.shape):
                raise UserError(OUT_OF_VIEW)
            guesses.append(reading.guesses[raised])
            if frame is seen[len(seen) // 2][0]:
                around = region_around(hands[raised].points_px)
                check_picture(around.smooth_crop(image, 2 * _JUDGED_PX), _JUDGED_PX)
        rows = np.concatenate([guess.embedding for guess in guesses])
        return Study(rows, commonest(guess.label * guess.sure for guess in guesses))

    def read_video(self, frames: Iterable[Frame], on_frame: OnFrame) -> Answer:
        findings, saw_a_hand = [], False
        for reading in read_frames(self, frames, on_frame):
            findings += reading.committed
            saw_a_hand |= bool(reading.hands)
        note = "" if findings else "Nothing was spelled" if saw_a_hand else NOT_FOUND
        return Answer(words_of(findings), without_replaced(findings), note)

    def read_landmarks(self, landmarks: np.ndarray | Motion) -> list[Finding]:
        if not isinstance(landmarks, Motion):
            return [self._verdicts.of(self._model.judge(landmarks).chances, None)]
        findings = []
        flat = np.pad(link(landmarks.hands), ((0, 0), (0, 0), (0, 0), (0, 1)))
        for time_s, slots in zip(landmarks.times_s.tolist(), _TABLE_PX * flat, strict=True):
            hands = [Hand(p, identity=n) for n, p in enumerate(slots, 1) if np.isfinite(p).all()]
            findings += self.follow(hands, time_s).committed
        return without_replaced(findings + self.finish())

    def update(self, frame: Frame) -> Reading:
        return self.follow(self._tracker.update(frame), frame.time_s, frame)

    def follow(self, hands: Sequence[Hand], time_s: float, frame: Frame | None = None) -> Reading:
        """Spell from tracked hands. Without their frame, only the geometry branch judges."""
        reading = self._spell(hands, time_s, frame)
        self._previous, self._previous_s = {hand.identity: hand for hand in hands}, time_s
        return reading

    def _spell(self, hands: Sequence[Hand], time_s: float, frame: Frame | None) -> Reading:
        if not hands:
            return Reading(committed=self._speller.update(time_s, None), hint=NO_HAND)
        hand = self._signing_hand(hands)
        pose = self._pose_of(hand, time_s, frame)
        may_write = (
            not self._is_talking(hand, hands, time_s)
            and hand.score >= _MIN_WRITING_SCORE
            and (frame is None or is_readable(hand, frame.image_bgr.shape))
        )
        committed = self._speller.update(time_s, pose, may_write)
        hint = framing_hint(hand, frame.image_bgr.shape) if frame else ""
        return Reading(
            list(hands),
            [pose.guess],
            committed,
            self._skin_mask,
            self._speller.held,
            hint or (UNSURE if self._speller.unsure else ""),
        )

    def _signing_hand(self, hands: Sequence[Hand]) -> Hand:
        """The raised hand; of two at one height, the one that shows a letter."""
        hand = hands[0]
        if len(hands) > 1:
            size_px = max(hand.size_px for hand in hands)
            merits = [
                _STICKINESS * (h.identity == self._signing) - h.centre_px[1] / size_px / 3
                for h in hands
            ]
            if dominant := self._settings.dominant_hand:
                for index, hand in enumerate(hands):
                    merits[index] += _DOMINANCE * ((hand.rightness > 0.5) == (dominant == "right"))
            if abs(merits[0] - merits[1]) < 1:  # otherwise their shapes cannot change the choice
                for index, hand in enumerate(hands):
                    merits[index] -= self._model.judge(hand.points_px).chances[self._model.none]
            hand = hands[int(np.argmax(merits))]
        if hand.identity != self._signing:
            self._signing, self._classified = hand.identity, None
        return hand

    def _speed(self, hand: Hand, time_s: float) -> float:
        before = self._previous.get(hand.identity)
        if before is None or before is hand or time_s <= self._previous_s:
            return 0.0
        travel = math.dist(hand.centre_px, before.centre_px) / hand.size_px
        return travel / (time_s - self._previous_s)

    def _is_talking(self, signing: Hand, hands: Sequence[Hand], time_s: float) -> bool:
        """Spelling takes one hand. When the other moves beside it, touches it or mirrors it, the
        two are gesturing or at rest."""
        for other in hands:
            across, below = (other.centre_px - signing.centre_px) / signing.size_px
            if other is signing or below > _RAISED_PALMS:
                continue
            mirror_gap = np.linalg.norm(other.shape * (-1, 1) - signing.shape, axis=1).mean()
            if (
                self._speed(other, time_s) > _TALKING_SPEED
                or math.hypot(across, below) < _TOUCHING_PALMS
                or mirror_gap < _MIRRORING_PALMS
            ):
                self._two_handed_s = time_s
        return time_s - self._two_handed_s < _TALKING_S

    def _pose_of(self, hand: Hand, time_s: float, frame: Frame | None) -> Pose:
        box = hand.box(frame.image_bgr.shape, frame.scale) if frame else None
        place = time_s, hand.centre_px, hand.size_px, hand.shape
        if last := self._classified:
            pose = Pose(*place, last.chances, replace(last.guess, box=box))
            recent = time_s - last.time_s < _RECLASSIFY_S
            in_flight = self._speed(hand, time_s) > _IN_FLIGHT_SPEED
            moved = pose.fingers_from(last)
            if moved == 0 or (recent and (in_flight or moved < _UNCHANGED_FINGERS)):
                return pose
        skin = segment_hand(frame.image_bgr, hand) if frame else None
        self._skin_mask = skin.mask if skin else None
        subject = hand_subject(frame.image_bgr, hand, skin) if frame and skin else None
        chances, embedding = self._model.judge(hand.points_px, subject)
        self._classified = Pose(*place, chances, self._verdicts.of(chances, box, embedding[None]))
        return self._classified


def _photo_reading(read: list[tuple[Finding, Hand]]) -> Reading:
    if not read:
        return Reading(hint=NOT_FOUND)
    read.sort(key=lambda item: (item[0].label == NONE, -item[0].confidence))
    text = " ".join(guess.label for guess, _ in read if guess.sure)
    return Reading([hand for _, hand in read], [guess for guess, _ in read], overview=text)
