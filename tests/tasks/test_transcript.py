import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.finding import Finding
from gesture_app.tasks.transcript import Transcript
from gesture_app.tasks.words import suggest


def spelled(letters):
    transcript = Transcript()
    for letter in letters:
        transcript.add_letter(letter)
    return transcript


def test_the_word_that_ends_is_the_word_as_corrected():
    transcript = spelled("ANX")
    transcript.undo()
    transcript.edit("ANN")
    transcript.add_letter("A")
    assert (transcript.end_word(), transcript.text) == ("ANNA", "ANNA ")


def test_signs_and_spelling_share_the_text_and_j_takes_back_its_i():
    transcript = Transcript()
    said = [
        transcript.commit(Finding(kind, label, 1.0, True, replaces=replaces))
        for kind, label, replaces in (
            ("sign", "thank you", 0),
            ("letter", "I", 0),
            ("letter", "J", 1),
            ("letter", "O", 0),
            ("word", "JO", 0),
        )
    ]
    assert (transcript.text, said) == ("thank you JO ", ["thank you", "", "", "", "JO"])


def test_a_cleared_or_completed_word_is_not_spoken_again():
    cleared, completed = spelled("HI"), spelled("HEL")
    cleared.edit("")
    completed.replace_last_word("HELLO")
    assert (cleared.end_word(), completed.end_word(), completed.text) == ("", "", "HELLO ")


@given(st.lists(st.tuples(st.sampled_from(["add_letter", "edit", "replace_last_word"]), st.text())))
def test_undo_takes_back_any_change(changes):
    transcript = Transcript()
    for method, text in changes:
        before = transcript.text
        getattr(transcript, method)(text)
        if transcript.text != before:
            transcript.undo()
            assert transcript.text == before
            getattr(transcript, method)(text)


@pytest.mark.parametrize(
    ("word", "finished", "offered"),
    [
        ("HOSPI", False, "HOSPITAL"),
        ("COFEE", True, "COFFEE"),
        ("WANER", True, "WATER"),
        ("IUST", True, "JUST"),
    ],
)
def test_completions_and_corrections_are_offered(word, finished, offered):
    assert suggest(word, finished)[0] == offered


@pytest.mark.parametrize("word", ["WATER", "42", "X", "QXQXQXQ", "A" * 500])
def test_nothing_is_offered_without_cause(word):
    assert suggest(word, finished=True) == []
