"""Anything that frames come from, behind one small interface."""

import re
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.media import cameras
from gesture_app.media.files import is_media
from gesture_app.media.reading import open_media

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "tcp", "udp")
_OPEN_TIMEOUT_MS = 5000
_READ_TIMEOUT_MS = 2500
_FROZEN_S = 5.0  # a working sensor never repeats a frame to the last bit for this long
_STILL_S, _STILL_FPS = 2, 15  # how a picture is played: long enough to hold any letter

Frames = Generator[Frame, None, None]


@dataclass(frozen=True)
class Source:
    """`frames()` opens it and yields until it ends, raising `UserError` if it fails.

    A live source never ends by itself, and is worth opening again after a failure.
    """

    name: str
    frames: Callable[[], Frames]
    live: bool


def is_stream(spec: str) -> bool:
    return "://" in spec


def resolve_source(spec: str) -> Source:
    """A stream's address, a file, or a camera (see `find_camera`). Opens nothing yet."""
    if is_stream(spec):
        if spec.partition("://")[0] not in STREAM_SCHEMES:
            raise UserError(
                f"That is not a stream's address. It must start with one of "
                f"{', '.join(STREAM_SCHEMES)}, then ://."
            )
        name = stream_name(spec)
        return Source(name, lambda: _live_frames(_open_stream(spec, name), name), live=True)
    path = Path(spec)
    if spec and not spec.startswith("/dev/video"):
        if path.is_dir():
            raise UserError(f"{spec} is a folder. Give one file, a camera or a stream's address.")
        if path.is_file():
            return Source(path.name, lambda: _file_frames(path), live=False)
        if is_media(path):
            raise UserError(f"{spec} does not exist. Check the path.")
    cameras.ask_permission(spec)
    name = spec or "The camera"
    return Source(
        name, lambda: _live_frames(cameras.open_camera(spec), name, may_freeze=True), live=True
    )


def stream_name(address: str) -> str:
    """The address without its password, path or query: fit to be shown and spoken."""
    host = re.split(r"[/?#]", address.partition("://")[2].rpartition("@")[2])[0]
    return f"The stream at {host}"


def _open_stream(address: str, name: str) -> cv2.VideoCapture:
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _OPEN_TIMEOUT_MS),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, _READ_TIMEOUT_MS),
        *(cv2.CAP_PROP_N_THREADS, 1),  # each decoding thread holds a frame back
    ]
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, options)
    if not capture.isOpened():
        raise UserError(f"{name} does not answer. Check the address and that its app is running.")
    return capture


def _live_frames(capture: cv2.VideoCapture, name: str, may_freeze: bool = False) -> Frames:
    last_sample: np.ndarray = np.empty(0)
    changed_s = time.monotonic()
    try:
        while True:
            ok, image = capture.read()
            now_s = time.monotonic()
            if ok and may_freeze:
                sample = image[::16, ::16]
                # A flat picture is a closed shutter, not a frozen camera.
                if not np.array_equal(sample, last_sample) or np.ptp(sample) < 8:
                    last_sample, changed_s = sample, now_s
                ok = now_s - changed_s < _FROZEN_S
            if not ok:
                raise UserError(
                    f"{name} stopped sending pictures. Check its connection, and that no other "
                    "program is using it."
                )
            yield Frame(image, now_s)
    finally:
        capture.release()


def _file_frames(path: Path) -> Frames:
    media = open_media(path)
    if isinstance(media, Frame):
        for number in range(_STILL_S * _STILL_FPS):
            yield replace(media, time_s=number / _STILL_FPS)
    else:
        yield from media
