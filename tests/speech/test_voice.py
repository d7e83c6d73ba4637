"""The real engine, heard through a virtual speaker."""

import contextlib
import sys
import threading

import psutil
import pytest

from gesture_app.core.errors import UserError
from gesture_app.core.settings import Settings
from gesture_app.speech.engine import plain_words
from gesture_app.speech.speaker import Speaker
from gesture_app.speech.voice import SystemVoice, VoiceHungError
from tests.helpers import wait_until


@pytest.fixture
def voice():
    with contextlib.closing(SystemVoice()) as made:
        yield made


def running(word):
    found = []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [process] * (word in " ".join(process.cmdline()))
    return found


def heard_s(voice, output, text, /, **settings):
    output.blocks.clear()
    voice.say(text, Settings(**settings), threading.Event())
    blocks = len(output.blocks)
    wait_until(lambda: len(output.blocks) > blocks + 20)
    return len(output.loud_times_s()) * output.BLOCK_S


def test_three_short_words_in_a_row_are_each_heard(virtual_speaker, voice):
    assert all(heard_s(voice, virtual_speaker, word) > 0.15 for word in ("ball", "no", "anna"))


def test_rate_volume_and_voice_take_effect(virtual_speaker, voice):
    slow = heard_s(voice, virtual_speaker, "good morning", rate_wpm=100)
    assert slow > 1.5 * heard_s(voice, virtual_speaker, "good morning", rate_wpm=300) > 0
    assert heard_s(voice, virtual_speaker, "good morning", volume=0.0) == 0
    assert heard_s(voice, virtual_speaker, "good morning", voice=voice.names[0]) > 0


def test_stop_ends_the_player_and_a_killed_engine_loses_no_word(virtual_speaker):
    with contextlib.closing(Speaker(SystemVoice(), Settings())) as speaker:
        speaker.say("on and on " * 100)
        wait_until(virtual_speaker.loud_times_s)
        (player,) = running("aplay")
        speaker.stop()
        assert speaker.wait(10)
        wait_until(lambda: not player.is_running() or player.status() == psutil.STATUS_ZOMBIE, 5)
        speaker.say("")
        assert speaker.wait(20)
        running("speech.engine")[0].kill()
        virtual_speaker.blocks.clear()
        speaker.say("still here")
        assert speaker.wait(20)
        assert virtual_speaker.loud_times_s()
    assert running("speech.engine") == []


def test_a_hung_engine_is_ended():
    voice = SystemVoice([sys.executable, "-c", "import time; time.sleep(600)"], patience_s=0.1)
    with pytest.raises(VoiceHungError):
        voice.say("a", Settings(), threading.Event())
    assert running("sleep(600)") == []


@pytest.mark.parametrize(("name", "cause"), [("ALSA_CONFIG_PATH", "No speaker"), ("PATH", "aplay")])
def test_silence_names_its_cause(voice, monkeypatch, tmp_path, name, cause):
    monkeypatch.setenv(name, str(tmp_path / "nothing"))
    with pytest.raises(UserError, match=cause):
        voice.say("a", Settings(), threading.Event())


def test_text_cannot_command_the_engine():
    assert plain_words("<silence/>[[rate 9]]\x01hi").split() == ["silence/", "rate", "9", "hi"]
