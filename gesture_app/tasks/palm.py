"""The `palm` task: whose palm this is."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from gesture_app.core.boxes import box_around
from gesture_app.core.errors import UnreadableError, UserError
from gesture_app.core.finding import PALM_PRINT, Finding
from gesture_app.core.frame import Frame
from gesture_app.core.remark import Priority, Remark
from gesture_app.models.palms import PalmModel, Sighting
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.palmprints import SIDE_PX, cut_palm
from gesture_app.perception.portraits import find_portraits
from gesture_app.perception.regions import Region
from gesture_app.perception.search import HandFinder
from gesture_app.tasks.protocol import Reading
from gesture_app.tasks.seeing import View
from gesture_app.tasks.teaching import Study

UNKNOWN = "unknown"
_FORGET_S, _STRANGER_S = 10.0, 1.0


def sight(
    finder: HandFinder, faces: FaceDetector | None, image_bgr: np.ndarray
) -> tuple[Sighting, Region | None]:
    """With `faces`, a face alone will do. A picture that a face fills is no ready-cut palm."""
    portraits = find_portraits(faces, image_bgr) if faces else []
    face = portraits[0].region.smooth_crop(image_bgr, SIDE_PX) if portraits else None
    face = None if face is None else cv2.cvtColor(face, cv2.COLOR_BGR2GRAY)
    try:
        palm, region = cut_palm(finder, image_bgr)
    except UnreadableError:
        if face is None:
            raise
        return Sighting(None, face), None
    return Sighting(None if face is not None and region is None else palm, face), region


class PalmLook:
    def __init__(self, model: PalmModel, finder: HandFinder, faces: FaceDetector | None) -> None:
        self._model, self._networks = model, (finder, faces)

    def __call__(self, frame: Frame) -> list[Finding]:
        if not self._model.people:
            raise UnreadableError(
                "nobody is enrolled. Teach your palm in the Train tab, or use `train palm`"
            )
        seen, region = sight(*self._networks, frame.image_bgr)
        if seen.palm is None:
            raise UnreadableError("show an open palm beside your face")
        found = self._identify(seen)
        return [replace(found, box=box_around(region.corners_px, frame)) if region else found]

    def study(self, frames: Sequence[Frame]) -> Study:
        try:
            seen = sight(*self._networks, frames[len(frames) // 2].image_bgr)[0]
        except UnreadableError as error:
            raise UserError(f"{error.sentence}.") from error
        found = self._identify(seen) if self._model.people else None
        return Study(
            self._model.matcher.template(seen), found.label if found and found.sure else ""
        )

    def _identify(self, seen: Sighting) -> Finding:
        """A stranger gets no name at all, not even as an alternative."""
        ranks, proofs = self._model.matcher.match(seen)
        best, threshold = int(ranks.argmax()), self._model.threshold
        confidence = float(1 / (1 + np.exp(-20 * (proofs[best] / threshold - 1))))
        if proofs[best] >= threshold:
            return Finding(PALM_PRINT, self._model.people[best], confidence, True)
        return Finding(PALM_PRINT, UNKNOWN, 1 - confidence, False)


class Greeter:
    """Greets each person once. One poor look at a known palm does not make it a stranger's."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._told, self._seen_s, self._strange_s = "", -math.inf, math.inf

    def overview(self, view: View) -> str:
        return "".join(found.label for found in view.findings)

    def follow(self, view: View) -> Reading:
        now_s, found = view.time_s, next(iter(view.findings), None)
        self._strange_s = min(self._strange_s, now_s) if found and not found.sure else math.inf
        if now_s - self._seen_s > _FORGET_S:
            self._told = ""
        if not found or (not found.sure and now_s - self._strange_s < _STRANGER_S):
            return Reading(guesses=view.findings)
        is_news, self._told, self._seen_s = found.label != self._told, found.label, now_s
        words = f"Hello, {found.label}" if found.sure else "Unknown palm"
        return Reading(
            guesses=view.findings,
            committed=[replace(found, start_s=now_s, end_s=now_s)] * is_news,
            remarks=[Remark(words, Priority.WORD)] * is_news,
        )
