"""The transcript, its word suggestions and its buttons."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence, QPalette, QShortcut, QTextCursor
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QPlainTextEdit,
    QSizePolicy,
    QTextEdit,
    QWidget,
)

from gesture_app.core.finding import Finding
from gesture_app.tasks.conversation import REPEATED, SIGNED, TYPED
from gesture_app.tasks.transcript import Transcript
from gesture_app.tasks.words import suggest
from gesture_app.ui.controller import Controller
from gesture_app.ui.phrase_bar import PhraseBar
from gesture_app.ui.widgets import (
    STRETCH,
    announce,
    ask_where_to_save,
    button,
    column,
    flush,
    label,
    page_of,
    row,
    switch,
)

_WINDOW_LINES = 17  # a window lower than this many lines gives the editor only one


class TranscriptPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.transcript = Transcript()
        self._how = TYPED  # of what is still to be said
        self._size_pt = 0
        self.editor = QPlainTextEdit()
        self.editor.setAccessibleName("Transcript")
        self.editor.setTabChangesFocus(True)
        self.editor.setUndoRedoEnabled(False)  # one history serves spelling and typing alike
        self.editor.installEventFilter(self)
        self.editor.textChanged.connect(self._take_typing)
        self._offered: list[str] = []
        self._undecided: list[str] = []
        self._offer_title = label("Did you mean", "muted")
        self._offers = [button("", partial(self._accept, n), f"Alt+{n + 1}") for n in range(3)]
        for key, offer in enumerate(self._offers, 1):  # the bare digit too, outside the editor
            QShortcut(QKeySequence(str(key)), offer).activated.connect(offer.click)
        self._undo = button("Undo", self.undo, "Ctrl+Z")
        self._need_text = [
            button("Clear", lambda: self.editor.clear(), "Ctrl+L"),
            button("Speak", self._speak, "Ctrl+Return", "primary"),
        ]
        self._keeping = [
            button("Copy", self._copy, "Ctrl+Shift+C"),
            button("Save…", self._save, "Ctrl+S"),
        ]
        clear, speak = self._need_text
        # It takes the room that is left, so offers never widen the window.
        offers = page_of(row(self._offer_title, *self._offers, STRETCH))
        offers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._actions = row(offers, row(self._undo, clear, *self._keeping, speak))
        self._actions.setStretch(0, 1)
        self.phrases = PhraseBar(controller)
        self._confirm = switch("Confirm before speaking", partial(controller.change, "confirm"))
        above = row(self.phrases, STRETCH, self._confirm)
        self.setLayout(flush(column(above, self.editor, self._actions)))
        controller.settings_changed.connect(self._show_settings)
        controller.dialogue.changed.connect(lambda place: self._refresh_buttons())
        self._show_settings()

    def commit(self, found: Finding) -> None:
        word = self.transcript.commit(found)
        self._how = SIGNED
        self._say_word(word)
        announce(self, word)
        self._undecided = []
        self._refresh()

    def correct(self, wrong: str, right: str) -> None:
        """What was already spoken is spoken again as it now stands."""
        if self.transcript.correct(wrong, right) and not self.transcript.is_open:
            self._say_word(right if right[1:] else self.transcript.last_word)
        self._refresh()

    def offer_signs(self, sign: Finding) -> None:
        """Show the three likeliest signs to pick from. Nothing is written until one is picked."""
        self._undecided = [sign.label, *(other.label for other in sign.alternatives[:2])]
        announce(self, f"Which sign: {', '.join(self._undecided)}?")
        self._refresh()

    def fit(self) -> None:
        """Two lines of text, or one when the window is low."""
        line_px = self.editor.fontMetrics().lineSpacing()
        lines = 2 if self.window().height() >= _WINDOW_LINES * line_px else 1
        self.editor.setFixedHeight(lines * line_px + 26)

    def set_compact(self, on: bool) -> None:
        self.phrases.quick.setVisible(not on)
        way = QBoxLayout.Direction
        self._actions.setDirection(way.TopToBottom if on else way.LeftToRight)
        self._actions.setStretch(0, int(not on))

    def undo(self) -> None:
        self.transcript.undo()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter speaks. The editor may not claim Ctrl+Z, which is the Undo button's."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return event.matches(QKeySequence.StandardKey.Undo)
        is_enter = event.matches(QKeySequence.StandardKey.InsertParagraphSeparator)
        if is_enter and event.type() == QEvent.Type.KeyPress:
            self._send()
        return is_enter

    def _show_settings(self) -> None:
        settings = self._controller.settings
        self._confirm.setChecked(settings.confirm)
        self.editor.setPlaceholderText(
            "Sign or type, then press Enter" if settings.confirm else "Sign or type here"
        )
        if self._size_pt != settings.text_pt:
            self._size_pt = settings.text_pt
            self.editor.setStyleSheet(f"QPlainTextEdit {{ font-size: {self._size_pt:.0f}pt; }}")
            self.editor.ensurePolished()
            self.fit()
        self._refresh()

    def _say_word(self, word: str) -> None:
        if word and not self._controller.settings.confirm:
            self._controller.dialogue.sign(word)
            self.transcript.note_said(word)
            self._how = TYPED

    def _send(self) -> None:
        """In a conversation the words move up into it, and leave the editor empty."""
        if self._controller.settings.conversation:
            words = self.transcript.unsaid
            self.transcript.edit("")
        else:
            words = self.transcript.take_unsaid()
        self._controller.dialogue.say(words, self._how)
        self._how = TYPED
        self._refresh()

    def _take_typing(self) -> None:
        self.transcript.edit(self.editor.toPlainText())
        self._how = self._how if self.transcript.unsaid else TYPED
        self._refresh()

    def _refresh(self) -> None:
        text, shown = self.transcript.text, self.editor.toPlainText()
        if text != shown:
            self.editor.blockSignals(True)
            if text.startswith(shown):  # appending leaves a correction in progress undisturbed
                end = QTextCursor(self.editor.document())
                end.movePosition(QTextCursor.MoveOperation.End)
                end.insertText(text[len(shown) :])
            else:
                self.editor.setPlainText(text)
                self.editor.moveCursor(QTextCursor.MoveOperation.End)
            self.editor.blockSignals(False)
            self.editor.ensureCursorVisible()
        self._dim_what_was_said()
        self._refresh_buttons()
        word = self.transcript.last_word
        spelled = word.isupper()  # signs are written in lower case, and need no correcting
        self._offered = self._undecided or suggest(word * spelled, finished=text[-1:].isspace())
        self._offer_title.setText("Which sign?" if self._undecided else "Did you mean")
        self._offer_title.setVisible(bool(self._offered))
        for index, offer in enumerate(self._offers):
            offer.setVisible(index < len(self._offered))
        for key, (offer, word) in enumerate(zip(self._offers, self._offered, strict=False), 1):
            offer.setText(f"{key}  {word.replace('&', '&&')}")
            offer.setAccessibleName(f"Use the word {word}")

    def _refresh_buttons(self) -> None:
        self._undo.setEnabled(self.transcript.can_undo)
        for each in self._need_text:
            each.setEnabled(bool(self.transcript.text))
        for each in self._keeping:
            each.setEnabled(bool(self.transcript.text) or self._keeps_conversation)

    @property
    def _keeps_conversation(self) -> bool:
        controller = self._controller
        return controller.settings.conversation and bool(controller.dialogue.conversation.turns)

    @property
    def _is_composing(self) -> bool:
        """Whether the editor holds a sentence in the making, and not the whole transcript."""
        return self._controller.settings.conversation or self._controller.settings.confirm

    def _dim_what_was_said(self) -> None:
        said: Any = QTextEdit.ExtraSelection()
        said.format.setForeground(self.palette().color(QPalette.ColorRole.PlaceholderText))
        cursor, text = QTextCursor(self.editor.document()), self.transcript.text
        units = len(text[: self.transcript.said_to].encode("utf-16-le", "replace")) // 2
        cursor.setPosition(units, QTextCursor.MoveMode.KeepAnchor)
        said.cursor = cursor
        self.editor.setExtraSelections([said] * self._is_composing)

    def _accept(self, index: int) -> None:
        word = self._offered[index]
        if self._undecided:
            self.transcript.add_word(word)
        else:
            self.transcript.replace_last_word(word)
        self._how = SIGNED if self._undecided else self._how
        self._undecided = []
        self._say_word(word)
        self._refresh()

    def _speak(self) -> None:
        selected = self.editor.textCursor().selectedText()
        if self._is_composing and self.transcript.unsaid and not selected:
            self._send()
        else:
            how = self._how if self.transcript.unsaid else REPEATED
            self._controller.dialogue.say(selected or self.transcript.text, how)
            self.transcript.note_said(selected or self.transcript.unsaid)

    def _kept_text(self) -> str:
        if self._keeps_conversation:
            return self._controller.dialogue.conversation.as_text().strip()
        return self.transcript.text.strip()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._kept_text())
        self._controller.told.emit("Copied the transcript.")

    def _save(self) -> None:
        """Only what was said has times, so subtitles always come from the conversation."""
        controller = self._controller
        path = ask_where_to_save(self, "Save the transcript", "transcript.txt", ".srt")
        if path is None:
            return
        if path.suffix.lower() != ".srt":
            controller.save(path, self._kept_text() + "\n")
        elif subtitles := controller.dialogue.conversation.as_srt():
            controller.save(path, subtitles)
        else:
            controller.failed.emit("Nothing has been said yet to subtitle. Save it as text.")
