"""Pretrained networks from a model hub or a folder: converted once, then used offline."""

import contextlib
import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from gesture_app.core.children import run_child
from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress, silent
from gesture_app.core.storage import drafted, locked
from gesture_app.runtime.weights import weights_folder

NETWORK, FACTS = "network.xml", "network.json"
DETECTOR, BACKBONE, MAPS = "object detector", "image backbone", "image network"
SPEECH, TOKENIZER, MEL_FILTERS = "speech recogniser", "tokenizer.json", "mel.npy"
_VERSION = 1  # raise it when conversion changes what a network gives
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Pretrained(NamedTuple):
    """`role` says how it is converted. `name` is a hub name or a folder."""

    role: str
    name: str

    @property
    def folder_name(self) -> str:
        local = Path(self.name)
        if local.is_dir():  # it may be trained again in place
            stamps = [(path.name, path.stat().st_mtime_ns) for path in sorted(local.iterdir())]
            origin = hashlib.sha256(repr((local.resolve(), stamps)).encode()).hexdigest()[:16]
        else:
            origin = self.name
        return re.sub(r"[^\w.-]+", "-", f"{self.role}-{_VERSION}-{origin}")


def is_pretrained(name: str) -> bool:
    path = Path(name)
    return (path / "config.json").is_file() if path.exists() else bool(_HUB_NAME.fullmatch(name))


def find_converted(wanted: Pretrained, weights_dir: str = "") -> Path | None:
    """An intact copy in the user's folder or in the cache."""
    for root in (weights_folder(weights_dir), weights_folder()):
        folder = root / wanted.folder_name
        with contextlib.suppress(OSError, ValueError, KeyError):
            sizes = read_facts(folder)["bytes"]
            if all((folder / name).stat().st_size == size for name, size in sizes.items()):
                return folder
    return None


def damaged_network(folder: Path) -> UserError:
    return UserError(f"{folder} is damaged. Delete it to have it made again.")


def read_facts(folder: Path) -> dict[str, Any]:
    """What conversion noted: labels, and how pictures are to be prepared."""
    return dict(json.loads((folder / FACTS).read_text("utf-8")))


def ensure_converted(
    wanted: Pretrained, weights_dir: str = "", progress: Progress = silent
) -> Path:
    if not is_pretrained(wanted.name):
        raise UserError(
            f"There is no {wanted.role} “{wanted.name}”. Give a hub name such as owner/model, or "
            "a folder that holds config.json."
        )
    if found := find_converted(wanted, weights_dir):
        return found
    stage = f"Fetching the {wanted.role}"
    with locked(weights_folder(), lambda: progress(stage, 0, 1)):
        return find_converted(wanted) or _convert(wanted, stage, progress)


def _convert(wanted: Pretrained, stage: str, progress: Progress) -> Path:
    folder = weights_folder() / wanted.folder_name
    state = [stage, 0, 1]
    with drafted(folder) as draft:
        request = {**wanted._asdict(), "out": str(draft)}
        with contextlib.closing(run_child("gesture_app.runtime.convert", request, stage)) as child:
            for message in child:
                state = message.get("progress", state)
                progress(*state)
    return folder
