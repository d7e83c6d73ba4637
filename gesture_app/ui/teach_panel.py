"""Teaching: name a thing, follow the countdown, and keep or delete the takes."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QWidget

from gesture_app.core.errors import UserError, explain
from gesture_app.core.finding import NONE
from gesture_app.core.frame import Frame
from gesture_app.core.remark import Priority, Remark
from gesture_app.live.events import Captured, Event, Recognised, SourceChanged
from gesture_app.media.takes import Take, list_takes
from gesture_app.models.card import read_card
from gesture_app.models.lessons import Lesson
from gesture_app.tasks.protocol import Reading, Task
from gesture_app.tasks.teaching import LONGEST_LABEL, forget, label_for, study
from gesture_app.ui.chart import Chart
from gesture_app.ui.controller import Controller
from gesture_app.ui.lesson import LessonRound, Prompt, prompts_to_fit, prompts_to_teach
from gesture_app.ui.preview import Preview
from gesture_app.ui.widgets import Choice, button, card, column, label, lines_list, row

_KINDS = {
    "letters": "A handshape",
    "digits": "A handshape, among the digits",
    "signs": "A moving sign",
    "scene": "An object",
    "palm": "My palm, to be greeted by",
}
_TAKE = Qt.ItemDataRole.UserRole


class TeachPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.round: LessonRound | None = None
        self._has_picture = False
        self._replaying: list[Frame] = []
        self._player = QTimer(self)
        self._player.timeout.connect(self._play_next)
        self.kind = Choice("What to teach", lambda task: None)
        self.kind.offer(((title, task) for task, title in _KINDS.items()), "letters")
        self.name = QLineEdit(placeholderText="Its name, or a phrase", maxLength=LONGEST_LABEL)
        self.name.setAccessibleName("Its name. Type it, then Enter")
        self.name.returnPressed.connect(self._teach)
        self._starts = [
            button("Start", self._teach, look="primary"),
            button("Fit letters to me", self._fit),
        ]
        self._stop = button("Stop", self.stop)
        self.status = label("Four short takes are enough.", "guess", wrap=True)
        self.takes = lines_list("Your takes")
        self.takes.itemActivated.connect(self._replay)
        self._for_takes = [
            button("Replay", self._replay),
            button("Delete", self._delete),
            button("Teach again", self._teach_again),
        ]
        self._for_takes[2].setToolTip("Teach this label's takes to the model now in use")
        self.preview, self._shape = Preview("Camera preview for teaching"), Chart()
        self._shape.setFixedHeight(170)
        self._shape.hide()
        side = column(
            card("Teach", self.kind, self.name, row(*self._starts, self._stop), self._shape),
            card("Your takes", self.takes, row(*self._for_takes)),
        )
        side.setStretch(1, 1)
        page = row(side, column(self.preview, self.status))
        page.setStretch(0, 2)
        page.setStretch(1, 4)
        self.setLayout(page)
        controller.happened.connect(self._on_event)
        controller.stopped.connect(self.stop)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._list_takes()

    def begin(self) -> None:
        """Ready to name something of the kind that the live task reads."""
        task = self._controller.settings.task
        self.kind.setCurrentIndex(self.kind.findData(task if task in _KINDS else "scene"))
        self.name.selectAll()
        self.name.setFocus()

    def stop(self) -> None:
        if self.round:
            self.round.stop()

    def _teach(self) -> None:
        task = self.kind.currentData()
        self._start(task, lambda known: prompts_to_teach(task, label_for(self.name.text(), known)))

    def _fit(self) -> None:
        def prompts(known: Sequence[str]) -> list[Prompt]:
            trained = read_card(self._controller.choice().folder).labels
            return prompts_to_fit([each for each in trained if each != NONE])

        self._start("letters", prompts)

    def _start(self, task: str, prompts: Callable[[Sequence[str]], list[Prompt]]) -> None:
        controller = self._controller
        if self.round:
            return
        try:
            controller.switch_to(task, quietly=True)
            planned = prompts(read_card(controller.choice().folder).all_labels)
            if not self._has_picture:
                raise UserError("There is no picture. Choose a camera on the Live tab first.")
        except UserError as error:
            self._show(str(error))
            return
        self._replaying = []
        self.round = LessonRound(controller, planned, self)
        self.round.prompted.connect(self._on_prompt)
        self.round.cued.connect(self._on_cue)
        self.round.saved.connect(self._list_takes)
        self.round.ended.connect(self._on_end)
        self.round.start()
        self._refresh()

    def _show(self, words: str) -> None:
        self.status.setText(words)
        self._controller.teller.answer(words)

    def _on_prompt(self, prompt: Prompt, words: str) -> None:
        shapes = read_card(self._controller.choice().folder).mean_shapes
        self._shape.show_shapes({k: shape for k, shape in shapes.items() if k == prompt.label})
        self._shape.setVisible(prompt.label in shapes)
        self._show(words)

    def _on_cue(self, cue: str) -> None:
        self.preview.cue = cue
        if cue:
            self._controller.teller.voice(
                [Remark(cue, Priority.WORD, lambda: self.preview.cue == cue)]
            )

    def _on_end(self, words: str) -> None:
        self.round, self.preview.cue = None, ""
        self._shape.hide()
        self._show(words)
        self._refresh()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Captured | SourceChanged):
            self._has_picture = isinstance(event, Captured) or (
                self._has_picture and event.is_running
            )
        if self._replaying or not self.isVisible():
            return
        if isinstance(event, Captured):
            self.preview.mirrored = self._controller.is_mirrored
            self.preview.show_frame(event.frame)
        elif isinstance(event, Recognised):
            reading = event.reading
            self.preview.show_reading(Reading(reading.hands, [] if self.round else reading.guesses))

    def _refresh(self) -> None:
        for each in self._starts:
            each.setEnabled(not self.round)
        self._stop.setEnabled(bool(self.round))
        for each in self._for_takes:
            each.setEnabled(not self.round and bool(self.takes.count()))

    def _list_takes(self) -> None:
        takes, problems = list_takes()
        self.takes.clear()
        numbers: dict[tuple[str, str], int] = {}
        for take in takes:
            key = take.note.task, take.note.label
            numbers[key] = numbers.get(key, 0) + 1
            item = QListWidgetItem(f"{take.note.label}, take {numbers[key]} ({take.note.task})")
            item.setData(_TAKE, take)
            self.takes.insertItem(0, item)
        self.takes.addItems(problems)
        self.takes.setCurrentRow(0)
        self._refresh()

    def _chosen(self) -> Take | None:
        item = self.takes.currentItem()
        return item.data(_TAKE) if item else None

    def _replay(self) -> None:
        if take := self._chosen():
            try:
                self._replaying = take.frames()
            except UserError as error:
                self._show(str(error))
                return
            self.preview.show_reading(Reading())
            self._player.start(33 if take.note.moving else 300)

    def _play_next(self) -> None:
        if self._replaying:
            self.preview.show_frame(self._replaying.pop(0))
        else:
            self._player.stop()
        self.preview.hint = "Replay" if self._replaying else ""

    def _delete(self) -> None:
        if take := self._chosen():
            try:
                forget([take.folder.name])
                take.delete()
            except (UserError, OSError) as error:
                self._controller.failed.emit(explain(error))
                return
            self._controller.load_task()
            self._list_takes()
            self._show(f"Deleted a take of “{take.note.label}”, and what was learned from it.")

    def _teach_again(self) -> None:
        chosen, controller = self._chosen(), self._controller
        if not chosen:
            return
        key = chosen.note.task, chosen.note.label
        takes = [take for take in list_takes()[0] if (take.note.task, take.note.label) == key]
        controller.switch_to(chosen.note.task, quietly=True)
        choice = controller.choice()

        def restudy(task: Task) -> list[Lesson]:
            return [Lesson(key[1], t.folder.name, study(task, t.frames()).rows) for t in takes]

        def learn(outcome: list[Lesson] | UserError) -> None:
            if isinstance(outcome, UserError):
                self._show(str(outcome))
            elif controller.learn(choice, outcome):
                self._show(f"Learned “{key[1]}”.")

        controller.ask(restudy, learn)
