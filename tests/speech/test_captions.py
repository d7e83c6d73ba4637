import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.errors import UserError
from gesture_app.speech.saved_phrases import phrases_path, read_phrases, save_phrases
from gesture_app.speech.sentences import BLOCK, BLOCK_S, SentenceCutter, VoiceDetector


def cut(stretches):
    """Each block's samples are its own number."""
    chances = [chance for chance, blocks in [*stretches, (0.0, 40)] for _ in range(blocks)]
    cutter = SentenceCutter()
    ended = (cutter.update(np.full(BLOCK, n), c, n * BLOCK_S) for n, c in enumerate(chances))
    return chances, [sentence.samples[::BLOCK].tolist() for sentence in ended if sentence]


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(6, 1000)), max_size=4))
def test_all_speech_is_passed_on_once_in_pieces_that_whisper_can_hear(talk):
    chances, sentences = cut([part for gap, run in talk for part in ((0.0, gap), (0.9, run))])
    passed = [number for sentence in sentences for number in sentence]
    assert passed == sorted(set(passed))
    assert set(np.flatnonzero(chances)) <= set(passed)
    assert all(len(sentence) * BLOCK_S < 30 for sentence in sentences)


def test_a_breath_ends_no_sentence_and_a_click_is_none():
    assert len(cut([(0.9, 30), (0.0, 8), (0.9, 30)])[1]) == 1
    assert len(cut([(0.9, 30), (0.0, 25), (0.9, 30)])[1]) == 2
    assert cut([(0.9, 2)])[1] == []


@pytest.mark.parametrize("loudness", [0, 0.01, 0.3])
def test_silence_and_hiss_are_no_voice(loudness):
    detector, blocks = VoiceDetector(), np.random.default_rng(0).normal(0, loudness, (150, BLOCK))
    assert max(map(detector.chance, blocks)) < 0.5


@given(st.lists(st.text('aé ,;"<&', max_size=12), max_size=5))
def test_phrases_come_back_as_they_were_kept(tmp_path_factory, typed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GESTURE_APP_HOME", str(tmp_path_factory.mktemp("home")))
        save_phrases(typed)
        assert read_phrases() == [" ".join(line.split()) for line in typed if line.strip()]


def test_phrases_read_as_a_spreadsheet_saves_them_or_name_the_cause_and_are_kept(home):
    home.mkdir()
    phrases_path().write_bytes('\ufeffCafé;;\r\n\r\n"Yes, ""please""",\r\nSay "hi"'.encode())
    assert read_phrases() == ["Café", 'Yes, "please"', 'Say "hi"']
    phrases_path().write_text("Café", "utf-16")
    with pytest.raises(UserError, match="UTF-8"):
        read_phrases()
    save_phrases(["New"])
    assert (home / "phrases.damaged.txt").read_text("utf-16") == "Café"
