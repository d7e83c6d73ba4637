import numpy as np
import pytest

from gesture_app.runtime.hub import DETECTOR, Pretrained, ensure_converted
from tests.sound import words_in
from tests.staging import film


def test_scenes_are_classified_in_photos_and_videos(app, coco, tmp_path):
    clip = film((coco("stop sign"), 1), (coco("bus"), 1), fps=10).save(tmp_path / "walk.mp4")
    done = app(
        "classify", coco("cats"), clip, "--task", "scene", "--json", "--annotate", tmp_path / "out"
    )
    photo, video = done.lines
    assert [f["label"] for f in photo["findings"] if f["sure"]] == ["cat", "cat"]
    assert video["text"].startswith("a stop sign on the left; ")
    assert {"label": "bus", "start_s": 1.0}.items() <= next(
        f for f in video["findings"] if f["label"] == "bus"
    ).items()
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_the_words_reach_a_real_audio_server(app, coco, virtual_speaker):
    app("watch", coco("stop sign"), "--task", "scene", "--facing", "user", "--fast", "--speak")
    assert "stop sign on your right" in words_in(virtual_speaker.sound)


def test_find_is_heard_as_rising_tones(app, coco, virtual_speaker, tmp_path):
    sign = coco("stop sign")
    clip = film((sign, 2, -60, -60), (sign, 2, -60, 165), (sign, 3, 165, 165)).save(
        tmp_path / "turn.mp4"
    )
    done = app("watch", clip, "--find", "stop sign", "--facing", "away", "--speak")
    assert done.stderr.index("left\n") < done.stderr.index("stop sign in the middle")
    samples = np.frombuffer(bytes(virtual_speaker.sound), np.int16)
    windows = samples[: len(samples) // 640 * 640].reshape(-1, 640) * np.hanning(640)
    power = np.abs(np.fft.rfft(windows)) ** 2
    pure = [p.argmax() * 25 for p in power if np.sort(p)[-4:].sum() > 0.97 * p.sum() > 1e8]
    assert min(hz for hz in pure if hz > 300) < 700
    assert sum(p[51:55].sum() > 0.5 * p.sum() > 1e8 for p in power) >= 2  # 1320 Hz: on target


def test_offline_the_missing_detector_is_named_and_letters_still_work(
    app, weights, coco, photo, tmp_path, monkeypatch
):
    (tmp_path / "given").mkdir()
    for network in weights.glob("*.tflite"):
        (tmp_path / "given" / network.name).symlink_to(network)
    for name, value in {
        "XDG_CACHE_HOME": tmp_path,
        "HF_HOME": tmp_path,
        "HF_HUB_OFFLINE": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    offline = ("--weights-dir", tmp_path / "given")
    done = app("classify", coco("cats"), "--task", "scene", *offline)
    assert (
        done.returncode == 1 and "object detector facebook/detr-resnet-50 is missing" in done.stderr
    )
    assert app("classify", photo("A"), "--json", *offline).lines[0]["text"] == "A"


def test_any_transformers_detector_fits_the_slot(app, coco, tmp_path, monkeypatch):
    from transformers import YolosConfig, YolosForObjectDetection, YolosImageProcessor

    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    config = YolosConfig(**sizes, num_detection_tokens=3, id2label={0: "sofa", 1: "door"})
    YolosForObjectDetection(config).save_pretrained(tmp_path / "mine")
    YolosImageProcessor().save_pretrained(tmp_path / "mine")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    options = ("--task", "scene", "--model", tmp_path / "mine", "--no-gender", "--json")
    for result in app("classify", coco("cats"), coco("kitchen"), *options).lines:
        assert len(result["findings"]) == 3
        assert {found["label"] for found in result["findings"]} <= {"couch", "door"}


def test_a_cancelled_conversion_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def cancel(*state):
        raise InterruptedError

    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(InterruptedError):
        ensure_converted(Pretrained(DETECTOR, str(tmp_path)), progress=cancel)
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"config.json", ".lock"}
