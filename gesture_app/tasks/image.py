"""The `image` task: one label for a whole picture."""

import math
from dataclasses import replace

from gesture_app.core.finding import Finding
from gesture_app.core.frame import Frame
from gesture_app.core.remark import Remark
from gesture_app.core.settings import Settings
from gesture_app.methods.describers import Subject
from gesture_app.models.pictures import PictureModel
from gesture_app.tasks.protocol import Reading
from gesture_app.tasks.seeing import View

_FORGET_S = 4.0


def look_at(model: PictureModel, frame: Frame) -> list[Finding]:
    (best, *others), sure = model.judge(Subject.of_picture(frame.image_bgr))
    return [Finding("image", *best, sure, alternatives=tuple(others))]


class LabelNarrator:
    """Says a sure label when it changes."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.reset()

    def reset(self) -> None:
        self._told, self._seen_s = "", -math.inf

    def overview(self, view: View) -> str:
        label = "".join(found.label for found in view.findings if found.sure)
        if label in ("man", "woman"):  # a guess at a person, like any other
            return f"probably a {label}" if self._settings.guess_gender else "a person"
        return label

    def follow(self, view: View) -> Reading:
        label = self.overview(view)
        if not label:
            return Reading(guesses=view.findings)
        is_news = label != self._told or view.time_s - self._seen_s > _FORGET_S
        self._told, self._seen_s = label, view.time_s
        committed = [replace(view.findings[0], start_s=view.time_s, end_s=view.time_s)] * is_news
        remarks = [Remark(label, holds=lambda: self._told in (label, ""))] * is_news
        return Reading(guesses=view.findings, committed=committed, hint=label, remarks=remarks)
