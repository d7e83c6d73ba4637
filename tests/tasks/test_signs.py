import tracemalloc

import numpy as np
import pytest

from gesture_app.core.finding import words_of
from gesture_app.core.labels import gloss_of
from gesture_app.core.motion import Motion
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings
from gesture_app.media.videos import Clip
from gesture_app.methods.spotting import cut_lone_sign
from gesture_app.models.library import find_model
from gesture_app.models.signs import read_examples
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from gesture_app.training.motions import track_clips

WORDS = ("learn", "milk", "please")


@pytest.fixture(scope="module")
def signs(weights):
    return choose(Settings(), "signs").load()


@pytest.fixture(scope="module")
def motions(sign_clip, weights):
    return track_clips([sign_clip(word) for word in WORDS], weights, silent)


def stream(task, parts):
    findings, clock_s = [], 0.0
    for part in parts:
        moved = part._replace(times_s=part.times_s - part.times_s[0] + clock_s)
        for frame in range(len(moved.times_s)):
            findings += task.follow(moved.take(slice(frame, frame + 1))).committed
        clock_s = moved.times_s[-1] + 1 / 30
    return words_of(findings + task.finish())


def test_the_vocabulary_is_whole_and_each_gloss_is_spelled_one_way(data):
    examples = read_examples(find_model("signs"))
    folders = [*data.glob("signs/wlasl100/train/*/"), *data.glob("signs/webcam-clips/*/")]
    assert len(examples) >= 250
    assert {gloss_of(folder.name) for folder in folders} <= set(examples)
    assert [gloss for gloss in examples if gloss != gloss_of(gloss)] == []
    assert [gloss for gloss, steps in examples.items() if np.isnan(steps).all()] == []
    assert gloss_of("Thanks") == gloss_of("thank-you") == "thank you"


def mirrored(motion):
    return Motion(motion.times_s, motion.hands * (-1, 1), motion.face * (-1, 1, 1))


def at_ten_frames_a_second(motion):
    return motion.take(slice(None, None, 3))


def with_dropouts(motion):
    missed = (np.arange(len(motion.times_s)) % 15 < 3).reshape(-1, 1, 1, 1)
    return motion._replace(hands=np.where(missed, np.nan, motion.hands))


def without_rest(motion):
    cut = cut_lone_sign(motion)
    return motion.take((motion.times_s >= cut.start_s) & (motion.times_s <= cut.end_s))


@pytest.mark.parametrize("alter", [mirrored, at_ten_frames_a_second, with_dropouts, without_rest])
def test_signs_in_a_row_are_each_written_once(signs, motions, alter):
    assert stream(signs, map(alter, motions)) == " ".join(WORDS)


def test_a_sign_is_read_without_a_face(signs, motions):
    (found,) = signs.read_landmarks(motions[0]._replace(face=motions[0].face * np.nan))
    assert found.label == "learn"


def test_people_who_are_not_signing_write_nothing(signs, data):
    assert answer(signs, Clip(data / "signs/not-signing/walking/one-by-one.mp4")).text == ""


def test_a_long_stream_holds_no_more_memory_than_a_short_one(signs, motions):
    peaks = []
    for repeats in (2, 20):
        tracemalloc.start()
        assert stream(signs, motions * repeats).count("milk") == repeats
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 300_000
