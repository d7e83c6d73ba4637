from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from gesture_app.core.settings import SettingsFile
from gesture_app.media import cameras
from gesture_app.ui.app import open_window
from tests.helpers import RecordingVoice


@pytest.fixture
def start(qtbot, weights, monkeypatch):
    """Opens the real window, with no camera and a voice that notes its lines."""
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: [])
    windows = []

    def open_one(source=None, first_time=False):
        file = SettingsFile()
        file.save(replace(file.load(), welcomed=not first_time))
        windows.append(open_window(source and str(source), "", "", RecordingVoice()))
        windows[-1].activateWindow()
        qtbot.waitUntil(windows[-1].isActiveWindow)
        return windows[-1]

    yield open_one
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def user(qtbot, monkeypatch):
    def find(window, name):
        return next(
            w
            for w in window.findChildren(QWidget)
            if w.accessibleName() == name
            and w.isVisible()
            and w.focusPolicy() != Qt.FocusPolicy.NoFocus
        )

    def press(window, name):
        qtbot.mouseClick(find(window, name), Qt.MouseButton.LeftButton)

    def save(window, name, path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        press(window, name)

    def wait(condition):
        qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    return SimpleNamespace(find=find, press=press, save=save, wait=wait)
