"""The main window."""

import textwrap
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QFrame, QMainWindow, QTabWidget, QWidget

from gesture_app.speech.speaker import SpeechState
from gesture_app.ui.controller import Controller
from gesture_app.ui.empty_state import app_icon
from gesture_app.ui.files_tab import FilesTab
from gesture_app.ui.live_tab import LiveTab
from gesture_app.ui.settings_tab import SettingsTab
from gesture_app.ui.theme import apply_theme
from gesture_app.ui.widgets import announce, button, column, label, row, scrolling

_MESSAGE_MS = 5000


class MainWindow(QMainWindow):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._theme = controller.settings.theme
        apply_theme(self._theme)
        self.setWindowTitle("gesture-app")
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.live, self.files = LiveTab(controller), FilesTab(controller)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Sections")
        self.tabs.tabBar().setAccessibleName("Sections")
        pages = {"Live": self.live, "Files": self.files, "Settings": SettingsTab(controller)}
        for index, (title, page) in enumerate(pages.items()):
            self.tabs.addTab(scrolling(page, title), title)
            shortcut = QShortcut(QKeySequence(f"Ctrl+{index + 1}"), self)
            shortcut.activated.connect(partial(self.tabs.setCurrentIndex, index))
        QShortcut(QKeySequence("Esc"), self).activated.connect(controller.speaker.stop)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)

        self.problem, self._banner = label(look="warning", wrap=True), QFrame()
        self._banner.setObjectName("card")
        line = row(self.problem, button("Dismiss", self._banner.hide))
        line.setStretch(0, 1)
        self._banner.setLayout(line)
        self._banner.hide()
        body, layout = QWidget(), column(self.tabs, self._banner)
        layout.setContentsMargins(4, 0, 4, 0)
        body.setLayout(layout)
        self.setCentralWidget(body)
        self.speech, self.silence = label(), label(look="warning", wrap=True)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.speech)
        self.statusBar().addPermanentWidget(self.silence, 1)
        self.silence.hide()

        controller.failed.connect(self._show_problem)
        controller.told.connect(self._show_message)
        controller.speech_changed.connect(self._show_speech)
        controller.settings_changed.connect(self._follow_theme)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 800)))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.tabs.setCurrentIndex(1)
        self.files.add([Path(u.toLocalFile()) for u in event.mimeData().urls() if u.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.files.cancel(wait=True)
        self.controller.close()
        event.accept()

    def _follow_theme(self) -> None:
        if self._theme != self.controller.settings.theme:
            self._theme = self.controller.settings.theme
            self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self._theme)

    def _show_problem(self, message: str) -> None:
        self.problem.setText(message)
        self._banner.show()
        announce(self, message)

    def _show_message(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_MS)
        announce(self, message)

    def _show_speech(self, state: SpeechState) -> None:
        """A signer may not hear the voice, so show when it speaks and when it cannot."""
        saying = textwrap.shorten(state.saying, 60, placeholder="…")
        self.speech.setText(f"Speaking: {saying}" if saying and not state.problem else "")
        silence = f"Speech is silent. {state.problem}" if state.problem else ""
        if silence != self.silence.text():
            self.silence.setText(silence)
            self.silence.setVisible(bool(silence))
            announce(self, silence)
