"""One round of teaching: guided takes, each checked and saved, and then learned."""

import uuid
from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.live.events import Captured, Event, SourceChanged, SourceState
from gesture_app.live.recorder import Recorder, Timing
from gesture_app.media.takes import save_take
from gesture_app.models.card import read_card
from gesture_app.models.lessons import Lesson
from gesture_app.tasks.protocol import Task
from gesture_app.tasks.teaching import commonest, study
from gesture_app.ui.controller import Controller

TAKES = 4
_MOST_FAILURES = 3
_WORDS_A_SECOND = 2.8
_HOW = {
    "letters": ("Hold the shape up to the camera.", "Turn your hand a little."),
    "signs": ("Start with your hands down, and sign once at Go.", "Once more."),
    "palm": ("Hold one open palm flat to the camera, close and still.", "Again."),
    "scene": (
        "Put it on a plain surface, and point the camera at it from two hands away.",
        "Turn it, or aim from another side.",
    ),
}


class Prompt(NamedTuple):
    label: str
    words: str
    beats: int = 3


def prompts_to_teach(task: str, label: str) -> list[Prompt]:
    first, later = _HOW.get(task, _HOW["letters"])
    if task == "palm":
        return [Prompt(label, first, 2), Prompt(label, later, 0), Prompt(label, later, 0)]
    return [
        Prompt(label, f"Take {n} of {TAKES}. {first if n == 1 else later}")
        for n in range(1, TAKES + 1)
    ]


def prompts_to_fit(labels: Sequence[str]) -> list[Prompt]:
    return [Prompt(label, f"Show {label}", beats=2) for label in labels]


class LessonRound(QObject):
    """While it runs, what the live task recognises is neither written nor spoken."""

    prompted = Signal(object, str)  # the prompt, and the words that go with it
    cued = Signal(str)
    saved = Signal()
    ended = Signal(str)

    def __init__(self, controller: Controller, prompts: Sequence[Prompt], parent: QObject) -> None:
        super().__init__(parent)
        self._controller, self._choice = controller, controller.choice()
        self._known = read_card(self._choice.folder).all_labels
        self._waiting = deque(prompts)
        self._lessons: list[Lesson] = []
        self._likenesses: list[str] = []
        self._recorder: Recorder | None = None
        self._failures, self._left_out = 0, list[str]()
        self._over = False

    def start(self) -> None:
        self._controller.is_teaching = True
        self._controller.happened.connect(self._on_event)
        self._controller.task_reloading.connect(self.stop)
        self._prompt("")

    def stop(self, why: str = "") -> None:
        """End now. The takes so far are kept, and learned."""
        if self._over:
            return
        self._over, self._controller.is_teaching = True, False
        self._controller.happened.disconnect(self._on_event)
        self._controller.task_reloading.disconnect(self.stop)
        told = "Nothing was learned."
        if self._lessons and self._controller.learn(self._choice, self._lessons):
            labels = list(dict.fromkeys(lesson.label for lesson in self._lessons))
            told = (
                f"Learned “{labels[0]}”."
                if len(labels) == 1
                else f"Fitted {len(labels)} shapes to you."
            )
            other = commonest(self._likenesses)
            if other and len(labels) == 1 and other != labels[0] and labels[0] not in self._known:
                told += f" It looks like “{other}”, so the two may be confused."
        left_out = f"Left out: {', '.join(self._left_out)}." if self._left_out else ""
        self.ended.emit(" ".join(filter(None, (why, told, left_out))))

    def _prompt(self, problem: str) -> None:
        if not self._waiting:
            self.stop()
            return
        prompt, moving = self._waiting[0], self._choice.task == "signs"
        words = f"{problem} Again." if problem else prompt.words
        lead_s = len(words.split()) / _WORDS_A_SECOND
        self._recorder = Recorder(Timing(lead_s, prompt.beats, 2.5 if moving else 0.7, moving))
        self.prompted.emit(prompt, words)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, SourceChanged) and (
            event.is_outage or event.state == SourceState.ENDED
        ):
            if self._recorder:
                self.stop("The picture has stopped.")
        elif isinstance(event, Captured) and self._recorder:
            before = self._recorder.cue
            frames = self._recorder.update(event.frame)
            if frames:
                self._recorder = None
                self.cued.emit("")
                self._controller.ask(
                    partial(self._check, self._waiting[0].label, frames), self._on_checked
                )
            elif self._recorder.cue != before:
                self.cued.emit(self._recorder.cue)

    def _check(self, label: str, frames: list[Frame], task: Task) -> tuple[Lesson, str]:
        """On the recognition thread."""
        studied, kind = study(task, frames), self._choice.task
        is_other = studied.looks_like not in ("", label)
        if is_other and kind == "palm":
            raise UserError(f"That palm is already enrolled, as {studied.looks_like}.")
        if is_other and label in self._known and not self._failures:
            raise UserError(f"That looked like {studied.looks_like}.")  # a second try is believed
        if kind == "palm":  # only the template is kept, and never a picture
            return Lesson(label, uuid.uuid4().hex[:16], studied.rows), studied.looks_like
        take = save_take(kind, label, self._choice.settings.profile, frames, kind == "signs")
        return Lesson(label, take.folder.name, studied.rows), studied.looks_like

    def _on_checked(self, outcome: tuple[Lesson, str] | UserError) -> None:
        if self._over:
            self.saved.emit()
        elif isinstance(outcome, UserError):
            self._failures += 1
            if self._failures < _MOST_FAILURES:
                self._prompt(str(outcome))
            elif len({prompt.label for prompt in self._waiting}) == 1 or self._left_out:
                self.stop(str(outcome))
            else:
                self._failures, self._left_out = 0, [self._waiting.popleft().label]
                self._prompt("")
        else:
            self._failures = 0
            self._waiting.popleft()
            self._lessons.append(outcome[0])
            self._likenesses.append(outcome[1])
            self.saved.emit()
            self._prompt("")
