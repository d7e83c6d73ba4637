import cv2
import numpy as np
import pytest

from gesture_app.core.errors import UserError
from gesture_app.media.videos import Clip
from tests.helpers import ffmpeg

PATTERN = ("-f", "lavfi", "-i", "testsrc=size=160x120:rate=10:duration=4")


def test_a_phone_video_opens_upright(tmp_path):
    ffmpeg(*PATTERN, tmp_path / "a.mp4")
    ffmpeg("-i", tmp_path / "a.mp4", "-c", "copy", "-metadata:s:v", "rotate=90", tmp_path / "é.MOV")
    flat, turned = (next(iter(Clip(tmp_path / name))).image_bgr for name in ("a.mp4", "é.MOV"))
    assert np.array_equal(turned, cv2.rotate(flat, cv2.ROTATE_90_COUNTERCLOCKWISE))


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_frames_carry_their_own_times_at_a_variable_rate(tmp_path, name):
    ffmpeg(*PATTERN, "-vf", "select='lt(t,1)+gte(t,3)'", "-vsync", "vfr", tmp_path / name)
    times_s = [frame.time_s for frame in Clip(tmp_path / name)]
    assert times_s[9:11] == pytest.approx([0.9, 3.0])


def test_a_sound_track_that_outlasts_the_picture_is_no_damage(tmp_path):
    ffmpeg(*PATTERN, "-f", "lavfi", "-i", "sine=duration=4.5", tmp_path / "a.mkv")
    assert len(list(Clip(tmp_path / "a.mkv"))) == 40


def test_a_video_trimmed_without_re_encoding_is_no_damage(tmp_path):
    ffmpeg(*PATTERN, tmp_path / "a.mp4")
    ffmpeg("-ss", 3, "-i", tmp_path / "a.mp4", "-c", "copy", tmp_path / "trimmed.mp4")
    assert len(list(Clip(tmp_path / "trimmed.mp4"))) == 10


@pytest.mark.parametrize("kept", [0, 0.01, 0.7])
def test_a_truncated_video_is_an_error(tmp_path, kept):
    ffmpeg(*PATTERN, "-g", "1", "-movflags", "faststart", tmp_path / "a.mp4")
    whole = (tmp_path / "a.mp4").read_bytes()
    (tmp_path / "a.mp4").write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(UserError, match="cut short"):
        list(Clip(tmp_path / "a.mp4"))


def test_an_overlong_video_is_refused_unread(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=size=16x16:rate=0.01:duration=18000", tmp_path / "a.mp4")
    with pytest.raises(UserError, match="over 4 hours"):
        Clip(tmp_path / "a.mp4")
