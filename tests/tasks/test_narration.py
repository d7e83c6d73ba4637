"""What is said of things and text, from made-up findings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.errors import UserError
from gesture_app.core.finding import Finding, Guess
from gesture_app.core.remark import Priority
from gesture_app.core.settings import Settings, Talk
from gesture_app.tasks.describing import counted, describe
from gesture_app.tasks.guide import findable_as
from gesture_app.tasks.seeing import View
from gesture_app.tasks.text import TextNarrator, aiming_cue, is_same_line
from gesture_app.tasks.things import ThingNarrator

SIZE = (640, 480)


def thing(label, x, y=240, side=None, sure=True, **more):
    side = side or {"cup": 40, "chair": 150, "person": 200}[label]
    box = (x - side // 2, y - side // 2, side, side)
    return Finding("object", label, 0.99 if sure else 0.6, sure, box, **more)


def line(text, box=(100, 100, 300, 30)):
    return Finding("text", text, 0.99, True, box)


def said(things, facing="away"):
    return ", ".join(phrase.text for phrase in describe(things, SIZE, facing))


def run(narrator, *scenes, facing="away"):
    """Each scene is (findings, seconds), looked at five times a second."""
    looks = [findings for findings, length_s in scenes for _ in range(round(5 * length_s))]
    return [narrator.follow(View(f, SIZE, n / 5, facing)) for n, f in enumerate(looks)]


def told(*arguments, **options):
    return [r.text for reading in run(*arguments, **options) for r in reading.remarks]


def test_things_are_grouped_and_sides_are_the_users_own():
    things = [thing("cup", 60), thing("chair", 270), thing("chair", 380)]
    assert said(things) == "two chairs ahead, a cup on your left"
    assert said(things, "user") == "two chairs in the middle, a cup on your right"
    assert "your" not in said(things, "")


def test_nearness_goes_by_how_large_such_things_are():
    assert said([thing("cup", 320, side=150)]) == "a cup close ahead"
    assert said([thing("car", 320, side=150)]) == "a car far ahead"


def test_people_and_vehicles_come_first_and_guesses_are_hedged():
    woman = thing("person", 540, appearance=Guess("woman", 0.99))
    things = [thing("chair", 320, side=400), thing("car", 70, side=100), woman]
    assert said(things).startswith("probably a woman on your right, a car far on your left, a ch")
    assert said([woman, thing("person", 500)]) == "two people on your right"


@pytest.mark.parametrize(
    ("noun", "count", "words"),
    [
        ("apple", 1, "an apple"),
        ("bus", 2, "two buses"),
        ("knife", 3, "three knives"),
        ("cup", 9, "many cups"),
    ],
)
def test_counting(noun, count, words):
    assert counted(noun, count) == words


@given(st.lists(st.tuples(st.sampled_from(["cup", "chair", "person"]), st.integers(0, 640))))
def test_each_thing_is_told_of_once_and_a_still_scene_then_falls_silent(placed):
    things = [thing(*each) for each in placed]
    members = [index for phrase in describe(things, SIZE, "away") for index in phrase.members]
    assert sorted(members) == list(range(len(things)))
    first, *later = run(ThingNarrator(Settings(talk=Talk.MOST)), (things, 10))
    assert len(first.committed) == len(things)
    assert not any(reading.remarks or reading.committed for reading in later)


def test_a_wavering_detector_makes_no_chatter():
    cup, faint = [thing("cup", 60)], [thing("cup", 62, sure=False)]
    scenes = [(faint, 1), (cup, 1), ([], 1), (cup, 1), (faint, 9), (cup, 1)]
    assert told(ThingNarrator(Settings()), *scenes) == ["a cup on your left"]
    border = [([thing("person", 224 + step)], 0.2) for step in (-9, 9) * 9]
    assert len(told(ThingNarrator(Settings()), *border)) == 1


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        (Talk.NONE, []),
        (Talk.LESS, ["a person on your left"]),
        (Talk.USUAL, ["a person on your left", "a cup on your left", "a person ahead"]),
        (
            Talk.MOST,
            [
                "a person on your left",
                "a cup on your left",
                "a person ahead",
                "a cup ahead",
                "a cup gone",
            ],
        ),
    ],
)
def test_more_and_less_talk(talk, expected):
    before, after = ([thing("person", x), thing("cup", x)] for x in (110, 320))
    assert (
        told(ThingNarrator(Settings(talk=talk)), (before, 1), (after, 1), (after[:1], 3))
        == expected
    )


def test_a_phrase_goes_stale_when_its_thing_leaves():
    person, cup = thing("person", 320), thing("cup", 60)
    first = run(ThingNarrator(Settings()), ([person, cup], 1), ([person], 1.4))[0]
    assert [(r.priority, r.holds()) for r in first.remarks] == [
        (Priority.URGENT, True),
        (Priority.SIGHT, False),
    ]


@pytest.mark.parametrize(("facing", "side", "ear"), [("away", "left", -1), ("user", "right", 1)])
def test_find_steers_onto_the_thing_and_tells_of_nothing_else(facing, side, ear):
    path = [[thing("cup", *at), thing("person", 500)] for at in ((40, 60), (310, 100), (320, 240))]
    scenes = [(path[0][1:], 2), *((findings, 1) for findings in path)]
    readings = run(ThingNarrator(Settings(), lambda: "cup"), *scenes, facing=facing)
    words = [remark.text for reading in readings for remark in reading.remarks]
    assert words == ["cup: not in view. Turn slowly.", side, "up", "cup in the middle"]
    tones = [reading.tone for reading in readings if reading.tone]
    assert tones[0].pan * ear > 0.5
    assert [t.nearness for t in tones] == sorted(t.nearness for t in tones) and tones[-1] == (0, 1)


def test_a_thing_to_find_is_understood_however_it_is_put():
    labels = ["cup", "cell phone", "bottle", "dog", "hot dog", "My keys"]
    typed = [" Cups", "my phone", "botle", "the dog", "mug", "keys"]
    assert [findable_as(t, labels) for t in typed] == [
        "cup",
        "cell phone",
        "bottle",
        "dog",
        "cup",
        "My keys",
    ]
    with pytest.raises(UserError, match="Try"):
        findable_as("wallet", labels)


@pytest.mark.parametrize(
    ("new", "same"),
    [
        ("TAKE 2 TABLETS DAILY", True),
        ("Take 2 tabiets daily", True),
        ("ake 2 tablets da", True),
        ("Take 3 tablets daily", False),
        ("Take 2 tablets weekly", False),
        ("Take 2 tablets daily, not", False),
    ],
)
def test_slips_do_not_make_a_line_new_but_other_words_do(new, same):
    assert is_same_line(new, "Take 2 tablets daily") == same


def test_text_is_read_once_until_it_has_been_away():
    sign, other = [line("Fire exit")], [line("Keep clear")]
    scenes = [(sign, 30), ([], 5), (sign + other, 1), ([], 25), (sign, 1)]
    assert told(TextNarrator(), *scenes) == ["Fire exit", "Keep clear", "Fire exit"]


def test_lowering_a_page_lets_it_be_read_on_but_another_page_ends_it():
    for later, holds in (([], True), ([line("Other page")], False)):
        [remark] = run(TextNarrator(), ([line("First page")], 1), (later, 2))[0].remarks
        assert remark.holds() == holds


@pytest.mark.parametrize(
    ("box", "facing", "cue"),
    [
        ((0, 100, 300, 30), "away", "Aim left."),
        ((0, 100, 300, 30), "user", "Move it left."),
        ((340, 0, 300, 30), "away", "Aim right and up."),
        ((340, 0, 300, 30), "user", "Move it right and down."),
        ((0, 100, 640, 30), "away", "Move back."),
        ((20, 100, 300, 30), "away", ""),
    ],
)
def test_aiming_cues(box, facing, cue):
    assert aiming_cue(View([line("words", box)], SIZE, 0, facing)).partition(". ")[2] == cue
