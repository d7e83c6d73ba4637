"""Saying which control has the focus, for a blind user who runs no screen reader."""

from PySide6.QtCore import QMetaObject, QObject, SignalInstance
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QWidget,
)

from gesture_app.core.remark import Priority, Remark
from gesture_app.tasks.catalogue import TASKS
from gesture_app.ui.controller import Controller

_MOST_COLUMNS = 12


class SelfVoicing(QObject):
    """It speaks in the seeing tasks only, and only while the app's own voice is the output."""

    def __init__(self, controller: Controller, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self._turn = 0
        self._watched: list[QMetaObject.Connection] = []
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._on_focus)

    def _on_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        for connection in self._watched:
            QObject.disconnect(connection)
        self._watched = []
        if new is None:
            return
        if old is not None:
            self._say(", ".join(filter(None, (new.accessibleName(), _role(new), _value(new)))))
        self._watched = [
            signal.connect(lambda *_: self._say(_value(new))) for signal in _changes(new)
        ]

    def _say(self, text: str) -> None:
        self._turn = turn = self._turn + 1
        teller = self._controller.teller
        if text and teller.uses_voice and TASKS[self._controller.settings.task].sees:
            teller.voice([Remark(text, Priority.WORD, lambda: self._turn == turn)])


def _role(widget: QWidget) -> str:
    if isinstance(widget, QAbstractButton):
        return "" if widget.isCheckable() else "button"
    if isinstance(widget, QComboBox | QAbstractItemView):
        return "list"
    return "edit" if isinstance(widget, QLineEdit) else ""


def _value(widget: QWidget) -> str:
    match widget:
        case QAbstractButton() if widget.isCheckable():
            return "on" if widget.isChecked() else "off"
        case QComboBox():
            return widget.currentText()
        case QAbstractSpinBox() | QLineEdit():
            return widget.text()
        case QTabBar():
            return widget.tabText(widget.currentIndex())
        case QAbstractItemView() if (index := widget.currentIndex()).isValid():
            cells = (index.siblingAtColumn(n).data() for n in range(_MOST_COLUMNS))
            return ", ".join(str(cell) for cell in cells if cell)
    return ""


def _changes(widget: QWidget) -> list[SignalInstance]:
    match widget:
        case QAbstractButton():
            return [widget.toggled]
        case QComboBox():
            return [widget.currentIndexChanged]
        case QAbstractSpinBox():
            return [widget.lineEdit().textChanged]
        case QTabBar():
            return [widget.currentChanged]
        case QAbstractItemView():
            return [widget.selectionModel().currentRowChanged]
    return []
