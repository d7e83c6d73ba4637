"""The conversation on the Live tab: every turn in large type, and the microphone's switch."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFont, QPalette, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QWidget
from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from gesture_app.core.settings import RANGES
from gesture_app.speech.captions import Sound, Waiting
from gesture_app.tasks.conversation import HEARD
from gesture_app.ui.controller import Controller
from gesture_app.ui.widgets import (
    STRETCH,
    announce,
    button,
    column,
    flush,
    is_confirmed,
    label,
    retitle,
    row,
    set_look,
)

_TEXT_STEP_PT = 4
_ECHO_LIKENESS = 80
_OFF = "The microphone is off"


class TurnsView(QPlainTextEdit):
    """One block for each turn, and a last one for the sentence that is being heard."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(readOnly=True, placeholderText="What each of you says appears here")
        self._dialogue, self._settings = controller.dialogue, controller.settings
        self._size_pt = 0
        self.setAccessibleName("Conversation so far")
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        flag = Qt.TextInteractionFlag
        self.setTextInteractionFlags(flag.TextSelectableByKeyboard | flag.TextSelectableByMouse)
        self._follows = True
        bar = self.verticalScrollBar()
        bar.valueChanged.connect(lambda at: setattr(self, "_follows", at >= bar.maximum()))
        bar.rangeChanged.connect(lambda _, most: bar.setValue(most) if self._follows else None)
        self._dialogue.changed.connect(self._redraw)
        controller.settings_changed.connect(self._follow_size)
        self._follow_size()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_follows"):
            self._redraw(0)

    def _follow_size(self) -> None:
        if self._size_pt != self._settings.text_pt:
            self._size_pt = self._settings.text_pt
            self._redraw(0)

    def _redraw(self, place: int) -> None:
        role, cursor = QPalette.ColorRole, QTextCursor(self.document())
        lines = [
            (turn.heading, turn.text, role.Text if turn.how == HEARD else role.Link)
            for turn in self._dialogue.conversation.turns[place:]
        ]
        if self._dialogue.draft:
            lines.append(("Hearing", self._dialogue.draft, role.PlaceholderText))
        if place:
            kept = self.document().findBlockByNumber(place - 1)
            cursor.setPosition(kept.position() + kept.length() - 1)
        cursor.beginEditBlock()
        cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        for number, (heading, text, ink) in enumerate(lines, place):
            if number:
                cursor.insertBlock()
            cursor.insertText(f"{heading}  ", self._look(role.PlaceholderText, 0.45))
            cursor.insertText(text, self._look(ink, 1.0))
        cursor.endEditBlock()

    def _look(self, ink: QPalette.ColorRole, scale: float) -> QTextCharFormat:
        look = QTextCharFormat()
        look.setForeground(self.palette().color(ink))
        look.setFontPointSize(max(9.0, scale * self._size_pt))
        look.setFontWeight(QFont.Weight.Normal if scale < 1 else QFont.Weight.DemiBold)
        return look


class ConversationPanel(QWidget):
    compact_asked = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._dialogue = controller, controller.dialogue
        self._has_sounded, self._announced = False, ""
        self._microphone = button("", self.switch_microphone)
        self._microphone.setToolTip("Ctrl+M")
        self._level = QProgressBar(textVisible=False)
        self._level.setAccessibleName("Sound level")
        self._level.setFixedWidth(70)
        self.status = label(_OFF, "muted", wrap=True)
        self.compact = button("Compact", self.compact_asked.emit)
        self.compact.setToolTip("F11: a small window that stays on top")
        sizes = [
            button(text, partial(self.resize_text, step)) for text, step in (("A−", -1), ("A+", 1))
        ]
        for each, name in zip(sizes, ("Smaller text", "Larger text"), strict=True):
            each.setAccessibleName(name)
        tools = row(
            self._microphone, STRETCH, *sizes, button("New…", self._start_anew), self.compact
        )
        state = row(self._level, self.status)
        state.setStretch(1, 1)
        self.turns = TurnsView(controller)
        self.setLayout(flush(column(tools, state, self.turns)))
        self._dialogue.microphone_changed.connect(self._show_microphone)
        self._dialogue.heard.connect(self._announce)
        self._show_microphone(None)

    def switch_microphone(self) -> None:
        self._dialogue.listen(not self._dialogue.is_listening)

    def resize_text(self, steps: int) -> None:
        least, most = RANGES["text_pt"]
        size_pt = self._controller.settings.text_pt + steps * _TEXT_STEP_PT
        self._controller.change("text_pt", int(min(max(size_pt, least), most)))

    def _show_microphone(self, state: Waiting | Sound | None) -> None:
        retitle(self._microphone, f"Turn microphone {'on' if state is None else 'off'}")
        set_look(self._microphone, "primary" if state is None else "")
        self._level.setVisible(isinstance(state, Sound))
        match state:
            case Sound(level, hearing, paused):
                self._has_sounded |= level > 0
                self._level.setValue(round(100 * level))
                quiet = "Listening" if self._has_sounded else "No sound yet. Is it muted?"
                text = "Someone is speaking" if hearing else quiet
                text = "Not listening while your voice speaks" if paused else text
            case Waiting(text):
                if text != self.status.text() and state.is_problem:
                    announce(self, text)
            case None:
                text, self._has_sounded = _OFF, False
        self.status.setText(text)
        is_problem = isinstance(state, Waiting) and state.is_problem
        set_look(self.status, "warning" if is_problem else "muted")

    def _start_anew(self) -> None:
        question = "Erase this conversation and start a new one? Save it first to keep it."
        if self._dialogue.conversation.turns and is_confirmed(self, "New conversation", question):
            self._dialogue.start_anew()

    def _announce(self, caption: str) -> None:
        """A screen reader that speaks it is captioned in turn, and must not be set off again."""
        words = caption.partition(": ")[2]
        if fuzz.ratio(self._announced, words, processor=default_process) < _ECHO_LIKENESS:
            self._announced = caption
            announce(self, caption)
