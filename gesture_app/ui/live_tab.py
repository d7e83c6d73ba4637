"""The Live tab."""

import contextlib
import time
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFileDialog,
    QInputDialog,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from gesture_app.core.errors import UserError
from gesture_app.core.finding import WRITTEN
from gesture_app.live.events import (
    Captured,
    Event,
    Loading,
    Recognised,
    SourceChanged,
    SourceState,
    TaskChanged,
)
from gesture_app.live.hints import SteadyHint
from gesture_app.media.sources import is_stream
from gesture_app.models.card import read_card
from gesture_app.models.signs import read_examples
from gesture_app.tasks.catalogue import TASKS, choose
from gesture_app.tasks.protocol import Reading
from gesture_app.ui.chart import Chart
from gesture_app.ui.controller import Controller
from gesture_app.ui.conversation_panel import ConversationPanel
from gesture_app.ui.correction import Corrector
from gesture_app.ui.empty_state import EmptyState
from gesture_app.ui.guesses import Guesses
from gesture_app.ui.preview import Preview
from gesture_app.ui.seeing_panel import SeeingPanel
from gesture_app.ui.task_choice import TaskBox
from gesture_app.ui.transcript_panel import TranscriptPanel
from gesture_app.ui.vocabulary import Vocabulary
from gesture_app.ui.widgets import (
    MEDIA_FILTER,
    STRETCH,
    Choice,
    announce,
    button,
    card,
    column,
    label,
    page_of,
    retitle,
    row,
    switch,
)

Message = tuple[str, str, float | None]
_ROOM_FOR_GUESSES_PX = 660  # in a lower window they would leave the chart too small to read


class LiveTab(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._source = Choice("Source", self._pick_source)
        self._source.setMinimumContentsLength(18)
        self._speak = switch("Speak", partial(controller.change, "speak"), "Speak aloud")
        self._converse = switch("Conversation (F12)", partial(controller.change, "conversation"))
        self._switch = button("Switch", controller.switch_task)
        self.rate = label(look="muted")
        toolbar = row(
            self._source,
            button("Open file…", self._ask_for_file, "Ctrl+O"),
            button("Open stream…", self._ask_for_stream, "Ctrl+U"),
            TaskBox(controller),
            self._switch,
            self._speak,
            self._converse,
            STRETCH,
            self.rate,
        )
        self.preview = Preview("Camera preview")
        self.empty = EmptyState(
            button("Try again", self._retry, look="primary"),
            button("Open a video…", self._ask_for_file),
            button("Use a phone as camera…", self._ask_for_stream),
        )
        self._stage = QStackedWidget()
        self._stage.addWidget(self.empty)
        self._stage.addWidget(self.preview)
        self.guesses, self.chart = Guesses(), Chart()
        self.vocabulary, self._reference = Vocabulary(controller), QStackedWidget()
        self._reference.addWidget(card("Handshapes", self.chart))
        self._reference.addWidget(card("Vocabulary", self.vocabulary))
        self.panel = TranscriptPanel(controller)
        self.corrector = Corrector(controller, self.panel)
        for flexible in (self._stage, self._reference):
            flexible.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._stage.setMinimumHeight(220)
        self._reference.setMinimumHeight(125)
        self._guesses_card = card("Top guesses", self.guesses)
        side = column(self._guesses_card, self._reference)
        side.setStretch(1, 1)
        self._signing, self._toolbar = page_of(side), page_of(toolbar)
        self.seeing, self.conversation = SeeingPanel(controller), ConversationPanel(controller)
        self._body = row(self._stage, self._signing, self.seeing, self.conversation)
        for place, share in enumerate((5, 2, 2, 8)):
            self._body.setStretch(place, share)
        page = column(self._toolbar, self._body, self.panel)
        page.setStretch(1, 1)
        self.setLayout(page)

        self._task_message: Message | None = None
        self._source_message: Message | None = None
        self._hint = SteadyHint()
        self._readings, self._counted_s = 0, time.monotonic()
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._show_rate)
        timer.start()
        controller.happened.connect(self._on_event)
        controller.opening.connect(self._on_opening)
        controller.sources_changed.connect(self._show_settings)
        controller.settings_changed.connect(self._show_settings)
        self._show_settings()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.panel.fit()
        self._guesses_card.setVisible(self.window().height() >= _ROOM_FOR_GUESSES_PX)

    @property
    def is_conversing(self) -> bool:
        settings = self._controller.settings
        return settings.conversation and not TASKS[settings.task].sees

    def converse(self, on: bool = True) -> None:
        if on and TASKS[self._controller.settings.task].sees:
            self._controller.switch_to("letters")
        if on != self._controller.settings.conversation:
            self._controller.change("conversation", on)

    def set_compact(self, on: bool) -> None:
        """A small preview over the conversation, and no toolbar."""
        way = QBoxLayout.Direction
        self._body.setDirection(way.TopToBottom if on else way.LeftToRight)
        self._stage.setMinimumHeight(110 if on else 220)
        self._body.setStretch(0, 3 if on else 5)
        self._toolbar.setVisible(not on)
        self.empty.set_compact(on)
        self.panel.set_compact(on)
        retitle(self.conversation.compact, "Full size" if on else "Compact")

    def _show_settings(self) -> None:
        controller = self._controller
        self._source.offer(controller.sources(controller.source), controller.source)
        settings = controller.settings
        self._speak.setChecked(settings.speak)
        self._converse.setChecked(settings.conversation)
        retitle(self._switch, "To spelling (F2)" if settings.task == "signs" else "To signs (F2)")
        sees = TASKS[settings.task].sees
        for part in (self.panel, self._switch, self._converse):
            part.setVisible(not sees)
        self._signing.setVisible(not (sees or self.is_conversing))
        if self.is_conversing and self.conversation.isHidden():
            self.panel.editor.setFocus()
        self.conversation.setVisible(self.is_conversing)
        if not self.is_conversing:  # nobody could read its captions
            controller.dialogue.listen(False)
        self.seeing.setVisible(sees)
        self.preview.mirrored = controller.is_mirrored

    def _on_opening(self) -> None:
        self._source_message = "Opening…", "", None
        self._hint, self.preview.hint = SteadyHint(), ""
        self.preview.show_frame(None)
        self.preview.show_reading(Reading())
        self._show_stage()

    def _on_event(self, event: Event) -> None:
        match event:
            case Captured(frame):
                self.preview.show_frame(frame)
                return
            case Recognised(reading):
                self._show_reading(reading)
                return
            case SourceChanged(SourceState.LOST | SourceState.FAILED, message):
                advice = message.partition(". ")[2]
                if event.state == SourceState.LOST:
                    advice += "\nIt will be picked up as soon as it is there."
                self._source_message = event.headline, advice, None
            case SourceChanged(state, message):
                self._source_message = None
                ended = state == SourceState.ENDED
                self._hint = SteadyHint()
                self.preview.hint = f"{message} Choose it again to replay." if ended else ""
                self.preview.update()
            case Loading(stage, done, total):
                advice = "This is needed once. After that, the task works offline."
                self._task_message = stage, advice, done / max(total, 1)
            case TaskChanged(problem):
                self.preview.show_reading(Reading())
                self._task_message = ("Recognition has stopped", problem, None) if problem else None
                with contextlib.suppress(UserError):  # already on show, as the problem
                    self._show_reference()
        self._show_stage()

    def _show_reference(self) -> None:
        settings = self._controller.settings
        if TASKS[settings.task].sees:
            return
        folder, is_signs = choose(settings, settings.task).folder, settings.task == "signs"
        if is_signs:
            self.vocabulary.show_examples(read_examples(folder))
        else:
            self.chart.show_shapes(read_card(folder).mean_shapes)
        self._reference.setCurrentIndex(int(is_signs))

    def _show_stage(self) -> None:
        if message := self._task_message or self._source_message:
            self.empty.say(*message)
        self._stage.setCurrentWidget(self.empty if message else self.preview)

    def _show_reading(self, reading: Reading) -> None:
        self._readings += not reading.is_end
        sees = TASKS[self._controller.settings.task].sees
        if not (sees and reading.is_end):  # a file's last frame stays, and so do its boxes
            self.preview.show_reading(reading)
        if reading.is_end or not sees:
            self._write(reading)
        if self._hint.update(reading.hint, time.monotonic()):
            self.preview.hint = self._hint.text
            self.preview.update()
            if self.panel.isVisible():
                announce(self, self._hint.text)

    def _write(self, reading: Reading) -> None:
        best = reading.guesses[0] if reading.guesses else None
        self.guesses.show_finding(best)
        self.chart.highlight(best.label if best and best.sure else "")
        for found in reading.committed:
            if found.kind in WRITTEN:  # a seeing task's last findings can arrive after a switch
                self.panel.commit(found)
                self.corrector.note(found)
        if reading.undecided:
            self.panel.offer_signs(reading.undecided)

    def _show_rate(self) -> None:
        now_s = time.monotonic()
        rate = self._readings / (now_s - self._counted_s)
        self.rate.setText(f"{rate:.0f} frames/s" if self._readings > 1 else "")
        self._readings, self._counted_s = 0, now_s

    def _retry(self) -> None:
        if self._task_message:
            self._controller.load_task()
        self._controller.open(self._controller.source)

    def _pick_source(self, source: str) -> None:
        if source == self._controller.source:  # perhaps a file, which is not to be remembered
            self._controller.open(source)
        else:
            self._controller.change("source", source)

    def _ask_for_file(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "Open a video or picture", "", MEDIA_FILTER)
        if path:
            self._controller.open(path)

    def _ask_for_stream(self) -> None:
        typed, accepted = QInputDialog.getText(
            self,
            "Open a stream",
            "Start an IP camera app on your phone, and type the address that it shows.",
        )
        if accepted and (address := typed.strip()):
            self._controller.change(
                "source", address if is_stream(address) else f"http://{address}"
            )
