"""Saved phrases: their buttons, their keys and their editor."""

import textwrap
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QMenu, QPlainTextEdit, QWidget

from gesture_app.core.errors import UserError, explain
from gesture_app.speech.saved_phrases import STARTING_PHRASES, read_phrases, save_phrases
from gesture_app.tasks.conversation import PHRASE
from gesture_app.ui.controller import Controller
from gesture_app.ui.widgets import STRETCH, button, column, flush, label, page_of, retitle, row

KEYS = [f"Shift+F{number}" for number in range(1, 10)]
_BUTTONS, _BUTTON_CHARACTERS = 3, 24


class PhraseEditor(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Saved phrases")
        self.lines = QPlainTextEdit(tabChangesFocus=True)
        self.lines.setObjectName("small")
        self.lines.setAccessibleName("Phrases, one a line")
        self.problem = label(look="warning", wrap=True)
        advice = label(f"One phrase a line. {KEYS[0]} to {KEYS[-1]} say the first nine.", "muted")
        keep = button("Keep", self._keep, look="primary")
        actions = row(STRETCH, button("Cancel", self.reject), keep)
        self.setLayout(column(advice, self.lines, self.problem, actions))
        self.resize(560, 380)

    def _keep(self) -> None:
        try:
            save_phrases(self.lines.toPlainText().splitlines())
            self.accept()
        except (UserError, OSError) as error:
            self.problem.setText(explain(error))


class PhraseBar(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._phrases = list(STARTING_PHRASES)
        self._buttons = [button("", partial(self.say, place)) for place in range(_BUTTONS)]
        self.quick = page_of(row(*self._buttons))
        self._menu, more = QMenu(self), button("Phrases", lambda: None)
        self._menu.aboutToShow.connect(self.reload)
        more.setMenu(self._menu)
        self.editor = PhraseEditor(self)
        self.editor.accepted.connect(self.reload)
        self.setLayout(flush(row(self.quick, more)))

    def install_keys(self, window: QWidget) -> None:
        """They belong to the window, and so work on every tab."""
        for place, key in enumerate(KEYS):
            shortcut = QShortcut(QKeySequence(key), window, autoRepeat=False)
            shortcut.activated.connect(partial(self.say, place))

    def say(self, place: int) -> None:
        if place < len(self._phrases):
            self._controller.dialogue.say(self._phrases[place], PHRASE, cuts_in=True)

    def reload(self) -> None:
        """A file that cannot be read leaves the phrases as they were."""
        try:
            self._phrases = read_phrases()
        except (UserError, OSError) as error:
            self._controller.failed.emit(explain(error))
        self._menu.clear()
        for place, phrase in enumerate(self._phrases):
            key = "".join(KEYS[place : place + 1])
            self._menu.addAction(f"{_short(phrase, 60)}\t{key}", partial(self.say, place))
        self._menu.addSeparator()
        self._menu.addAction("Edit phrases…", self.edit)
        for place, each in enumerate(self._buttons):
            each.setVisible(place < len(self._phrases))
        for each, phrase, key in zip(self._buttons, self._phrases, KEYS, strict=False):
            retitle(each, _short(phrase, _BUTTON_CHARACTERS), f"Say: {phrase}")
            each.setToolTip(key)

    def edit(self) -> None:
        self.editor.lines.setPlainText("\n".join(self._phrases))
        self.editor.problem.clear()
        self.editor.open()


def _short(phrase: str, most: int) -> str:
    cut = textwrap.shorten(phrase, most, placeholder="…")
    return (f"{phrase[: most - 1]}…" if cut == "…" else cut).replace("&", "&&")
