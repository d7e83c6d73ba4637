"""The window as someone uses it who cannot see it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tests.staging import film, page

CTRL, KEY = Qt.KeyboardModifier.ControlModifier, Qt.Key


@pytest.fixture
def press(qtbot, user):
    """Presses a key, and waits for a phrase that has not been said before it."""

    def press_and_hear(window, key, phrase, modifier=Qt.KeyboardModifier.NoModifier):
        spoken = window.controller.speaker.voice.spoken
        spoken.clear()
        qtbot.keyClick(QApplication.focusWidget() or window, key, modifier)
        user.wait(lambda: any(phrase in line for line in spoken))

    return press_and_hear


def test_from_first_start_to_a_described_and_found_thing(start, user, press, qtbot, coco):
    window = start(coco("stop sign"), first_time=True)
    user.wait(lambda: "F1" in "".join(window.controller.speaker.voice.spoken))
    press(window, KEY.Key_F3, "Which way does the camera face?")
    press(window, "2", "faces away")
    window.controller.open(str(coco("stop sign")))
    user.wait(lambda: "a stop sign on your left" in window.controller.speaker.voice.spoken)
    assert not window.live.preview.mirrored and not window.live.seeing.question.isVisible()
    press(window, KEY.Key_F3, "a stop sign on your left")
    press(window, KEY.Key_F5, "a stop sign on your left")
    press(window, KEY.Key_F7, "percent")
    press(window, KEY.Key_Down, "people and vehicles only", CTRL)
    press(window, "F", "Find a thing", CTRL)
    qtbot.keyClicks(QApplication.focusWidget(), "the Stop sign")
    press(window, KEY.Key_Return, "Finding stop sign")
    window.controller.open(str(coco("stop sign")))
    user.wait(lambda: "left" in window.controller.speaker.voice.spoken)
    qtbot.keyClick(window, KEY.Key_Escape)
    assert window.controller.wanted == ""
    press(window, "G", "gender are off", CTRL)
    press(window, KEY.Key_F1, "F6: the colour in the middle")
    saved = window.controller.file.load()
    assert (saved.camera_faces, saved.guess_gender, saved.welcomed) == ("away", False, True)


def test_a_pasted_picture_is_read_reviewed_and_spelled(start, press):
    window = start()
    QApplication.clipboard().clear()
    press(window, "V", "no picture on the clipboard", CTRL)
    sheet = page(("Room 4b", 50, 100), ("Ring twice", 50, 200), size_px=(333, 300))
    picture = QImage(sheet.data, 333, 300, sheet.strides[0], QImage.Format.Format_RGB888)
    QApplication.clipboard().setImage(picture.copy())
    press(window, "V", "Ring twice", CTRL)
    press(window, "H", "History, list, Room 4b", CTRL)
    press(window, KEY.Key_F8, "capital R, O, O, M, space, 4, B")
    press(window, KEY.Key_Down, "Ring twice")


def test_errors_are_spoken_or_go_to_the_screen_reader(start, user, press, qtbot):
    window = start()
    voice = window.controller.speaker.voice
    window.controller.failed.emit("The disk is full.")
    user.wait(lambda: "The disk is full." in voice.spoken)
    press(window, KEY.Key_F9, "F9 brings this voice back")
    with qtbot.waitSignal(window.controller.teller.announced) as announced:
        window.controller.failed.emit("Still full.")
    history = window.live.seeing.history
    assert announced.args[0] == "Still full" and "Still full." not in voice.started
    assert history.item(history.count() - 1).text() == "Still full."


@pytest.mark.skipif(sys.platform != "linux", reason="AT-SPI is Linux's accessibility bus")
def test_through_at_spi_every_control_has_a_name_a_role_and_a_place_in_order(home, coco, tmp_path):
    home.mkdir()
    stored = {
        "format_version": 1,
        "output": "screen reader",
        "camera_faces": "away",
        "welcomed": True,
    }
    (home / "settings.json").write_text(json.dumps(stored))
    clip = film((coco("stop sign"), 1), fps=5).save(tmp_path / "sign.mp4")
    app = [sys.executable, "-m", "gesture_app", "--task", "scene", "--source", clip]
    probe = [
        "/usr/bin/python3",
        Path(__file__).with_name("at_spi_probe.py"),
        tmp_path / "seen.json",
    ]
    private = {
        "QT_QPA_PLATFORM": "xcb",
        "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        "XDG_RUNTIME_DIR": str(tmp_path),
    }
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24", "dbus-run-session", *probe, *app]
    subprocess.run(command, env={**os.environ, **private}, timeout=200, check=True)
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert "a stop sign on your left" in seen["announced"]
    assert len(seen["tabs"]) == 6
    for tab in seen["tabs"]:
        assert [c for c in tab["controls"] if not c["name"] or c["role"] == "unknown"] == []
        stops = tab["stops"]
        assert len(stops) > 3 and all(stop["name"] for stop in stops)
        for before, after in zip(stops, stops[1:], strict=False):  # noqa: RUF007
            # Each stop is lower down, or further right: never back to something already passed.
            assert after["top"] >= before["bottom"] - 2 or after["left"] >= before["right"] - 2, (
                before,
                after,
            )
