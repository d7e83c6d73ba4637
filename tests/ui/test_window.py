import csv
import json
import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from gesture_app.core.errors import UserError
from gesture_app.core.finding import Finding, Guess
from gesture_app.models.library import find_model

CTRL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier


def spoken(window):
    return window.controller.speaker.voice.spoken


def spell(window, word):
    for kind, label in [*(("letter", letter) for letter in word), ("word", word)]:
        window.live.panel.commit(Finding(kind, label, 1.0, True))


def drop(window, *paths):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *keys))


def test_a_clip_as_camera_is_spelled_shown_and_spoken(start, user, ball_clip):
    window = start(ball_clip)
    user.wait(lambda: window.live.preview.reading.skin_mask is not None)
    assert not window.grab().isNull()
    user.wait(lambda: spoken(window))
    assert (window.live.panel.editor.toPlainText(), spoken(window)) == ("BALL ", ["ball"])
    assert set("ABY") <= set(window.live.chart.shapes)


def test_no_camera_is_shown_and_announced(start, user):
    window = start()
    user.wait(lambda: spoken(window))
    assert window.live.empty.isVisible()
    assert spoken(window) == [window.live.empty.title.text()] == ["No camera was found"]


def test_a_correction_is_offered_and_only_taken_on_request(start, user, qtbot):
    window = start()
    editor = window.live.panel.editor
    spell(window, "COFEE")
    assert editor.toPlainText() == "COFEE "
    qtbot.keyClick(editor, "1", ALT)
    assert editor.toPlainText() == "COFFEE "
    user.wait(lambda: spoken(window)[-2:] == ["cofee", "coffee"])
    editor.setFocus()
    qtbot.keyClick(editor, "Z", CTRL)
    assert editor.toPlainText() == "COFEE "


def test_the_transcript_is_edited_copied_saved_cleared_and_restored(start, user, qtbot, tmp_path):
    window = start()
    editor = window.live.panel.editor
    spell(window, "HI")
    qtbot.keyClicks(editor, "<b>")
    user.press(window, "Copy")
    user.save(window, "Save", tmp_path / "é.txt")
    assert QApplication.clipboard().text() == (tmp_path / "é.txt").read_text().strip() == "HI <b>"
    user.save(window, "Save", tmp_path / "é.txt" / "impossible.txt")
    assert window.problem.isVisible() and "Could not write" in window.problem.text()
    user.press(window, "Clear")
    assert editor.toPlainText() == ""
    user.press(window, "Undo")
    assert editor.toPlainText() == "HI <b>"


def test_one_key_switches_to_signs_which_join_the_same_transcript(
    start, user, qtbot, sentence_clip
):
    window = start()
    spell(window, "ANNA")
    qtbot.keyClick(window, Qt.Key.Key_F2)
    user.wait(window.live.vocabulary.isVisible)
    window.controller.open(str(sentence_clip))
    user.wait(lambda: "please" in spoken(window))
    assert window.live.panel.editor.toPlainText() == "ANNA want milk please "


def test_a_close_call_is_picked_by_one_key(start, user, qtbot):
    window = start()
    others = (Guess("good", 0.3), Guess("bad", 0.2))
    window.live.panel.offer_signs(Finding("sign", "thank you", 0.35, False, alternatives=others))
    assert window.live.panel.editor.toPlainText() == ""
    window.tabs.setFocus()
    qtbot.keyClick(window, "2")
    user.wait(lambda: "good" in spoken(window))
    assert window.live.panel.editor.toPlainText() == "good "


def test_signs_are_browsed_played_and_switched_off(start, user, qtbot):
    window = start()
    qtbot.keyClick(window, Qt.Key.Key_F2)
    vocabulary = window.live.vocabulary
    user.wait(vocabulary.isVisible)
    qtbot.keyClicks(vocabulary.search, "thank y")
    assert vocabulary.glosses.currentItem().text() == "thank you"
    first = vocabulary.player.grab().toImage()
    user.wait(lambda: vocabulary.player.grab().toImage() != first)
    qtbot.keyClick(vocabulary.glosses, Qt.Key.Key_Space)
    only = window.controller.choice().only
    assert "hello" in only and "thank you" not in only
    assert window.controller.file.load().signs_off == ["thank you"]


def test_silence_is_explained(start, user, photo):
    window = start(photo("Y"))
    window.controller.speaker.voice.failures = [UserError("No speaker was found.")]
    user.wait(window.status.silence.isVisible)
    assert "No speaker" in window.status.silence.text()
    assert window.live.panel.editor.toPlainText() == "Y "


def test_dropped_files_are_read_shown_spoken_and_exported(
    start, user, photo, ball_clip, tmp_path, monkeypatch
):
    window = start()
    monkeypatch.chdir(tmp_path)
    shutil.copy(photo("A"), "=1+1.jpg")
    (tmp_path / "bad.png").touch()
    drop(window, "=1+1.jpg", "bad.png", ball_clip)
    user.wait(lambda: not window.files.busy)
    assert window.files.status.text() == "Done. Read: 2. Failed: 1."
    for row, has_picture in enumerate([True, False, True]):
        window.files.table.selectRow(row)
        assert (window.files.preview.frame is not None) == has_picture
    user.press(window, "Speak")
    user.wait(lambda: "ball" in spoken(window))
    user.save(window, "Export CSV", tmp_path / "r.csv")
    user.save(window, "Export JSON", tmp_path / "r.json")
    first = next(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert (first["file"], first["label"]) == ("'=1+1.jpg", "A")
    assert [r["text"] for r in json.loads((tmp_path / "r.json").read_text())] == ["A", "", "BALL"]


def test_a_long_batch_is_cancelled_keeping_its_results(start, user, data):
    window = start()
    drop(window, data / "handshapes" / "validation")
    user.wait(lambda: window.files.model.results)
    user.press(window, "Cancel")
    user.wait(lambda: not window.files.busy)
    assert window.files.status.text().startswith("Cancelled")
    assert 0 < len(window.files.model.results) < 2000
    drop(window, data / "handshapes" / "validation")  # closing must end this one


def test_models_swap_live_and_settings_are_remembered(start, user, qtbot, home):
    folder = shutil.copytree(find_model("letters"), home / "models" / "mine")
    card = json.loads((folder / "model.json").read_text())
    card["mean_shapes"] = {"A": card["mean_shapes"]["A"]}
    (folder / "model.json").write_text(json.dumps(card))
    window = start()
    qtbot.keyClick(window, "3", CTRL)
    user.wait(lambda: user.find(window, "Voice").count() > 1)
    for name in ("Voice", "Theme", "Volume"):
        qtbot.keyClick(user.find(window, name), Qt.Key.Key_Down)
    qtbot.keyClick(user.find(window, "Models"), Qt.Key.Key_End, CTRL)
    user.press(window, "Use")
    user.wait(lambda: list(window.live.chart.shapes) == ["A"])
    window.close()
    settings = start().controller.settings
    assert settings.models == {"letters": "mine"}
    assert (settings.voice, settings.theme, settings.volume) == ("Low", "light", 0.95)


@pytest.mark.parametrize("tab", range(4))
def test_every_control_has_a_name_and_is_reached_by_tab(start, qtbot, tab):
    window = start()
    spell(window, "COFEE")
    window.tabs.setCurrentIndex(tab)
    controls = {
        widget.focusProxy() or widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    }
    reached = set()
    for _ in range(2 * len(controls)):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert reached == controls
    assert [control for control in controls if not control.accessibleName()] == []
    texts = [label for label in window.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in texts} == {Qt.TextFormat.PlainText}
