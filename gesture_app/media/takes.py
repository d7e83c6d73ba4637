"""Recordings. A take is a folder: `take.json` beside a clip, or beside a few stills."""

import json
import shutil
import time
import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import get_origin

import cv2
import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame, nearest_frames
from gesture_app.core.paths import home_dir
from gesture_app.core.storage import drafted, write_atomically
from gesture_app.media.images import read_image, to_jpeg
from gesture_app.media.videos import Clip, ClipWriter

FORMAT_VERSION = 1
NOTE_NAME, _CLIP_NAME = "take.json", "clip.mp4"
_CLIP_FPS, _SIDE_PX = 30, 960


@dataclass(frozen=True)
class Note:
    """`times_s` are those of the camera's frames. A clip repeats frames to keep their pace."""

    task: str
    label: str
    signer: str
    recorded_at: float
    times_s: list[float]
    size_px: list[int]
    mirrored: bool
    moving: bool


@dataclass(frozen=True)
class Take:
    """The folder's name is its identity, so a label never becomes part of a path."""

    folder: Path
    note: Note

    @property
    def files(self) -> list[Path]:
        stills = [f"{number}.jpg" for number in range(len(self.note.times_s))]
        return [self.folder / name for name in ([_CLIP_NAME] if self.note.moving else stills)]

    def frames(self) -> list[Frame]:
        if self.note.moving:
            return list(Clip(self.files[0]))
        pictures = (read_image(path).image_bgr for path in self.files)
        return list(map(Frame, pictures, self.note.times_s))

    def delete(self) -> None:
        (self.folder / NOTE_NAME).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)


def takes_dir() -> Path:
    return home_dir() / "recordings"


def fitted(frame: Frame) -> Frame:
    """No larger than a take needs, and with the even sides that video codecs want."""
    height, width = frame.image_bgr.shape[:2]
    zoom = min(1.0, _SIDE_PX / max(height, width))
    size_px = [max(2, int(side * zoom) // 2 * 2) for side in (width, height)]
    return Frame(cv2.resize(frame.image_bgr, size_px), frame.time_s)


def save_take(task: str, label: str, signer: str, frames: Sequence[Frame], moving: bool) -> Take:
    times_s = [round(frame.time_s - frames[0].time_s, 4) for frame in frames]
    size_px = list(frames[0].image_bgr.shape[1::-1])
    note = Note(task, label, signer, time.time(), times_s, size_px, False, moving)
    take = Take(takes_dir() / uuid.uuid4().hex[:16], note)
    with drafted(take.folder, private=True) as draft:
        if moving:
            _write_clip(draft / _CLIP_NAME, frames, times_s)
        else:
            for path, frame in zip(take.files, frames, strict=True):
                write_atomically(draft / path.name, to_jpeg(frame.image_bgr))
        stored = {"format_version": FORMAT_VERSION, **asdict(note)}
        write_atomically(draft / NOTE_NAME, json.dumps(stored, indent=2) + "\n")
    return take


def _write_clip(path: Path, frames: Sequence[Frame], times_s: list[float]) -> None:
    ticks_s = np.arange(int(times_s[-1] * _CLIP_FPS) + 1) / _CLIP_FPS
    writer = ClipWriter(path, _CLIP_FPS)
    for nearest in nearest_frames(times_s, ticks_s):
        writer.add(frames[nearest].image_bgr)
    if not writer.close():
        raise UserError("The take could not be saved. Free some disk space, and record it again.")


def read_take(folder: Path) -> Take:
    try:
        stored = json.loads((folder / NOTE_NAME).read_text("utf-8-sig"))
        if stored["format_version"] > FORMAT_VERSION:
            raise UserError(f"The recording {folder} is from a newer gesture-app. Upgrade the app.")
        for item in fields(Note):
            if not isinstance(stored[item.name], get_origin(item.type) or item.type):  # type: ignore[arg-type]
                raise TypeError(item.name)
        return Take(folder, Note(**{item.name: stored[item.name] for item in fields(Note)}))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"The recording {folder} is damaged. Delete it, or copy it again."
        ) from error


def list_takes() -> tuple[list[Take], list[str]]:
    """The user's takes, oldest first, and a line for each that will not open."""
    takes, problems = [], []
    for path in takes_dir().glob(f"[!.]*/{NOTE_NAME}"):
        try:
            takes.append(read_take(path.parent))
        except UserError as error:
            problems.append(str(error))
    return sorted(takes, key=lambda take: take.note.recorded_at), problems
