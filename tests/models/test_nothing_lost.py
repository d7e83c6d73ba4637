import errno
import json
import os
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.media.takes import list_takes, read_take, save_take
from gesture_app.models import exchange
from gesture_app.models.card import read_card
from gesture_app.models.lessons import Lesson
from gesture_app.models.library import find_model, list_models
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import check_model, choose
from gesture_app.tasks.teaching import teach
from gesture_app.training.datasets import read_dataset
from tests.helpers import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
FRAMES = [Frame(np.full((48, 64, 3), 40 * n, np.uint8), n / 10) for n in range(4)]
KILLED_AT_RENAME = """
import os, sys
from pathlib import Path
from gesture_app.models.lessons import write_lessons
left = int(sys.argv[2])
def die_in_time(event, arguments):
    global left
    left -= event == "os.rename"
    if left < 0:
        os._exit(9)
sys.addaudithook(die_in_time)
write_lessons(Path(sys.argv[1]), Path(sys.argv[1]), [])
"""


def own():
    return [(listing.name, listing.problem) for listing in list_models() if not listing.shipped]


@pytest.fixture
def mine(home):
    return shutil.copytree(find_model("digits"), home / "models" / "mine")


def test_a_kill_at_any_step_of_saving_leaves_the_model_whole(mine):
    for step in range(9):
        status = subprocess.run(
            [sys.executable, "-c", KILLED_AT_RENAME, mine, str(step)]
        ).returncode
        assert own() == [("mine", "")]
        check_model(mine)
        if not status:
            break
    assert step > 4 and status == 0


def test_a_full_disk_loses_no_model_or_take(mine, monkeypatch):
    kept = save_take("letters", "A", "", FRAMES, moving=False)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        teach(choose(Settings(), model="mine"), [Lesson("x", "1", np.ones((1, 242)))])
    for moving in (False, True):
        with pytest.raises(UserError, match="No space left"):
            save_take("signs", "b", "", FRAMES, moving)
    assert own() == [("mine", "")] and list_takes() == ([kept], [])
    assert {*mine.parent.iterdir(), *kept.folder.parent.iterdir()} - {mine.with_name(".lock")} == {
        mine,
        kept.folder,
    }


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"../escaped.onnx": b""}, "leads outside"),
        ({"a\\..\\..\\escaped.onnx": b""}, "leads outside"),
        ({"C:/escaped.onnx": b""}, "leads outside"),
        ({"big.onnx": bytes(4_000_000)}, "unpacks to over 3 MB"),
        ({"geometry.onnx": b"broken"}, "missing or damaged"),
        ({"model.json": b"{"}, "damaged"),
        ({"model.json": b'{"format_version": 99}'}, "newer gesture-app"),
    ],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(tmp_path, home, monkeypatch, change, cause):
    monkeypatch.setattr(exchange, "MOST_BYTES", 3_000_000)
    files = {path.name: path.read_bytes() for path in find_model("digits").iterdir()}
    with pytest.raises(UserError, match=cause):
        exchange.import_model(zipped(tmp_path / "m.zip", files | change), check_model)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["m.zip"]


def test_a_zipped_data_set_reads_as_its_folder_does(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    names = ["set/café/1.JPG", "set/b/2.png", "set/.DS_Store", "__MACOSX/set/b/._2.png"]
    found = read_dataset(zipped(tmp_path / "Set.ZIP", dict.fromkeys(names, b"")))
    assert [(sample.label, sample.path.name) for sample in found] == [
        ("B", "2.png"),
        ("café", "1.JPG"),
    ]
    (tmp_path / "cut.zip").write_bytes((tmp_path / "Set.ZIP").read_bytes()[:100])
    for path, cause in (
        (tmp_path / "cut.zip", "cut short"),
        (zipped(tmp_path / "no.zip", {}), "no samples"),
    ):
        with pytest.raises(UserError, match=cause):
            read_dataset(path)


def test_a_damaged_or_newer_take_is_told_of_and_harms_no_other():
    good, damaged, newer = (
        save_take("letters", "../x", "", FRAMES, moving=False) for _ in range(3)
    )
    (damaged.folder / "take.json").write_text("[]")
    (newer.folder / "take.json").write_text(json.dumps({"format_version": 99}))
    takes, problems = list_takes()
    assert takes == [good] and sorted("Upgrade" in line for line in problems) == [False, True]
    assert {sample.label for sample in read_dataset(good.folder.parent)} == {"../x"}


def test_every_stored_format_still_opens(weights):
    stills, clip = (read_take(FIXTURES / name) for name in ("take-1-stills", "take-1-clip"))
    assert (stills.note.label, len(stills.frames()), len(clip.frames())) == ("stripes", 2, 4)
    picture = read_image(stills.files[0])
    for name, text in (("pictures-2", "stripes"), ("palms-2", "Ana")):
        folder = exchange.import_model(FIXTURES / f"{name}.gesture-model", check_model)
        assert answer(choose(Settings(), model=str(folder)).load(), picture).text == text
    first = exchange.import_model(FIXTURES / "handshapes-1.gesture-model", check_model)
    assert read_card(first).labels == ["A", "B", "none"]
    assert choose(Settings(), model=str(first)).load().read_landmarks(np.eye(21, 3))[0].label == "B"
