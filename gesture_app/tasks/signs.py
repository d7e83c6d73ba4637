"""The `signs` task: whole signs, alone in a clip or one after another."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import SIGN, Box, Finding, words_of
from gesture_app.core.frame import Frame
from gesture_app.core.motion import Motion
from gesture_app.core.settings import Settings
from gesture_app.methods.spotting import Cut, SignStream, cut_lone_sign
from gesture_app.models.signs import SignModel
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.search import HandFinder
from gesture_app.perception.signer import SignerTracker
from gesture_app.tasks.protocol import Answer, OnFrame, Reading
from gesture_app.tasks.subjects import SignPictures
from gesture_app.tasks.teaching import Study, check_picture

NO_FACE = "Your face is out of view. Move back until it and both hands show."
NO_HANDS = "No hands were seen"
_NEEDS_MOVEMENT = "A sign is a movement, and this is a single picture. Give a video of it."
LONE_SIGN_S = 10.0  # a longer clip is read as a stream of signs
_FEWEST_FRAMES = 3
_CLEAR_LEAD = 1.5  # a sure sign is this many times as likely as the next
_WORTH_OFFERING = 0.5  # the top three together
_SHOWN_S = 2.0
_ECHO_S = 0.7  # a repeated movement can be spotted as two signs this close together


class SignsTask:
    def __init__(
        self, model: SignModel, finder: HandFinder, faces: FaceDetector, settings: Settings
    ) -> None:
        self._model, self._settings = model, settings
        self._networks = finder, faces
        self._begin()

    def _begin(self) -> None:
        self._tracker = SignerTracker(*self._networks)
        self._stream = SignStream(self._model.spot)
        self._last: Finding | None = None
        self._judged: Finding | None = None
        self._pictures = SignPictures(LONE_SIGN_S)
        self._boxes: deque[tuple[float, Box]] = deque()  # the higher hand's, by time

    def update(self, frame: Frame) -> Reading:
        return self._advance(frame)[0]

    def finish(self) -> list[Finding]:
        cut = self._stream.finish()
        committed = self._commit(cut).committed if cut else []
        self._begin()
        return committed

    def follow(self, moment: Motion) -> Reading:
        """Take one frame's landmarks."""
        cut = self._stream.update(moment)
        return self._commit(cut) if cut else Reading()

    def read_photo(self, frame: Frame) -> Reading:
        raise UserError(_NEEDS_MOVEMENT)

    def study(self, frames: Sequence[Frame]) -> Study:
        if self._model.needs_pictures:
            raise UserError("This model learns only by training. Choose the signs model to teach.")
        if len(frames) == 1:
            raise UserError(_NEEDS_MOVEMENT)
        check_picture(frames[len(frames) // 2].image_bgr)
        tracker = SignerTracker(*self._networks)
        motion = Motion.join([tracker.update(frame)[1] for frame in frames])
        found = self.read_landmarks(motion)
        if not found:
            raise UserError(f"{NO_HANDS}. Sign in front of the camera.")
        if np.isnan(motion.face).all():
            raise UserError(NO_FACE)
        return Study(found[0].embedding, found[0].label * found[0].sure)

    def read_video(self, frames: Iterable[Frame], on_frame: OnFrame) -> Answer:
        moments, findings, frames_with_hands, is_short = [], [], 0, True
        try:
            for frame in frames:
                reading, moment = self._advance(frame)
                on_frame(frame, reading)
                findings += reading.committed
                frames_with_hands += bool(reading.hands)
                is_short = frame.time_s <= LONE_SIGN_S
                moments += [moment] * is_short
            lone = self.read_landmarks(Motion.join(moments)) if is_short else None
        finally:
            findings += self.finish()
        if len(moments) == 1 and is_short:
            raise UserError(_NEEDS_MOVEMENT)
        if frames_with_hands < _FEWEST_FRAMES:
            return Answer("", [], NO_HANDS)
        findings = findings if lone is None else lone
        return Answer(words_of(findings), findings)

    def read_landmarks(self, landmarks: np.ndarray | Motion) -> list[Finding]:
        if not isinstance(landmarks, Motion) or landmarks.seen.any(axis=1).sum() < _FEWEST_FRAMES:
            return []
        if self._model.needs_pictures and not self._pictures:
            return []
        return [self._judge(cut_lone_sign(landmarks))]

    def _advance(self, frame: Frame) -> tuple[Reading, Motion]:
        hands, moment = self._tracker.update(frame)
        if self._model.needs_pictures:
            self._pictures.add(frame, moment.face[0])
        if hands:
            higher = min(hands, key=lambda hand: hand.centre_px[1])
            self._boxes.append((frame.time_s, higher.box(frame.image_bgr.shape, frame.scale)))
            while frame.time_s - self._boxes[0][0] > LONE_SIGN_S:
                self._boxes.popleft()
        hint = NO_FACE if np.isnan(moment.face).any() else ""
        reading, shown = self.follow(moment), self._judged
        guesses = [shown] if shown and frame.time_s - (shown.end_s or 0) < _SHOWN_S else []
        return replace(reading, hands=hands, guesses=guesses, hint=hint), moment

    def _commit(self, cut: Cut) -> Reading:
        sign, last = self._judge(cut), self._last
        if last and last.label == sign.label and cut.start_s - (last.end_s or 0) < _ECHO_S:
            self._last = sign
            return Reading()
        if sign.sure:
            self._last = self._judged = sign
            return Reading(committed=[sign])
        top_three = sign.confidence + sum(other.confidence for other in sign.alternatives[:2])
        if top_three < _WORTH_OFFERING:
            return Reading()
        self._judged = sign
        return Reading(undecided=sign)

    def _judge(self, cut: Cut) -> Finding:
        pictures = partial(self._pictures.between, cut.start_s, cut.end_s)
        (best, *others), embedding = self._model.name(cut, pictures)
        threshold = self._settings.min_confidence or self._model.threshold
        rival = others[0].confidence if others else 0.0
        sure = best.confidence >= max(threshold, _CLEAR_LEAD * rival)
        middle_s = (cut.start_s + cut.end_s) / 2
        box = min(self._boxes, key=lambda seen: abs(seen[0] - middle_s), default=(0, None))[1]
        found = Finding(SIGN, *best, sure, box, cut.start_s, cut.end_s, tuple(others))
        return found if embedding is None else replace(found, embedding=embedding[None])
