import shutil
import signal

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QMessageBox

from gesture_app.live import recorder
from gesture_app.media.images import read_image
from gesture_app.media.takes import list_takes
from gesture_app.models.card import read_card
from gesture_app.models.library import find_model, list_models
from gesture_app.ui import correction, lesson
from tests.helpers import ffmpeg
from tests.staging import film, stage

CTRL, KEY = Qt.KeyboardModifier.ControlModifier, Qt.Key


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(recorder, "_BEAT_S", 0.1)
    monkeypatch.setattr(lesson, "_WORDS_A_SECOND", 1000)
    monkeypatch.setattr(correction, "_SETTLE_MS", 50)


@pytest.fixture
def show(user, tmp_path):
    """Holds a picture before the camera."""

    def show_to(window, picture, length_s=12):
        clip = film((picture, length_s), fps=8).save(
            tmp_path / f"{len(list(tmp_path.iterdir()))}.mp4"
        )
        window.controller.open(str(clip))
        user.wait(lambda: window.live.preview.frame)

    return show_to


@pytest.fixture
def teach(user, qtbot):
    def teach_by_keyboard(window, name):
        qtbot.keyClick(window, "T", CTRL)
        QApplication.focusWidget().setText(name)
        qtbot.keyClick(QApplication.focusWidget(), KEY.Key_Return)
        user.wait(lambda: not window.teach.round)
        return window.teach.status.text()

    return teach_by_keyboard


def spoken(window):
    return window.controller.speaker.voice.spoken


def own_models():
    return [listing.name for listing in list_models() if not listing.shipped]


def test_record_train_activate_and_recognise(start, user, show, teach, photo, qtbot, tmp_path):
    window, phrase = start(), "我爱你 <b>../x"
    show(window, photo("Y"))
    assert (
        teach(window, phrase)
        == f"Learned “{phrase}”. It looks like “Y”, so the two may be confused."
    )
    assert {"3", "2", "1", "Hold"} & set(spoken(window)) and "Take 4 of 4" in " ".join(
        spoken(window)
    )
    assert window.live.panel.editor.toPlainText() in ("", "Y", "Y ")
    window.live.panel.editor.clear()
    show(window, photo("Y").with_name("s03_1.jpg"))
    user.wait(lambda: phrase in spoken(window))
    show(window, photo("L"))
    teach(window, "CON")
    assert [take.note.label for take in list_takes()[0]] == [phrase] * 4 + ["CON"] * 4

    user.press(window, "Replay")
    user.wait(lambda: window.teach.preview.hint == "Replay")
    user.press(window, "Delete")
    assert len(list_takes()[0]) == len(read_card(find_model("my letters")).lessons) == 7

    train = window.train
    window.training.setCurrentWidget(train)
    qtbot.keyClick(train.task, KEY.Key_Home)
    user.press(window, "My takes")
    user.wait(lambda: train.data.labels.count() and not train.data.labels.item(1).icon().isNull())
    assert [train.data.labels.item(n).text() for n in (0, 1)] == ["CON: 3", f"{phrase}: 4"]
    user.press(window, "Train")
    user.wait(lambda: not train.job.busy)
    assert "100.0% right" in train.status.text() and "by take" in train.status.text()
    train.results.matrix.setCurrentCell(0, 0)
    assert train.results.samples.count() == 5
    user.save(window, "Save report", tmp_path / "report.html")
    assert "&lt;b&gt;" in (tmp_path / "report.html").read_text()

    user.press(window, "Use this model")
    assert window.controller.settings.models == {"letters": "my letters 2"}
    window.live.panel.editor.clear()
    show(window, photo("L").with_name("s03_2.jpg"))
    user.wait(lambda: window.live.panel.editor.toPlainText() == "CON ")


def test_a_bad_take_is_refused_with_its_cause(start, show, teach, photo):
    window = start()
    assert "There is no picture" in teach(window, "hello")
    show(window, read_image(photo("Y")).image_bgr // 12)
    assert "Type a name" in teach(window, "  ")
    assert teach(window, "hello") == "Too dark. Check the light. Nothing was learned."
    assert list_takes() == ([], []) and own_models() == []


def test_a_moving_sign_is_taught_and_then_spoken(start, user, qtbot, sign_clip, tmp_path):
    ffmpeg("-stream_loop", 9, "-i", sign_clip("hungry"), "-c", "copy", tmp_path / "again.mp4")
    window = start(tmp_path / "again.mp4")
    user.wait(lambda: window.live.preview.frame)
    qtbot.keyClick(window, KEY.Key_F2)
    qtbot.keyClick(window, "T", CTRL)
    qtbot.keyClicks(window.teach.name, "Feed me, Anna")
    user.press(window, "Start")
    user.wait(lambda: len(list_takes()[0]) == 2)
    qtbot.keyClick(window, KEY.Key_Escape)
    assert window.teach.status.text().startswith("Learned “Feed me, Anna”.")
    user.wait(lambda: "Feed me, Anna" in spoken(window))
    assert len(list_takes()[0][0].frames()) >= 75


def test_an_object_is_taught_and_found_by_ear(start, user, show, teach, qtbot, coco, data):
    window = start()
    window.controller.change("camera_faces", "away")
    qtbot.keyClick(window, KEY.Key_F3)
    clock = data / "objects" / "coco" / "images" / "000000551780.jpg"
    show(window, clock, 30)
    assert teach(window, "my timer").startswith("Learned “my timer”.")
    qtbot.keyClick(window, "F", CTRL)
    qtbot.keyClicks(QApplication.focusWidget(), "timer")
    qtbot.keyClick(QApplication.focusWidget(), KEY.Key_Return)
    user.wait(lambda: "my timer in the middle" in spoken(window))
    show(window, coco("cats"))
    user.wait(lambda: "my timer: not in view. Turn slowly." in spoken(window))


def test_one_key_corrects_a_letter_and_it_is_learned(start, user, qtbot, photo, tmp_path):
    clip = stage("A ", photo, pause_s=0.3).save(tmp_path / "a.mp4")
    window = start(clip)
    editor = window.live.panel.editor
    user.wait(lambda: editor.toPlainText() == "A ")
    qtbot.keyClick(window, KEY.Key_F10)
    corrected = editor.toPlainText()
    assert corrected != "A " and len(corrected) == 2
    user.wait(lambda: own_models() == ["my letters"])
    window.controller.open(str(clip))
    user.wait(lambda: len(editor.toPlainText()) == 4)
    assert editor.toPlainText() == 2 * corrected


def test_fitting_asks_for_each_letter_and_doubts_a_wrong_one(start, user, show, photo, qtbot):
    window = start()
    show(window, photo("A"))
    qtbot.keyClick(window, "T", CTRL)
    user.press(window, "Fit letters to me")
    user.wait(lambda: "That looked like A. Again." in spoken(window))
    user.press(window, "Stop")
    assert [take.note.label for take in list_takes()[0]] == ["A"]
    assert {"Show A", "Show B"} <= set(spoken(window))


@pytest.fixture
def training(start, user, qtbot, data):
    window = start()
    qtbot.keyClick(window, "4", CTRL)
    window.training.setCurrentWidget(window.train)
    window.train.data.choose(data / "vehicles" / "zenodo-tiny" / "validation")
    user.wait(lambda: window.train.data.path)
    return window


def workers():
    return [p for p in psutil.Process().children() if "training.worker" in " ".join(p.cmdline())]


def test_cancelled_or_killed_training_leaves_no_model_and_no_process(training, user):
    user.press(training, "Train")
    user.wait(workers)
    user.press(training, "Cancel")
    assert not workers() and "Cancelled" in training.train.status.text()
    user.press(training, "Train")
    user.wait(workers)
    workers()[0].send_signal(signal.SIGKILL)
    user.wait(lambda: not training.train.job.busy)
    assert "stopped from outside" in training.train.status.text() and own_models() == []


def test_ticked_recipes_are_compared(training, user, tmp_path):
    for name in ("dct-rbf", "combined-rbf"):
        training.train.recipes.findItems(name, Qt.MatchFlag.MatchExactly)[0].setCheckState(
            Qt.CheckState.Checked
        )
    user.press(training, "Compare ticked")
    user.wait(lambda: not training.train.job.busy)
    assert training.train.ranking.rowCount() == 2
    user.save(training, "Save CSV", tmp_path / "ranks.csv")
    assert "dct-rbf,0." in (tmp_path / "ranks.csv").read_text()


def test_models_are_renamed_exported_deleted_restored_and_imported(
    start, user, qtbot, home, tmp_path, monkeypatch
):
    shutil.copytree(find_model("digits"), home / "models" / "mine")
    window = start()
    models = window.controller.settings
    qtbot.keyClick(window, "3", CTRL)
    qtbot.keyClick(user.find(window, "Models"), KEY.Key_End, CTRL)
    user.press(window, "Use")
    for name in ("../x", "CON", "Letters", "Zoë's"):
        monkeypatch.setattr(QInputDialog, "getText", lambda *_, name=name, **__: (name, True))
        user.press(window, "Rename")
    assert own_models() == ["Zoë's"] and models.models == {"digits": "Zoë's"}
    user.save(window, "Export", tmp_path / "Zoë's.gesture-model")
    user.press(window, "Delete")
    assert own_models() == [] and models.models == {"digits": "digits"}
    user.press(window, "Undo delete")
    assert models.models == {"digits": "Zoë's"}
    monkeypatch.setattr(
        QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "Zoë's.gesture-model"), "")
    )
    user.press(window, "Import")
    assert own_models() == ["Zoë's", "Zoë's 2"]


def test_a_palm_is_enrolled_greeted_and_deleted(start, user, show, teach, qtbot, data, home):
    hands = data / "palms" / "11k-hands"
    ana, ben = (sorted((hands / name).iterdir()) for name in ("0000008_left", "0000010_right"))
    window = start()
    settings = window.controller.settings
    window.controller.switch_to("palm")
    for name, photos, voice in (("Ana", ana, "Low"), ("Ben", ben, "High")):
        show(window, photos[0])
        assert teach(window, name) == f"Learned “{name}”."
        window.controller.change("voice", voice)
    assert "already enrolled, as Ben" in teach(window, "Cy")
    spoken(window).clear()
    show(window, ana[1])
    user.wait(lambda: "Hello, Ana" in spoken(window))
    assert (settings.profile, settings.voice) == ("Ana", "Low")
    assert list_takes() == ([], []) and own_models() == ["my palm"]
    qtbot.keyClick(window, "3", CTRL)
    answers = [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(QMessageBox, "question", lambda *_: answers.pop())
        user.press(window, "Delete all palms")
        assert own_models() == ["my palm"]
        user.press(window, "Delete all palms")
    assert (
        not list(home.rglob("*.safetensors")) and "Ana" not in (home / "settings.json").read_text()
    )
