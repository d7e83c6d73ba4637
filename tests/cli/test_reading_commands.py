import configparser
import shlex
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from gesture_app.cli.console import emit, progress_bars
from gesture_app.media.videos import Clip
from tests.helpers import ffmpeg


def test_classify_goes_on_past_bad_files(app, photo, ball_clip, tmp_path):
    shutil.copy(photo("A"), tmp_path / "à la main.JPG")
    shutil.copy(ball_clip, tmp_path / "ball.MP4")
    (tmp_path / ".DS_Store").write_bytes(b"litter")
    (tmp_path / "empty.png").touch()
    (tmp_path / "text.mp4").write_text("no video")
    done = app("classify", tmp_path, tmp_path / "gone.jpg", "--task", "letters", "--json")
    assert done.returncode == 1
    assert [(line["text"], "error" in line) for line in done.lines] == [
        ("BALL", False),
        ("", True),
        ("", True),
        ("A", False),
        ("", True),
    ]
    assert list(done.lines[3]["findings"][0]) == [
        "kind",
        "label",
        "confidence",
        "sure",
        "box",
        "start_s",
        "end_s",
        "alternatives",
    ]


def test_a_large_rotated_photo_gives_the_same_answer_in_its_own_pixels(app, photo, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    large = Image.open(photo("L")).resize((3200, 2400)).rotate(90, expand=True)
    large.save(tmp_path / "phone.jpg", exif=exif)
    small, big = app("classify", photo("L"), tmp_path / "phone.jpg", "--json").lines
    assert small["text"] == big["text"] == "L"
    expected = [10 * value for value in small["findings"][0]["box"]]
    assert big["findings"][0]["box"] == pytest.approx(expected, abs=60)


def test_annotated_copies_replace_nothing(app, photo, ball_clip, tmp_path):
    original = shutil.copy(photo("A"), tmp_path / "s03_0.jpg")
    assert app("classify", original, photo("B"), ball_clip, "--annotate", tmp_path).returncode == 0
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"s03_0.jpg", "s03_0-2.jpg", "s03_0-3.jpg", "ball.mp4"}
    assert original.read_bytes() == photo("A").read_bytes()
    assert Clip(tmp_path / "ball.mp4").frame_count == Clip(ball_clip).frame_count


def test_watch_prints_letters_then_speaks_the_word(app, ball_clip, virtual_speaker):
    done = app("watch", ball_clip, "--task", "letters", "--json", "--fast", "--speak")
    assert done.returncode == 0
    assert [(line["kind"], line["label"]) for line in done.lines] == [
        *(("letter", letter) for letter in "BALL"),
        ("word", "BALL"),
    ]
    assert len(virtual_speaker.loud_times_s()) > 15


def test_watch_runs_on_without_a_speaker(app, photo, monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", "nothing")
    done = app("watch", photo("Y"), "--speak")
    assert (done.returncode, done.stdout.split()[-2:]) == (0, ["word", "Y"])
    assert "Speech is silent. No speaker" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["watch", "gone.mp4"], "does not exist"),
        (["classify", "a.jpg", "--model", "gone"], "no model"),
        (["classify", "a.jpg", "--labels", "gone.txt"], "gone.txt"),
        (["--weights-dir", "gone", "classify", "a.jpg"], "doctor --download"),
        (["evaluate", "letters", "gone"], "not a folder"),
    ],
)
def test_bad_arguments_name_the_cause(app, arguments, cause):
    done = app(*arguments)
    assert done.returncode == 1
    assert cause in done.stderr


def test_a_quick_job_draws_no_progress_bar(capsys):
    with progress_bars() as progress:
        progress("Reading files", 1, 2)
        emit("a result")
    assert capsys.readouterr() == ("a result\n", "")


def test_models_lists_what_is_shipped(app):
    assert {"letters", "digits"} <= {line["name"] for line in app("models", "--json").lines}


def test_doctor_passes_what_works_and_says_how_to_mend_the_rest(app, home, virtual_speaker):
    home.mkdir()
    (home / "settings.json").write_text('{"format_version": 1, "source": "No such camera"}')
    done = app("doctor")
    assert done.returncode == 1
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["PROBLEM"] + ["ok"] * 5
    assert "Plug" in done.stdout


def test_help_loads_no_heavy_library():
    code = "import sys, gesture_app.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", "cv2", "openvino", "torch", "PySide6"}.isdisjoint(loaded)


def test_watch_prints_each_sign_of_a_sentence(app, sentence_clip, tmp_path):
    lines = app("watch", sentence_clip, "--task", "signs", "--json", "--fast").lines
    assert [(line["kind"], line["label"]) for line in lines] == [
        ("sign", gloss) for gloss in ("want", "milk", "please")
    ]
    (tmp_path / "labels.txt").write_text("Milk\r\nthanks\r\n")
    limited = ("--labels", tmp_path / "labels.txt")
    lines = app("watch", sentence_clip, "--task", "signs", "--json", "--fast", *limited).lines
    assert [line["label"] for line in lines] == ["milk"]


def test_clips_with_no_hands_or_one_frame_say_so(app, sign_clip, photo, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=gray:duration=1", tmp_path / "empty.mp4")
    ffmpeg("-i", sign_clip("milk"), "-frames:v", 1, tmp_path / "one.mp4")
    paths = sign_clip("thanks"), tmp_path / "empty.mp4", tmp_path / "one.mp4", photo("A")
    sign, empty, one, still = app("classify", *paths, "--task", "signs", "--json").lines
    assert sign["text"] == "thank you"
    assert (empty["findings"], empty["note"]) == ([], "No hands were seen")
    assert "single picture" in one["error"] and "single picture" in still["error"]


def test_a_signed_video_gets_subtitles_that_ffmpeg_reads_and_none_are_replaced(
    app, ball_clip, photo, tmp_path
):
    (tmp_path / "ball.srt").write_text("edited")
    assert app("classify", ball_clip, photo("A"), "--srt", tmp_path).returncode == 0
    ffmpeg("-i", tmp_path / "ball-2.srt", tmp_path / "ball.vtt")
    assert "BALL" in (tmp_path / "ball.vtt").read_text()
    assert (tmp_path / "ball.srt").read_text() == "edited"
    assert "signed video" in app("classify", photo("A"), "--srt", tmp_path).stderr


def test_the_desktop_entry_starts_the_app_and_is_removed(app, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    app("desktop")
    entry = configparser.ConfigParser()
    entry.read(tmp_path / "applications" / "gesture-app.desktop")
    command = shlex.split(entry["Desktop Entry"]["Exec"])
    assert b"gesture-app" in subprocess.check_output([*command, "--version"])
    assert list(tmp_path.glob(f"icons/**/{entry['Desktop Entry']['Icon']}.svg"))
    app("desktop", "--remove")
    assert not list(tmp_path.rglob("gesture-app.*"))
