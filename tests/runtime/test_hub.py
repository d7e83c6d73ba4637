import hashlib
import threading

import huggingface_hub
import pytest

from gesture_app.core.errors import CancelledError, UserError
from gesture_app.core.storage import locked
from gesture_app.runtime import convert, weights
from gesture_app.runtime.hub import SPEECH, Pretrained, ensure_converted


def test_a_corrupt_download_is_refused_and_forgotten(tmp_path, monkeypatch):
    (snapshot := tmp_path / "snapshot").mkdir()
    for name, digest, content in (
        ("config.json", hashlib.sha1(b"blob 2\0{}"), b"{}"),
        ("model.safetensors", hashlib.sha256(b"weights"), b"weighty"),
    ):
        (tmp_path / digest.hexdigest()).write_bytes(content)
        (snapshot / name).symlink_to(tmp_path / digest.hexdigest())
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *_, **__: snapshot)
    request = {"role": SPEECH, "name": "some/one", "out": str(tmp_path / "out")}
    with pytest.raises(UserError, match="checksum"):
        convert.convert(request, lambda message: None)
    assert [path.name for path in snapshot.iterdir()] == ["config.json"]
    assert len(list(tmp_path.iterdir())) == 2


def test_a_second_copy_waits_for_the_first_ones_download_and_can_give_up(tmp_path, monkeypatch):
    monkeypatch.setattr(weights, "cache_dir", lambda: tmp_path)
    outcome = []

    def give_up(*report):
        raise CancelledError

    def second():
        with pytest.raises(CancelledError):
            ensure_converted(Pretrained(SPEECH, "some/one"), progress=give_up)
        outcome.extend(path.name for path in weights.weights_folder().iterdir())

    with locked(weights.weights_folder()):
        thread = threading.Thread(target=second)
        thread.start()
        thread.join()
    assert outcome == [".lock"]
