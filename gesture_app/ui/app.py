"""Starting the window."""

import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from gesture_app.core.errors import explain
from gesture_app.core.settings import SettingsFile
from gesture_app.speech.voice import SystemVoice, Voice
from gesture_app.tasks.catalogue import TASKS
from gesture_app.ui.controller import Controller
from gesture_app.ui.window import MainWindow


def open_window(source: str | None, task: str, weights_dir: str, voice: Voice) -> MainWindow:
    QApplication.setStyle("Fusion")
    file = SettingsFile()
    settings = file.load()
    settings.task = task or (settings.task if settings.task in TASKS else "letters")
    settings.weights_dir = weights_dir or settings.weights_dir
    window = MainWindow(Controller(file, settings, voice))
    window.show()
    window.controller.start(source)
    window.live.panel.phrases.reload()
    window.live.seeing.ask_facing()
    return window


def run_window(source: str | None, task: str, weights_dir: str) -> int:
    app = QApplication(["gesture-app"])
    app.setDesktopFileName("gesture-app")
    window = open_window(source, task, weights_dir, SystemVoice())
    sys.excepthook = lambda kind, error, at: window.controller.failed.emit(explain(error))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, app.closeAllWindows))
    return app.exec()
