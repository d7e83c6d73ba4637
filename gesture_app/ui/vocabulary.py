"""Browsing the signs that the model knows, and switching some off to sharpen the rest."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from gesture_app.ui.controller import Controller
from gesture_app.ui.sign_player import SignPlayer
from gesture_app.ui.widgets import button, column, flush, label, row

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Vocabulary(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._examples: Mapping[str, np.ndarray | None] = {}
        self.search = QLineEdit(placeholderText="Find a sign")
        self.search.setAccessibleName("Find a sign")
        self.search.textChanged.connect(self._filter)
        self.glosses, self.player = QListWidget(), SignPlayer()
        self.glosses.setAccessibleName("Signs; Space switches one on or off")
        self.glosses.setMinimumHeight(40)
        self.glosses.itemChanged.connect(self._remember)
        self.glosses.currentItemChanged.connect(self._play)
        self.glosses.itemActivated.connect(self._play)
        self.glosses.itemClicked.connect(self._play)
        self._count = label(look="muted")
        switches = row(
            self._count,
            button("All on", lambda: self._switch_shown(_ON)),
            button("All off", lambda: self._switch_shown(_OFF)),
        )
        layout = column(self.player, self.search, self.glosses, switches)
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        self.setLayout(flush(layout))

    def show_examples(self, examples: Mapping[str, np.ndarray | None]) -> None:
        same_glosses, self._examples = list(examples) == list(self._examples), examples
        if same_glosses:
            return
        self.glosses.clear()
        for gloss in examples:
            item = QListWidgetItem(gloss)
            item.setCheckState(_OFF if gloss in self._controller.settings.signs_off else _ON)
            self.glosses.addItem(item)
        self._filter(self.search.text())
        self._show_count()

    def _items(self) -> list[QListWidgetItem]:
        return [self.glosses.item(index) for index in range(self.glosses.count())]

    def _filter(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.strip().lower() not in item.text().lower())
        shown = [item for item in self._items() if not item.isHidden()]
        if shown:
            self.glosses.setCurrentItem(shown[0])

    def _play(self, item: QListWidgetItem | None) -> None:
        self.player.play(self._examples.get(item.text()) if item else None)

    def _switch_shown(self, state: Qt.CheckState) -> None:
        self.glosses.blockSignals(True)
        for item in self._items():
            if not item.isHidden():
                item.setCheckState(state)
        self.glosses.blockSignals(False)
        self._remember()

    def _remember(self) -> None:
        of_other_models = set(self._controller.settings.signs_off) - set(self._examples)
        off = {item.text() for item in self._items() if item.checkState() == _OFF}
        self._controller.change("signs_off", sorted(off | of_other_models))
        self._show_count()

    def _show_count(self) -> None:
        self._count.setText(f"{sum(item.checkState() == _ON for item in self._items())} on")
