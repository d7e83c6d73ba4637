"""The spelling rules, on landmark streams made from a stranger's photos."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gesture_app.core.finding import Finding, words_of
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.perception.hand import Hand
from gesture_app.tasks.speller import Pose, Speller

LETTERS = "ABILVWY"


@pytest.fixture(scope="module")
def shapes(photo, finder):
    """Each letter's landmarks about (0, 0), in palm lengths."""
    hands = {
        letter: finder.find(read_image(photo(letter)).image_bgr)[0] for letter in f"{LETTERS}D"
    }
    return {k: (h.points_px - [*h.centre_px, 0]) / h.size_px for k, h in hands.items()}


class Signer:
    def __init__(self, task, shapes, fps=30):
        self.task, self.shapes, self.fps = task, shapes, fps
        self.time_s, self.findings, self.settled_s = 0.0, [], []
        self.points, self.other = None, lambda time_s: []
        self.rng = np.random.default_rng(0)

    def play(self, seconds, points_at):
        for share in np.linspace(0, 1, round(seconds * self.fps) + 1)[1:]:
            self.time_s += 1 / self.fps
            points = points_at(share)
            seen = [] if points is None else [points, *self.other(self.time_s)]
            hands = [
                Hand(80 * (p + self.rng.normal(0, 0.01, (21, 3))) + 240, identity=n + 1)
                for n, p in enumerate(seen)
            ]
            self.findings += self.task.follow(hands, self.time_s).committed
        return self

    def move(self, target, seconds=0.2):
        start, self.points = target if self.points is None else self.points, target
        return self.play(seconds, lambda share: start + share * (target - start))

    def hold(self, seconds=0.5):
        self.settled_s.append(self.time_s)
        return self.play(seconds, lambda share: self.points)

    def spell(self, letters):
        for letter in letters:
            self.move(self.shapes[letter]).hold()
        return self

    def bounce(self):
        return self.play(0.3, lambda s: self.points + np.array([0, 0.6 * np.sin(np.pi * s), 0]))

    def away(self, seconds):
        return self.play(seconds, lambda share: None)

    @property
    def text(self):
        return words_of(self.findings + self.task.finish())


@pytest.fixture
def signer(letters, shapes):
    return Signer(letters, shapes)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(word=st.text(LETTERS, min_size=1, max_size=5), fps=st.sampled_from([10, 15, 30, 60]))
def test_any_word_is_written_promptly_at_any_frame_rate(letters, shapes, word, fps):
    word = "".join(dict.fromkeys(word))
    signer = Signer(letters, shapes, fps).spell(word)
    waits_s = np.subtract([found.end_s for found in signer.findings], signer.settled_s)
    assert signer.text == word
    assert waits_s.max() <= 0.35


def test_a_long_hold_writes_once_and_ends_its_word(signer):
    signer.spell("L").hold(10)
    assert [(found.kind, found.label) for found in signer.findings] == [
        ("letter", "L"),
        ("word", "L"),
    ]


def test_a_bounce_doubles_but_never_triples(signer):
    assert signer.spell("BAL").bounce().hold().bounce().hold().text == "BALL"


def test_a_slide_doubles(signer):
    signer.spell("AL")
    assert signer.move(signer.points + np.array([0.9, 0, 0]), 0.35).hold().text == "ALL"


def test_a_re_formed_shape_doubles(signer, shapes):
    loose = 0.4 * shapes["L"] + 0.6 * shapes["A"]
    assert signer.spell("AL").move(loose, 0.15).spell("L").text == "ALL"


def test_drift_and_dropouts_do_not_double(signer):
    signer.spell("L").move(signer.points + np.array([1, 0, 0]), 2.5)
    assert signer.away(0.15).hold().text == "L"


def test_movement_between_letters_writes_nothing(signer, shapes):
    signer.spell("B").move(shapes["A"], 0.7).hold().move(shapes["Y"], 0.7).hold()
    assert signer.text == "BAY"


def test_a_shape_waved_about_writes_nothing(signer, shapes):
    signer.play(2, lambda s: shapes["B"] + np.array([np.sin(12 * s), np.cos(12 * s), 0]))
    assert signer.text == ""


def test_a_pause_ends_the_word_and_a_gap_does_not(signer):
    signer.spell("BY").away(1.4)
    assert words_of(signer.findings) == "BY"
    assert signer.spell("WA").away(0.6).spell("Y").text == "BY WAY"


def test_a_doubtful_first_letter_waits_for_a_second():
    def held(label, confidence, shape, start_s):
        guess = Finding("letter", label, confidence, True)
        poses = (
            Pose(start_s + n / 30, np.zeros(2), 80, np.full((21, 2), shape), 1, guess)
            for n in range(15)
        )
        return [found.label for pose in poses for found in speller.update(pose.time_s, pose)]

    speller = Speller(Settings(), lambda chances, last, mid_word: last)
    assert held("C", 0.65, 0, start_s=0) == []
    assert held("A", 0.65, 1, start_s=5) == []
    assert held("N", 0.95, 2, start_s=5.6) == ["A", "N"]


def test_a_word_too_fast_to_hold_is_read_as_a_sequence(signer, shapes):
    for letter in "WAVY":
        signer.move(shapes[letter], 0.13).hold(0.1)
    assert signer.findings == []
    assert signer.text == "WAVY"


def test_a_fast_name_is_not_bent_into_a_word(signer, shapes):
    for letter in "LIVYA":
        signer.move(shapes[letter], 0.13).hold(0.1)
    assert signer.text == "LIVYA"


def test_z_is_read_from_its_path_and_replaces_the_pose_it_began_in(signer, shapes):
    signer.spell("B").move(shapes["D"]).hold()
    for stroke in ((-1.2, 0, 0), (1.2, 1.2, 0), (-1.2, 0, 0)):
        signer.move(signer.points + np.array(stroke), 0.27)
    assert signer.hold().spell("Y").text == "BZY"
    assert [found.replaces for found in signer.findings if found.label == "Z"] == [1]


def test_a_hanging_hand_writes_nothing(signer, shapes):
    assert signer.move(shapes["B"] * (1, -1, 1)).hold(2).text == ""


def test_a_resting_second_hand_does_no_harm(signer, shapes):
    signer.other = lambda time_s: [shapes["B"] * (1, -1, 1) + (2, 3, 0)]
    assert signer.spell("WAVY").text == "WAVY"


def test_gesturing_with_both_hands_writes_nothing(signer, shapes):
    signer.other = lambda time_s: [shapes["B"] + (3 + np.sin(9 * time_s), 0.3, 0)]
    assert signer.spell("BAL").text == ""
