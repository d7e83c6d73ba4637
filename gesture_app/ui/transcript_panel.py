"""The transcript, its word suggestions and its buttons."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QSizePolicy, QWidget

from gesture_app.core.finding import Finding
from gesture_app.tasks.transcript import Transcript
from gesture_app.tasks.words import suggest
from gesture_app.ui.controller import Controller
from gesture_app.ui.widgets import STRETCH, announce, ask_where_to_save, button, column, label, row

_ROOM_FOR_TWO_LINES_PX = 600


class TranscriptPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.transcript = Transcript()
        self.editor = QPlainTextEdit(placeholderText="Your words appear here")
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
            button("Copy", self._copy, "Ctrl+Shift+C"),
            button("Save…", self._save, "Ctrl+S"),
            button("Speak", self._speak_all, "Ctrl+Return", "primary"),
        ]
        offers = QWidget()  # it takes the room that is left, so offers never widen the window
        offers.setLayout(line := row(self._offer_title, *self._offers, STRETCH))
        line.setContentsMargins(0, 0, 0, 0)
        offers.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        actions = row(offers, self._undo, *self._need_text)
        actions.setStretch(0, 1)
        layout = column(self.editor, actions)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._refresh()

    def commit(self, found: Finding) -> None:
        word = self.transcript.commit(found)
        self._controller.say_unless_muted(word)
        announce(self, word)
        self._undecided = []
        self._refresh()

    def correct(self, wrong: str, right: str) -> None:
        """What was already spoken is spoken again as it now stands."""
        if self.transcript.correct(wrong, right) and not self.transcript.is_open:
            self._controller.say_unless_muted(right if right[1:] else self.transcript.last_word)
        self._refresh()

    def offer_signs(self, sign: Finding) -> None:
        """Show the three likeliest signs to pick from. Nothing is written until one is picked."""
        self._undecided = [sign.label, *(other.label for other in sign.alternatives[:2])]
        announce(self, f"Which sign: {', '.join(self._undecided)}?")
        self._refresh()

    def fit(self, room_px: int) -> None:
        """Two lines of text, or one when the window is low."""
        lines = 2 if room_px >= _ROOM_FOR_TWO_LINES_PX else 1
        self.editor.setFixedHeight(lines * self.editor.fontMetrics().lineSpacing() + 26)

    def undo(self) -> None:
        self.transcript.undo()
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep the editor from claiming Ctrl+Z, so that it reaches the Undo button."""
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Undo)
        )

    def _take_typing(self) -> None:
        self.transcript.edit(self.editor.toPlainText())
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
        self._undo.setEnabled(self.transcript.can_undo)
        for each in self._need_text:
            each.setEnabled(bool(text))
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

    def _accept(self, index: int) -> None:
        word = self._offered[index]
        if self._undecided:
            self.transcript.add_word(word)
        else:
            self.transcript.replace_last_word(word)
        self._undecided = []
        self._controller.say_unless_muted(word)
        self._refresh()

    def _speak_all(self) -> None:
        self._controller.say(self.editor.textCursor().selectedText() or self.transcript.text)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.transcript.text.strip())
        self._controller.told.emit("Copied the transcript.")

    def _save(self) -> None:
        if path := ask_where_to_save(self, "Save the transcript", "transcript.txt"):
            self._controller.save(path, self.transcript.text.strip() + "\n")
