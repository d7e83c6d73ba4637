"""Putting a wrong answer right with one key, and learning from it."""

import uuid

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QInputDialog

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE, WORD, Finding
from gesture_app.models.card import read_card
from gesture_app.models.lessons import Lesson
from gesture_app.tasks.catalogue import TASKS, TaskChoice
from gesture_app.tasks.teaching import label_for
from gesture_app.ui.controller import Controller
from gesture_app.ui.transcript_panel import TranscriptPanel

_SETTLE_MS = 2000


class Corrector(QObject):
    """Each press takes the next guess, and after the last asks for the answer.

    Learning reloads the model, so it waits until the presses have stopped and the word has ended.
    """

    def __init__(self, controller: Controller, panel: TranscriptPanel) -> None:
        super().__init__(panel)
        self._controller, self._panel = controller, panel
        self._found: Finding | None = None
        self._choice: TaskChoice | None = None
        self._shown, self._untried, self._take = "", list[str](), ""
        self._learner: TaskChoice  # of the lessons that are pending
        self._pending: dict[str, Lesson] = {}
        self._timer = QTimer(self, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._learn_when_idle)
        controller.task_reloading.connect(self.flush)

    def note(self, found: Finding) -> None:
        if found.kind != WORD:
            self._found, self._shown, self._take = found, found.label, uuid.uuid4().hex[:16]
            self._untried = [guess.label for guess in found.alternatives if guess.label != NONE][:2]
            self._choice = self._controller.running

    def correct(self) -> None:
        controller, found, choice = self._controller, self._found, self._choice
        if TASKS[controller.settings.task].sees:
            controller.teller.answer("To give a thing its right name, teach it: Control T.")
        elif not (found and choice and self._panel.transcript.text.rstrip().endswith(self._shown)):
            controller.told.emit("There is no answer to correct.")
        elif right := self._untried.pop(0) if self._untried else self._ask(choice):
            self._panel.correct(self._shown, right)
            self._shown = right
            controller.told.emit(f"Corrected to {right}. Press F10 again for another.")
            if found.embedding is not None:
                self.flush(unless=choice)
                if self._pending and self._learner is not choice:  # they mean nothing to this one
                    self._pending = {}
                self._pending[self._take] = Lesson(right, self._take, found.embedding)
                self._learner = choice
                self._timer.start()

    def flush(self, unless: TaskChoice | None = None) -> None:
        if self._pending and self._learner is not unless:
            lessons, self._pending = list(self._pending.values()), {}
            self._timer.stop()
            if not self._controller.learn(self._learner, lessons):
                self._pending = {lesson.take: lesson for lesson in lessons}  # for another try
            elif self._choice is self._learner:
                self._choice = self._controller.choice_of(self._learner.task)

    def _learn_when_idle(self) -> None:
        if not self._panel.transcript.is_open:
            self.flush()

    def _ask(self, choice: TaskChoice) -> str:
        typed, accepted = QInputDialog.getText(self._panel, "Correct", "What did you sign?")
        try:
            return label_for(typed, read_card(choice.folder).all_labels) if accepted else ""
        except UserError as error:
            self._controller.told.emit(str(error))
            return ""
