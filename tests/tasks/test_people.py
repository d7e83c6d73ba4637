"""Palms and walks."""

import stat

import cv2
import numpy as np
import pytest

from gesture_app.core.errors import UnreadableError, UserError
from gesture_app.core.frame import Frame
from gesture_app.core.profiles import switch_profile
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.media.images import read_image
from gesture_app.media.videos import Clip
from gesture_app.methods.strides import Walk, stride_s
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from gesture_app.tasks.protocol import read_frames
from gesture_app.training.datasets import read_dataset
from gesture_app.training.recipes import RECIPES
from gesture_app.training.run import Data, train_model
from tests.staging import film

PALMS = ["palm", "palm-sift", "palm-sda"]


def enrolled(recipe, samples, folder):
    train_model(RECIPES[recipe], "palm", Data(samples, []), folder, Settings(), silent)
    return choose(Settings(), model=str(folder)).load()


@pytest.mark.parametrize("recipe", PALMS)
def test_a_palm_is_known_two_months_later_and_a_stranger_gets_no_name(recipe, data, tmp_path):
    first, later = (read_dataset(data / "palms" / "tongji" / f"session{n}") for n in (1, 2))
    task = enrolled(recipe, first[:15], tmp_path / "m")
    for sample in later[:40:3]:
        [found] = answer(task, read_image(sample.path)).findings
        is_enrolled = sample.label in {s.label for s in first[:15]}
        assert (found.label, found.sure) == (
            (sample.label, True) if is_enrolled else ("unknown", False)
        )
        assert not found.alternatives
    stored = [tmp_path / "m", *(tmp_path / "m").iterdir()]
    assert {path.suffix for path in stored} == {"", ".json", ".safetensors"}
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in stored)


def test_what_is_no_clear_palm_gets_a_reason_and_no_label(data, photo, coco, tmp_path):
    own, again, *_ = sorted((data / "palms" / "11k-hands" / "0000008_left").iterdir())
    task = enrolled(
        "palm", [s for s in read_dataset(own.parent.parent) if s.path == own], tmp_path / "m"
    )
    hand = read_image(again).image_bgr
    assert answer(task, Frame(np.rot90(hand).copy())).text == "0000008_left"
    back = next((data / "handshapes" / "skin" / "hgr").rglob("s01_hgr1_5_P_1.jpg"))
    for picture, reason in (
        (read_image(back).image_bgr, "back of the hand"),
        (read_image(photo("S")).image_bgr, "Open your hand"),
        (cv2.GaussianBlur(hand, (0, 0), 9), "blurred"),
        (read_image(coco("stop sign")).image_bgr, "No hand in view"),
        (np.full((128, 128, 3), 150, np.uint8), "No hand in view"),
    ):
        told = answer(task, Frame(picture))
        assert (told.text, told.findings) == ("", []) and reason in told.note
    assert "Nobody is enrolled" in answer(choose(Settings(), "palm").load(), Frame(hand)).note


def test_each_profile_keeps_its_own_settings(tmp_path):
    settings = Settings(voice="Low", models={"palm": "my palm"})
    switch_profile(settings, "Ana")
    settings.voice, settings.dominant_hand, settings.models["signs"] = "High", "left", "ana's"
    switch_profile(settings, "Ben")
    assert (settings.voice, settings.dominant_hand, settings.models) == (
        "Low",
        "",
        {"palm": "my palm"},
    )
    file = SettingsFile(tmp_path / "settings.json")
    file.save(settings)
    settings = file.load()
    switch_profile(settings, "Ana")
    assert (settings.voice, settings.dominant_hand) == ("High", "left")
    assert settings.models == {"palm": "my palm", "signs": "ana's"}


@pytest.fixture(scope="module")
def gait():
    return choose(Settings(), "gait").load()


def test_a_walk_gets_a_hedged_impression_but_half_a_stride_gets_none(gait, data):
    frames = list(Clip(min((data / "gait" / "ewalk" / "sad").iterdir())))
    told = answer(gait, frames)
    assert told.text == "The walk looks sad" and told.findings[0].end_s > 1
    assert answer(gait, frames[: len(frames) // 2]) == ("", [], "No full stride was seen")
    looped = [Frame(frame.image_bgr, n / 30) for n, frame in enumerate(frames * 3)]
    said = [remark.text for frame in looped for remark in gait.update(frame).remarks]
    assert len(said) == 1 and said[0].startswith("The walk looks") and gait.finish() == []
    standing = [Frame(frames[0].image_bgr, n / 15) for n in range(30)]
    assert answer(gait, standing).note == "This person is not walking"


def test_a_seated_person_and_an_empty_scene_get_a_reason(gait, sign_clip, coco):
    assert "whole body" in answer(gait, Clip(sign_clip("book"))).note
    assert answer(gait, film((coco("stop sign"), 2), fps=5).frames) == ("", [], "Nobody is in view")


def walker(period_s, thigh=0.8):
    times_s = np.arange(60) / 30
    points = np.zeros((60, 33, 2))
    points[:, [7, 8, 11, 12], 1], points[:, [25, 26], 1] = -1, thigh
    swing = 0.3 * np.sin(2 * np.pi * times_s / period_s)
    points[:, 27, 1], points[:, 28, 1] = 1.6 + swing, 1.6 - swing
    return Walk(times_s, 100 * points, np.zeros((60, 33, 3)))


def test_the_stride_of_a_made_up_walker_is_timed():
    assert [stride_s(walker(s)) for s in (0.9, 1.2, 1.6)] == pytest.approx(
        [0.9, 1.2, 1.6], abs=0.06
    )
    with pytest.raises(UnreadableError, match="sitting"):
        stride_s(walker(1.2, thigh=0.1))


def test_too_few_walks_for_the_classifier_get_a_message(data, tmp_path):
    clips = read_dataset(data / "gait" / "ewalk")
    few = [
        clip for label in ("sad", "angry") for clip in [c for c in clips if c.label == label][:2]
    ]
    with pytest.raises(UserError, match="more samples"):
        train_model(RECIPES["gait"], "gait", Data(few, []), tmp_path / "m", Settings(), silent)


def test_a_short_walk_gets_the_same_impression_live_as_in_a_file(gait, data):
    for mood in ("sad", "happy"):
        frames = list(Clip(min((data / "gait" / "ewalk" / mood).iterdir())))
        filed = answer(gait, frames)
        readings = list(read_frames(gait, frames, lambda frame, reading: None))
        live = [found for reading in readings for found in reading.committed]
        assert [(f.label, f.confidence) for f in live] == [
            (f.label, pytest.approx(f.confidence)) for f in filed.findings if f.sure
        ]
