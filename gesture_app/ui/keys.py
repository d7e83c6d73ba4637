"""The keys that work everywhere, and the list that F1 shows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from gesture_app.ui.teller import Teller
from gesture_app.ui.widgets import STRETCH, button, column, lines_list, row

_ALSO = {"Ctrl+=": ["Ctrl++"]}


class Key(NamedTuple):
    """One without an `action` belongs to a button, and is only listed."""

    keys: str
    purpose: str
    action: Callable[[], object] | None = None


def install(window: QWidget, keys: Sequence[Key]) -> None:
    for key in keys:
        if key.action:
            for keys_text in (key.keys, *_ALSO.get(key.keys, ())):
                QShortcut(QKeySequence(keys_text), window).activated.connect(key.action)


class KeyList(QDialog):
    def __init__(self, parent: QWidget, keys: Sequence[Key], teller: Teller) -> None:
        super().__init__(parent)
        self._teller = teller
        self._lines = [f"{key.keys}: {key.purpose}" for key in keys]
        self.setWindowTitle("Keys")
        self.list = lines_list("Keys")
        self.list.addItems(self._lines)
        self.list.setCurrentRow(0)
        self.list.currentRowChanged.connect(teller.hush)
        self.finished.connect(teller.hush)
        self.setLayout(column(self.list, row(STRETCH, button("Close", self.reject))))
        self.resize(560, 620)

    def tell(self) -> None:
        self.open()
        self.list.setFocus()
        said = (
            line.replace("Ctrl", "Control").replace("+-", " minus").replace("+", " ")
            for line in self._lines
        )
        self._teller.read_out(["Keys. Escape closes this list.", *said])
