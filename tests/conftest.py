import os
import threading
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings

from gesture_app.core.settings import Settings
from gesture_app.perception.search import HandFinder
from gesture_app.runtime.weights import ensure_weights
from gesture_app.tasks.catalogue import choose
from tests.helpers import ROOT, ffmpeg
from tests.sound import VirtualSpeaker
from tests.staging import stage

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("GESTURE_APP_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"no data sets in {folder}: set GESTURE_APP_TEST_DATA")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GESTURE_APP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def no_worker_outlives_its_test():
    yield
    assert [t.name for t in threading.enumerate() if t.name.startswith("gesture-app")] == []


@pytest.fixture(scope="session")
def weights():
    return ensure_weights()


@pytest.fixture(scope="session")
def finder(weights):
    return HandFinder(weights)


@pytest.fixture
def letters(weights):
    return choose(Settings(), "letters").load()


@pytest.fixture(scope="session")
def photo(data):
    """A letter's photo, from a right-handed signer whom no shipped model has seen."""
    return lambda letter: data / "handshapes" / "validation" / "mon95" / letter / "s03_0.jpg"


@pytest.fixture(scope="session")
def ball_clip(photo, tmp_path_factory):
    return stage("BALL ", photo).save(tmp_path_factory.mktemp("clips") / "ball.mp4")


@pytest.fixture(scope="session")
def sign_clip(data):
    """A sign filmed with a webcam, by someone whom no shipped model has seen."""
    return lambda name: data / "signs" / "webcam-clips" / name / f"{name}.mp4"


@pytest.fixture(scope="session")
def sentence_clip(sign_clip, tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "sentence.mp4"
    inputs = [part for name in ("want", "milk", "please") for part in ("-i", sign_clip(name))]
    ffmpeg(*inputs, "-filter_complex", "concat=n=3", "-preset", "ultrafast", "-crf", 15, path)
    return path


@pytest.fixture
def virtual_speaker(monkeypatch):
    with VirtualSpeaker() as speaker:
        for name, value in speaker.environment.items():
            monkeypatch.setenv(name, value)
        yield speaker


@pytest.fixture(scope="session")
def coco(data):
    numbers = {"kitchen": 802, "stop sign": 297343, "cats": 555705, "bus": 359937, "zebras": 244592}
    return lambda name: data / "objects" / "coco" / "images" / f"{numbers[name]:012}.jpg"
