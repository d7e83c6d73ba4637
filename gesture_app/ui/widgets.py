"""Small builders that give every control a name and keep users' text plain."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from gesture_app.media.files import IMAGE_SUFFIXES, VIDEO_SUFFIXES

_PATTERNS = sorted(f"*{suffix}" for suffix in IMAGE_SUFFIXES | VIDEO_SUFFIXES)
MEDIA_FILTER = (
    f"Pictures and videos ({' '.join(_PATTERNS + [p.upper() for p in _PATTERNS])});;All files (*)"
)
_WIDEST_COLUMN_PX = 260
STRETCH = None
Part = QWidget | QLayout | None


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    """`look` is one of the object names that the theme styles."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(look)
    return made


def button(text: str, action: Callable[[], object], key: str = "", look: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setObjectName(look)
    made.setAccessibleName(text.rstrip("…"))
    made.setAutoDefault(True)  # Enter presses it, as Space does
    made.clicked.connect(lambda: action())
    if key:
        # Its own shortcut, since QPushButton drops one whenever its text changes.
        QShortcut(QKeySequence(key), made).activated.connect(made.click)
        made.setToolTip(key)
        made.setAccessibleDescription(f"Shortcut: {key}")
    return made


def retitle(made: QPushButton, text: str, name: str = "") -> None:
    made.setText(text)
    made.setAccessibleName(name or text)


def set_look(widget: QWidget, look: str) -> None:
    if look != widget.objectName():
        widget.setObjectName(look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def switch(text: str, changed: Callable[[bool], object], name: str = "") -> QCheckBox:
    """`changed` is called only for the user's own click."""
    made = QCheckBox(text)
    made.setAccessibleName(name or text)
    made.clicked.connect(lambda: changed(made.isChecked()))
    return made


class Choice(QComboBox):
    """A list of (text, value) pairs. `picked` is called only for the user's own choice."""

    def __init__(self, name: str, picked: Callable[[Any], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.activated.connect(lambda index: picked(self.itemData(index)))

    def offer(self, options: Iterable[tuple[str, Any]], current: object) -> None:
        options = list(options)
        if options != [(self.itemText(i), self.itemData(i)) for i in range(self.count())]:
            self.clear()
            for text, value in options:
                self.addItem(text, value)
        self.setCurrentIndex(max(0, self.findData(current)))


class Table(QTableWidget):
    """Read-only text. Tab leaves it, and the arrows move by row or `by_cell`."""

    def __init__(self, name: str, by_cell: bool = False) -> None:
        super().__init__()
        style_table(self, name)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        if by_cell:
            self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.horizontalHeader().setStretchLastSection(not by_cell)

    def show_rows(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.clear()
        self.setColumnCount(len(headings))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(list(headings))
        for down, cells in enumerate(rows):
            for across, text in enumerate(cells):
                self.setItem(down, across, QTableWidgetItem(text))
        for across in range(len(headings)):
            self.resizeColumnToContents(across)
            self.setColumnWidth(across, min(self.columnWidth(across) + 4, _WIDEST_COLUMN_PX))


def style_table(table: QTableView, name: str) -> None:
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.setCornerButtonEnabled(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.verticalHeader().hide()
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setHighlightSections(False)


def flush(layout: QBoxLayout) -> QBoxLayout:
    """Without margins."""
    layout.setContentsMargins(0, 0, 0, 0)
    return layout


def page_of(layout: QBoxLayout) -> QWidget:
    page = QWidget()
    page.setLayout(flush(layout))
    return page


def lines_list(name: str) -> QListWidget:
    """Text to review a line at a time."""
    made = QListWidget()
    made.setAccessibleName(name)
    made.setObjectName("lines")
    made.setWordWrap(True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def row(*parts: Part) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts)


def column(*parts: Part) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts)


def card(heading: str, *parts: Part) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    frame.setAccessibleName(heading)
    layout = column(label(heading, "heading"), *parts)
    layout.setContentsMargins(14, 12, 14, 12)
    frame.setLayout(layout)
    return frame


def scrolling(page: QWidget, name: str) -> QScrollArea:
    """Lets a page be used on a screen that is too small for it."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setAccessibleName(name)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def _fill(layout: QBoxLayout, parts: Iterable[Part]) -> QBoxLayout:
    layout.setSpacing(8)
    for part in parts:
        if part is STRETCH:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def announce(widget: QWidget, text: str, cuts_in: bool = False) -> None:
    """Tell a screen reader or braille display."""
    if text and QAccessible.isActive():
        event = QAccessibleAnnouncementEvent(widget, text)
        if cuts_in:
            event.setPoliteness(QAccessible.AnnouncementPoliteness.Assertive)
        QAccessible.updateAccessibility(event)


def is_confirmed(parent: QWidget, title: str, question: str) -> bool:
    """For what cannot be undone. Enter and Escape both say no."""
    yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
    return QMessageBox.question(parent, title, question, yes | no, no) == yes


def ask_where_to_save(parent: QWidget, title: str, name: str, *other_suffixes: str) -> Path | None:
    kinds = {f"{s[1:].upper()} (*{s})": s for s in (Path(name).suffix, *other_suffixes)}
    chosen, kind = QFileDialog.getSaveFileName(parent, title, name, ";;".join(kinds))
    if not chosen:
        return None
    path = Path(chosen)
    # Not every dialog adds the chosen kind's suffix. Only the typed name was cleared to be
    # replaced.
    suffixed = Path(chosen + kinds.get(kind, ""))
    return path if path.suffix.lower() in kinds.values() or suffixed.exists() else suffixed
