"""The looks of the `scene` and `gender` tasks: objects, and how people's faces appear."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from gesture_app.core.boxes import box_around, overlap, share_inside
from gesture_app.core.finding import FACE, Finding, Guess
from gesture_app.core.frame import Frame
from gesture_app.models.pictures import PictureModel
from gesture_app.perception.faces import FaceDetector
from gesture_app.perception.objects import ObjectDetector
from gesture_app.perception.portraits import Portrait, find_portraits
from gesture_app.perception.regions import Region
from gesture_app.tasks.describing import PERSON
from gesture_app.tasks.own_objects import OwnObjects
from gesture_app.tasks.subjects import region_subject
from gesture_app.tasks.teaching import Study, check_picture

_LARGE_SHARE = 0.05
_SAME_THING, _SAME_BOX, _PART_OF = 0.6, 0.85, 0.85
_ANOTHER, _DISTINCT = 0.9, 0.98  # confidences: to count one more of a kind; to overlap another
_MOST_GUESSES = 4  # people in one look, largest first
_SMALLEST_PERSON_PX = 40


class FaceLook:
    def __init__(self, detector: FaceDetector, model: PictureModel) -> None:
        self._detector, self._model = detector, model

    def __call__(self, frame: Frame) -> list[Finding]:
        portraits = find_portraits(self._detector, frame.image_bgr)
        return [self._judge(frame, portrait) for portrait in portraits]

    def guess_at(self, frame: Frame, people: list[Finding]) -> dict[Finding, Guess]:
        """A sure guess for each person whose own face is clear."""
        heads = {person: _head_of(person, frame) for person in people}
        guesses = {}
        for person in sorted(people, key=lambda p: -heads[p].side_px)[:_MOST_GUESSES]:
            if heads[person].side_px < _SMALLEST_PERSON_PX:
                break
            own = [
                portrait
                for portrait in find_portraits(self._detector, frame.image_bgr, heads[person])
                if _owner(portrait, heads, frame) == person
            ]
            if len(own) == 1 and (face := self._judge(frame, own[0])).sure:
                guesses[person] = Guess(face.label, face.confidence)
        return guesses

    def _judge(self, frame: Frame, portrait: Portrait) -> Finding:
        (best, *others), sure = self._model.judge(region_subject(frame.image_bgr, portrait.region))
        box = box_around(portrait.region.corners_px, frame)
        return Finding(FACE, *best, sure and portrait.clear, box, alternatives=tuple(others))


def _head_of(person: Finding, frame: Frame) -> Region:
    x, y, width, height = np.array(person.box) / frame.scale
    side_px = min(width, height)
    return Region(x + width / 2, y + 0.4 * side_px, 1.5 * side_px)


def _owner(portrait: Portrait, heads: dict[Finding, Region], frame: Frame) -> Finding | None:
    """Of the people whose box holds a face, the one whose head should be nearest to it."""
    x, y, side_px = np.array(portrait.region[:3]) * frame.scale
    face = x - side_px / 2, y - side_px / 2, side_px, side_px
    holders = [person for person in heads if person.box and share_inside(face, person.box) > 0.8]
    return min(holders, key=lambda p: math.dist(heads[p][:2], portrait.region[:2]), default=None)


class SceneLook:
    def __init__(
        self,
        detector: ObjectDetector,
        sure: float,
        sure_when_large: float,
        allowed: Collection[str],
        faces: FaceLook | None,
        own: OwnObjects,
    ) -> None:
        self._detector, self._allowed, self._faces, self._own = detector, allowed, faces, own
        self._sure, self._sure_when_large = sure, sure_when_large

    def __call__(self, frame: Frame) -> list[Finding]:
        own = [found for found in self._own.find(frame) if found.label in self._allowed]
        judged = [found for found in own if found.sure]
        for found in self._detector.detect(frame):
            if found.label in self._allowed:
                judged.append(replace(found, sure=self._is_sure(found, judged, frame)))
        people = [found for found in judged if found.sure and found.label == PERSON]
        guesses = self._faces.guess_at(frame, people) if self._faces else {}
        judged += [found for found in own if not found.sure]
        return [replace(found, appearance=guesses.get(found)) for found in judged]

    def study(self, frames: Sequence[Frame]) -> Study:
        middle = frames[len(frames) // 2]
        check_picture(middle.image_bgr)
        rows = [self._own.study(frame) for frame in frames[:: max(1, len(frames) // 2)]]
        width, height = middle.size_px
        centre = width / 4, height / 4, width / 2, height / 2
        there = (f for f in self(middle) if f.sure and f.box and overlap(f.box, centre) > 0.15)
        return Study(np.array(rows), next((f.label for f in there if f.label != PERSON), ""))

    def _is_sure(self, found: Finding, likelier: list[Finding], frame: Frame) -> bool:
        """The detector often boxes one thing twice, and it must be counted once."""
        assert found.box
        is_large = found.box[2] * found.box[3] >= _LARGE_SHARE * math.prod(frame.size_px)
        named = [other for other in likelier if other.sure and other.box]
        is_another = any(other.label == found.label for other in named)
        needed = self._sure_when_large if is_large else _ANOTHER if is_another else self._sure
        return found.confidence >= needed and not any(_repeats(found, other) for other in named)


def _repeats(found: Finding, likelier: Finding) -> bool:
    assert found.box and likelier.box
    if likelier.is_named:  # the user's own name for a thing stands in place of the detector's
        return overlap(found.box, likelier.box) > 0.5 and found.label != PERSON
    if found.label != likelier.label:
        return overlap(found.box, likelier.box) > _SAME_BOX and found.confidence < _DISTINCT
    nested = max(share_inside(found.box, likelier.box), share_inside(likelier.box, found.box))
    is_part = nested > _PART_OF and found.confidence < _DISTINCT
    return is_part or overlap(found.box, likelier.box) > _SAME_THING
