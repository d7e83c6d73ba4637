"""The child process that downloads a pretrained network and converts it.

Only safetensors and JSON are fetched, and no code from the hub is run.
"""

import errno
import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from gesture_app.core.children import Message, Send, serve
from gesture_app.core.errors import UserError
from gesture_app.runtime.hub import FACTS, MEL_FILTERS, NETWORK, SPEECH, TOKENIZER, Pretrained
from gesture_app.runtime.network import convert_and_save


def _download(wanted: Pretrained, report: Callable[[str, int, int], None]) -> Path:
    import huggingface_hub as hub

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "disable": False})

        def display(self, *args: Any, **options: Any) -> None:
            if self.unit == "B" and (self.total or 0) > max(self.n, 10**6):
                report(f"Downloading the {wanted.role}", int(self.n), int(self.total))

    try:
        patterns = ["*.json", "*.txt", "model*.safetensors"]
        folder = Path(
            hub.snapshot_download(wanted.name, allow_patterns=patterns, tqdm_class=Reporter)
        )
    except Exception as error:  # the client raises a different type for each way of failing
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EROFS, errno.EACCES):
            raise
        raise UserError(
            f"The {wanted.role} {wanted.name} is missing and could not be downloaded. It is "
            "needed once: check the name and the internet connection, or point --weights-dir at "
            "a copy from another machine. Other tasks still work."
        ) from error
    _check_download(wanted, folder)
    return folder


def _check_download(wanted: Pretrained, folder: Path) -> None:
    """The hub's cache names each file for its checksum, but never checks it."""
    damaged = [path for path in folder.iterdir() if path.is_symlink() and not _is_intact(path)]
    for path in damaged:
        path.resolve().unlink(missing_ok=True)
        path.unlink()
    if damaged:
        raise UserError(f"The download of the {wanted.role} failed its checksum. Try again.")


def _is_intact(path: Path) -> bool:
    name = path.readlink().name
    if len(name) not in (40, 64):  # a mirror that names its files some other way
        return True
    start = hashlib.sha1(b"blob %d\0" % path.stat().st_size)  # git's, for the small files
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256" if len(name) == 64 else lambda: start)
    return digest.hexdigest() == name


def _for_openvino(role: str, source: Path, out: Path) -> dict[str, Any]:
    import torch

    from gesture_app.runtime.wrappers import WRAPPERS

    network = WRAPPERS[role](source).eval()
    with torch.no_grad():
        convert_and_save(network, torch.zeros(1, 3, *network.example_px), out / NETWORK)
    return network.facts


def _for_ctranslate2(role: str, source: Path, out: Path) -> dict[str, Any]:
    from ctranslate2.converters import TransformersConverter
    from transformers import WhisperFeatureExtractor

    converter = TransformersConverter(str(source), copy_files=[TOKENIZER])
    converter.convert(str(out), quantization="int8", force=True)
    np.save(out / MEL_FILTERS, WhisperFeatureExtractor.from_pretrained(source).mel_filters)
    return {}


def convert(request: Message, send: Send) -> None:
    wanted, out = Pretrained(request["role"], request["name"]), Path(request["out"])

    def report(*state: Any) -> None:
        send({"progress": state})

    source = Path(wanted.name) if Path(wanted.name).is_dir() else _download(wanted, report)
    report(f"Preparing the {wanted.role}", 0, 1)
    try:
        prepare = _for_ctranslate2 if wanted.role == SPEECH else _for_openvino
        facts = prepare(wanted.role, source, out)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise
        raise UserError(
            f"{wanted.name} could not be used as the {wanted.role}: "
            f"{str(error).partition(chr(10))[0][:200]} Check the free disk space, or "
            "choose another with safetensors weights."
        ) from error
    sizes = {path.name: path.stat().st_size for path in out.iterdir()}
    (out / FACTS).write_text(json.dumps({**facts, "bytes": sizes}), "utf-8")


if __name__ == "__main__":
    serve(convert)
