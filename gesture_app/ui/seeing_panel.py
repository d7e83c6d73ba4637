"""The side of the Live tab in the seeing tasks: what can be asked, and all that was said."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QListWidget, QWidget

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.core.settings import Talk
from gesture_app.live.events import Captured, Event, Recognised, SourceChanged, SourceState
from gesture_app.media.images import from_pixels
from gesture_app.perception.light import colour_in_middle, light_in
from gesture_app.speech.phrases import spelled
from gesture_app.tasks.catalogue import TASKS
from gesture_app.tasks.guide import findable_as
from gesture_app.tasks.protocol import Reading
from gesture_app.ui.controller import Controller
from gesture_app.ui.widgets import button, card, column, flush, label, lines_list, row

_MOST_LINES = 500
_QUESTION = "Which way does the camera face? Press 1 if toward you, like a laptop's, or 2 if away."
_NO_PICTURE = "There is no picture. Connect a camera, or press Control O to open a file."
_TALK = {
    Talk.NONE: "Speaking only when asked",
    Talk.LESS: "Speaking of people and vehicles only",
    Talk.USUAL: "Speaking of everything new",
    Talk.MOST: "Speaking also of what moves or goes",
}


class SeeingPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._teller = controller, controller.teller
        self._frame: Frame | None = None
        self._reading = Reading()
        self._asked = self._has_ended = False
        answers = [
            button("1  Toward me", partial(self._set_facing, "user")),
            button("2  Away from me", partial(self._set_facing, "away")),
        ]
        for digit, answer in enumerate(answers, 1):
            QShortcut(QKeySequence(str(digit)), answer).activated.connect(answer.click)
        self.question = card("Camera", label(_QUESTION, wrap=True), row(*answers))
        asks = QGridLayout()
        for place, (text, action, key) in enumerate(
            (
                ("Describe", self.describe, "F3"),
                ("Read text", self.read, "F4"),
                ("Repeat", self._teller.repeat, "F5"),
                ("Colour", self.tell_colour, "F6"),
                ("Light", self.tell_light, "F7"),
                ("Spell", self.spell, "F8"),
            )
        ):
            asks.addWidget(button(f"{text} ({key})", action), *divmod(place, 3))
        self.wanted = QLineEdit(placeholderText="Find a thing, such as cup (Ctrl+F)")
        self.wanted.setAccessibleName("Find a thing. Type its name, then Enter")
        self.wanted.returnPressed.connect(self._find)
        self.history = lines_list("History")
        self.history.setMinimumHeight(40)
        self._batch_start = 0
        layout = column(self.question, asks, self.wanted, card("History", self.history))
        layout.setStretch(3, 1)
        self.setLayout(flush(layout))
        self.question.hide()
        self._teller.noted.connect(self._note)
        controller.happened.connect(self._on_event)
        controller.settings_changed.connect(self.ask_facing)

    def ask_facing(self) -> None:
        settings = self._controller.settings
        is_open = TASKS[settings.task].sees and not settings.camera_faces
        self.question.setVisible(is_open)
        if is_open and not self._asked:
            self._teller.tell(_QUESTION)
        self._asked = is_open

    def describe(self) -> None:
        self._tell_all("scene")

    def read(self) -> None:
        self._tell_all("text")

    def tell_colour(self) -> None:
        self._judge_frame(colour_in_middle)

    def tell_light(self) -> None:
        self._judge_frame(light_in)

    def spell(self) -> None:
        """The chosen line of the list that has the focus; from elsewhere, the newest said."""
        focused = QApplication.focusWidget()
        last = self.history.item(self.history.count() - 1)
        line = focused.currentItem() if isinstance(focused, QListWidget) else last
        self._teller.read_out([spelled(line.text()) if line else "There is nothing to spell"])

    def review(self) -> None:
        """Go to the first line of what was said last."""
        self._teller.hush()
        self.history.setCurrentRow(self._batch_start)
        self.history.setFocus()

    def change_talk(self, step: int) -> None:
        talk = Talk(int(np.clip(self._controller.settings.talk + step, min(Talk), max(Talk))))
        self._controller.change("talk", talk.value)
        self._teller.answer(_TALK[talk])

    def paste(self) -> None:
        picture = QApplication.clipboard().image().convertToFormat(QImage.Format.Format_RGBA8888)
        if picture.isNull():
            self._teller.answer("There is no picture on the clipboard. Copy one first.")
            return
        rows = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), -1, 4)
        try:
            frame = from_pixels(rows[:, : picture.width()].copy())
        except UserError as error:
            self._controller.failed.emit(str(error))
            return
        self._teller.answer("Reading the pasted picture")
        self._controller.switch_to("text", quietly=True)
        self._controller.ask(lambda task: task.read_photo(frame), self._tell_pasted)

    def _tell_pasted(self, read: Reading | UserError) -> None:
        self._teller.tell(str(read) if isinstance(read, UserError) else read.overview or read.hint)

    def _tell_all(self, task: str) -> None:
        self._controller.stop()
        if self._controller.settings.task != task:
            self._controller.switch_to(task)
            if self._has_ended:  # a picture that was opened is to be looked at again
                self._controller.open(self._controller.source)
        elif self._frame is None:
            self._teller.answer(_NO_PICTURE)
        else:
            self._teller.answer(self._reading.overview or self._reading.hint or "Still looking")
            if self.question.isVisible():
                self._teller.tell(_QUESTION)

    def _judge_frame(self, judge: Callable[[np.ndarray], str]) -> None:
        self._teller.answer(judge(self._frame.image_bgr) if self._frame else _NO_PICTURE)

    def _find(self) -> None:
        try:
            wanted = findable_as(self.wanted.text(), self._controller.findable())
        except UserError as error:
            self._teller.answer(str(error))
            return
        self.wanted.selectAll()
        self._controller.switch_to("scene", quietly=True)
        self._controller.wanted = wanted
        self._teller.answer(f"Finding {wanted}. Escape stops.")

    def _set_facing(self, facing: str) -> None:
        self._teller.answer(f"The camera faces {'you' if facing == 'user' else 'away'}")
        self._controller.change("camera_faces", facing)

    def _on_event(self, event: Event) -> None:
        match event:
            case Captured(frame):
                self._frame = frame
            case Recognised(reading) if not reading.is_end:
                self._reading = reading
            case SourceChanged(state):
                self._has_ended = state == SourceState.ENDED
                self._frame = None if event.is_outage else self._frame

    def _note(self, lines: list[str]) -> None:
        history = self.history
        history.addItems(lines)
        while history.count() > max(_MOST_LINES, len(lines)):
            history.takeItem(0)
        self._batch_start = history.count() - len(lines)
        if not history.hasFocus():  # never move under someone who is reviewing
            history.scrollToBottom()
