import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from gesture_app.core.errors import UserError
from gesture_app.media import cameras, sources
from gesture_app.media.sources import resolve_source


@pytest.fixture
def plugged(monkeypatch, tmp_path):
    device = tmp_path / "device"
    device.touch()
    names = {4: "USB Camera", 0: "Integrated Camera", 2: "USB Camera"}
    found = [SimpleNamespace(index=i, name=name, path=str(device)) for i, name in names.items()]
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: found)
    return found


def plug_in(monkeypatch, opens=True, image=None):
    capture = SimpleNamespace(isOpened=lambda: opens, read=lambda: (True, image), release=lambda: 0)
    monkeypatch.setattr(cameras.cv2, "VideoCapture", lambda *_: capture)


@pytest.mark.parametrize(
    ("wanted", "number"), [("", 0), ("2", 2), ("usb", 2), ("USB Camera (2)", 4)]
)
def test_cameras_are_found_by_name_or_number(plugged, wanted, number):
    assert cameras.find_camera(wanted).number == number


def test_missing_and_busy_cameras_are_told_apart(plugged, monkeypatch):
    plug_in(monkeypatch, opens=False)
    with pytest.raises(UserError, match=r"not connected.*Integrated Camera"):
        next(resolve_source("Phone").frames())
    with pytest.raises(UserError, match="busy"):
        next(resolve_source("").frames())
    plugged.clear()
    with pytest.raises(UserError, match="No camera"):
        next(resolve_source("").frames())


def test_a_camera_that_repeats_one_frame_counts_as_lost(plugged, monkeypatch):
    plug_in(monkeypatch, image=np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8))
    monkeypatch.setattr(sources, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    with pytest.raises(UserError, match="stopped sending"):
        list(itertools.islice(resolve_source("").frames(), 20))


def test_a_streams_password_is_never_shown():
    assert (
        resolve_source("rtsp://me:secret@127.0.0.1:8554/a?key=b").name
        == "The stream at 127.0.0.1:8554"
    )


@pytest.mark.parametrize(
    ("spec", "cause"), [("gone.mp4", "does not exist"), ("file:///a", "must start")]
)
def test_a_wrong_source_is_refused_at_once(spec, cause):
    with pytest.raises(UserError, match=cause):
        resolve_source(spec)
