import contextlib

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gesture_app.core.errors import UserError
from gesture_app.core.finding import Finding
from gesture_app.speech import captions
from gesture_app.speech.captions import Sound
from tests.sound import synthesised, words_of

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def sign(window, *glosses):
    for gloss in glosses:
        window.live.panel.commit(Finding("sign", gloss, 1.0, True))


def shown(window):
    return window.live.conversation.turns.toPlainText().splitlines()


def spoken(window):
    return [line for line in window.controller.speaker.voice.spoken if "camera" not in line]


def listeners():
    found = []
    for process in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            found += [process] * ("gesture_app.speech.listener" in process.cmdline())
    return found


def test_speech_is_captioned_but_not_our_own_and_a_killed_listener_comes_back(
    virtual_speaker, start, user, qtbot
):
    ours, theirs = synthesised(["This is my own voice.", "Please take a seat by the window."])
    window = start()
    dialogue, status = window.controller.dialogue, window.live.conversation.status
    user.wait(lambda: dialogue.speaker.voice.spoken)
    # A voice that Whisper would certainly understand, if it were let through.
    dialogue.speaker.voice.say = lambda *_: virtual_speaker.play(ours).wait()
    assert not listeners() and not window.status.microphone.isVisible()

    qtbot.keyClick(window, "M", CTRL)
    assert window.status.microphone.isVisible()
    user.wait(lambda: "muted" in status.text())
    listeners()[0].kill()
    user.wait(lambda: "starting again" in status.text())
    user.wait(lambda: "muted" in status.text())

    qtbot.keyClick(window, Qt.Key.Key_F1, SHIFT)
    user.wait(lambda: "Not listening" in status.text() and window.status.speech.isVisible())
    user.wait(lambda: "Not listening" not in status.text())
    with qtbot.waitSignal(dialogue.heard, timeout=60_000):
        virtual_speaker.play(theirs)
    assert [" ".join(words_of(line)) for line in shown(window)] == [
        "phrase i am deaf",
        "heard please take a seat by the window",
    ]
    qtbot.keyClick(window, "M", CTRL)
    assert not listeners() and not window.status.microphone.isVisible()
    window.close()
    assert not start().controller.dialogue.is_listening


def test_without_a_microphone_the_cause_is_shown(start, user, qtbot, monkeypatch, tmp_path):
    (tmp_path / "alsa.conf").write_text("pcm.!default { type pulse }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    window = start()
    qtbot.keyClick(window, "M", CTRL)
    user.wait(lambda: "No microphone answers" in window.live.conversation.status.text())
    assert "No captions" in window.status.microphone.text()
    window.close()
    assert not listeners()


def test_signed_typed_and_confirmed_turns_share_one_transcript(start, user, qtbot, tmp_path):
    window = start()
    editor = window.live.panel.editor
    qtbot.keyClick(window, Qt.Key.Key_F12)
    sign(window, "want", "milk")
    qtbot.keyClicks(QApplication.focusWidget(), "<b>cold")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait(lambda: spoken(window) == ["want", "milk", "<b>cold"])

    user.find(window, "Confirm before speaking").click()
    sign(window, "dog")
    editor.setPlainText("hot")
    sign(window, "please")
    assert len(shown(window)) == 2
    window.controller.speaker.voice.failures = [UserError("No speaker was found.")]
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    user.wait(window.status.silence.isVisible)
    assert shown(window)[-1] == "Signed (not spoken)  hot please" and not editor.toPlainText()

    for name in ("talk.txt", "talk.SRT"):
        user.save(window, "Save", tmp_path / name)
    assert (tmp_path / "talk.txt").read_text().splitlines()[:2] == [
        "Signed: want milk",
        "Typed: <b>cold",
    ]
    assert (tmp_path / "talk.SRT").read_text().count(" --> ") == 3


def test_signed_words_wait_for_the_other_person_to_pause_but_a_phrase_does_not(start, user, qtbot):
    window = start()
    dialogue = window.controller.dialogue
    dialogue._on_captions(None, Sound(0.5, hearing=True, paused=False))
    sign(window, "yes", "please")
    assert dialogue.speaker.wait(10) and spoken(window) == []
    dialogue._on_captions(None, Sound(0.0, hearing=False, paused=False))
    user.wait(lambda: spoken(window) == ["yes please"])
    dialogue._on_captions(None, Sound(0.5, hearing=True, paused=False))
    qtbot.keyClick(window, Qt.Key.Key_F3, SHIFT)
    assert dialogue.speaker.wait(10) and spoken(window)[-1] == "This is an emergency"


def test_phrases_are_edited_and_said_from_any_tab_even_with_speak_off(start, user, qtbot):
    window = start()
    phrases = window.live.panel.phrases
    phrases.edit()
    phrases.editor.lines.appendPlainText("Tea & toast, please")
    user.press(phrases.editor, "Keep")
    window.close()
    window = start()
    window.controller.change("speak", False)
    window.tabs.setCurrentIndex(1)
    qtbot.keyClick(window, Qt.Key.Key_F4, SHIFT)
    user.wait(lambda: spoken(window) == ["Tea & toast, please"])


def test_the_compact_view_stays_on_top_and_text_grows(start, qtbot):
    window = start()
    window.resize(780, 590)
    size, turns = window.size(), window.live.conversation.turns
    qtbot.keyClick(window, Qt.Key.Key_F11)
    assert window.live.panel.editor.hasFocus()
    assert window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.width() < 500 and turns.isVisible()
    sign(window, "hello")
    qtbot.keyClick(window, "=", CTRL)
    assert turns.document().find("hello").charFormat().fontPointSize() == 30
    qtbot.keyClick(window, "3", CTRL)
    assert not window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.isVisible() and window.size() == size


def test_a_failed_download_switches_the_microphone_off_and_says_why(
    start, user, qtbot, monkeypatch
):
    def offline(*_):
        raise UserError("No connection.")

    monkeypatch.setattr(captions, "ensure_converted", offline)
    window = start()
    qtbot.keyClick(window, "M", CTRL)
    user.wait(window.problem.isVisible)
    assert window.problem.text() == "No connection." and not window.status.microphone.isVisible()
