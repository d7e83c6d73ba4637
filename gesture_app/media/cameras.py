"""Listing and opening cameras."""

import contextlib
import os
import sys
from collections import Counter
from typing import NamedTuple

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from gesture_app.core.errors import UserError

_BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


class Camera(NamedTuple):
    name: str
    number: int
    device: str


def list_cameras() -> list[Camera]:
    """In the system's order. The second of two cameras of one name is "NAME (2)"."""
    seen: Counter[str] = Counter()
    cameras = []
    for found in sorted(enumerate_cameras(_BACKEND), key=lambda found: found.index):
        seen[found.name] += 1
        name = found.name if seen[found.name] == 1 else f"{found.name} ({seen[found.name]})"
        cameras.append(Camera(name, found.index, found.path or ""))
    return cameras


def find_camera(wanted: str) -> Camera:
    """By name, number, device or part of the name; the first camera if `wanted` is empty."""
    cameras = list_cameras()
    matches = [c for c in cameras if wanted in (c.name, str(c.number), c.device)]
    if not wanted.isdigit():
        matches += [c for c in cameras if wanted.casefold() in c.name.casefold()]
    if matches:
        return matches[0]
    if not cameras:
        raise UserError("No camera was found. Plug one in, or open a video or a stream.")
    names = ", ".join(camera.name for camera in cameras)
    raise UserError(f"The camera “{wanted}” is not connected. Plug it in, or choose from: {names}.")


def open_camera(wanted: str) -> cv2.VideoCapture:
    """Looked up afresh each time, since a camera's number changes when it is plugged back in."""
    camera = find_camera(wanted)
    capture = cv2.VideoCapture(camera.number, _BACKEND)
    if capture.isOpened():
        return capture
    if sys.platform == "linux" and not os.access(camera.device, os.R_OK | os.W_OK):
        raise UserError(
            f"You may not use {camera.name}. Run `sudo adduser $USER video` and log in again."
        )
    raise UserError(
        f"{camera.name} is busy or blocked. Close other programs that use it, and allow camera "
        "access in the system's privacy settings."
    )


def ask_permission(wanted: str) -> None:
    """Call on the main thread, the only one from which macOS will ask the user."""
    if sys.platform == "darwin":
        with contextlib.suppress(UserError):
            open_camera(wanted).release()
