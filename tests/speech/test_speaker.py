import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.errors import UserError
from gesture_app.core.remark import Priority
from gesture_app.core.settings import Settings
from gesture_app.speech.speaker import Speaker
from gesture_app.speech.utterances import Utterance, UtteranceQueue
from gesture_app.speech.voice import VoiceHungError
from tests.helpers import RecordingVoice, wait_until


@pytest.fixture
def speaker():
    with contextlib.closing(Speaker(RecordingVoice(), Settings())) as made:
        yield made


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(Priority))))
def test_words_all_come_out_in_order_after_alerts_and_before_hints(said):
    queue = UtteranceQueue()
    for text, priority in said:
        queue.add(Utterance(text, priority))
    out = list(iter(lambda: queue.pop(0), None))
    assert [u.text for u in out if u.priority == Priority.WORD] == [
        t for t, p in said if p == Priority.WORD
    ]
    assert [u.priority for u in out] == sorted((u.priority for u in out), reverse=True)


def test_a_stale_notice_is_dropped():
    queue = UtteranceQueue()
    queue.add(Utterance("camera lost", Priority.ALERT, expires_s=2))
    assert queue.pop(now_s=3) is None


def test_an_alert_cuts_in_and_the_word_is_said_again(speaker):
    speaker.voice.gate.clear()
    speaker.say("one")
    speaker.say("two")
    wait_until(lambda: speaker.voice.started)
    speaker.say("lost", Priority.ALERT)
    wait_until(lambda: "lost" in speaker.voice.started)
    speaker.voice.gate.set()
    assert speaker.wait(10)
    assert speaker.voice.spoken == ["lost", "one", "two"]


def test_stop_silences_and_speech_goes_on_afterwards(speaker):
    speaker.voice.gate.clear()
    speaker.say("one")
    speaker.say("two")
    wait_until(lambda: speaker.state.saying == "one")
    speaker.stop()
    assert speaker.wait(10)
    speaker.voice.gate.set()
    speaker.say("three")
    assert speaker.wait(10)
    assert speaker.voice.spoken == ["three"]


def test_a_word_survives_a_hung_engine(speaker):
    speaker.voice.failures = [VoiceHungError("hung")]
    speaker.say("one")
    assert speaker.wait(10)
    assert (speaker.voice.spoken, speaker.state.problem) == (["one"], "")


def test_silence_has_a_reason_until_sound_returns(speaker):
    speaker.voice.failures = [UserError("No speaker")]
    for problem in ("No speaker", ""):
        speaker.say("one")
        assert speaker.wait(10)
        assert speaker.state.problem == problem
