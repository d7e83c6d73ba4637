import re

from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.finding import Finding
from gesture_app.core.subtitles import Cue, cues_of, srt_text
from gesture_app.tasks.conversation import HEARD, Conversation, Turn
from gesture_app.tasks.transcript import Transcript

BLOCK = re.compile(r"(\d+)\n(\d\d:\d\d:\d\d,\d{3}) --> (\d\d:\d\d:\d\d,\d{3})\n(.+)\n\n")
TIMES = st.floats(0, 20_000)


@given(st.lists(st.builds(Cue, TIMES, TIMES, st.text("a1 \n\r<i>{\\-"))))
def test_subtitles_are_well_formed_whatever_was_typed(cues):
    text = srt_text(cues)
    blocks = BLOCK.findall(text)
    assert BLOCK.sub("", text) == ""
    assert [int(block[0]) for block in blocks] == list(range(1, len(blocks) + 1))
    assert len(blocks) == sum(bool(cue.text.strip()) for cue in cues)
    for _, start, end, words in blocks:
        assert start < end and not re.search(r"<i|\{\\|-->", words)


def test_signs_close_together_share_a_subtitle_and_unsure_ones_get_none():
    signs = [("want", 1, True), ("milk", 2, True), ("dog", 3, False), ("please", 3725, True)]
    found = [Finding("sign", gloss, 1, sure, None, at_s, at_s + 0.8) for gloss, at_s, sure in signs]
    assert srt_text(cues_of(found)) == (
        "1\n00:00:01,000 --> 00:00:02,800\nwant milk\n\n2\n01:02:05,000 --> "
        "01:02:06,500\nplease\n\n"
    )


def test_a_late_caption_takes_its_place_before_the_reply_to_it():
    talk = Conversation()
    talk.add_word("hello", 1)
    talk.add_word("ANNA", 2)
    talk.add_word("fine", 20)
    assert talk.add(Turn(HEARD, "How are\nyou?", 17, 19, "unsure")) == 1
    talk.add_word("thank you", 21)
    assert talk.as_text() == (
        "Signed: hello ANNA\nHeard (unsure): How are you?\nSigned: fine thank you\n"
    )


def signed(*words):
    transcript = Transcript()
    for word in words:
        transcript.add_word(word)
        transcript.note_said(word)
    return transcript


def test_only_what_has_not_been_spoken_is_left_to_say():
    for edited, unsaid in {
        "want milk now": "now",
        "I wanted milk ": "",
        "want mint ": "mint",
        "want ": "",
        "yes": "yes",
        "watch": "watch",
    }.items():
        transcript = signed("want", "milk")
        transcript.edit(edited)
        assert transcript.unsaid == unsaid, edited


@given(st.lists(st.text("ab ", max_size=6), max_size=6), st.text("ab ", max_size=6))
def test_after_any_editing_typing_at_the_end_is_said(edits, typed):
    transcript = signed("a", "b")
    for text in edits:
        transcript.edit(text)
        assert 0 <= transcript.said_to <= len(text)
    transcript.take_unsaid()
    transcript.edit(transcript.text + typed)
    assert transcript.unsaid == typed.strip()
