"""Reading and writing video files."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame

MAX_FRAME_PIXELS = 8192 * 4320
MAX_CLIP_S = 4 * 3600
_USUAL_FPS = 30.0
_CUT_SHORT_S = 1.0  # containers misstate their length by less than this


class Clip:
    """A video file's upright frames with their own timestamps, decoded one at a time, once."""

    def __init__(self, path: Path) -> None:
        self._name = path.name
        # An absolute path cannot be taken for an address, whatever the file is called.
        self._path = str(path.resolve())
        self._capture = capture = cv2.VideoCapture(self._path, cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise self._damaged()
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if 0 < fps <= 1000 else _USUAL_FPS
        self.frame_count = max(0, int(capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        if pixels > MAX_FRAME_PIXELS:
            raise UserError(f"{path.name} is larger than 8K. Save a smaller copy.")
        if self.frame_count / self.fps > MAX_CLIP_S:
            raise UserError(f"{path.name} is over {MAX_CLIP_S // 3600} hours long. Split it.")

    def __iter__(self) -> Iterator[Frame]:
        time_s, count = -1 / self.fps, 0
        while True:
            ok, image = self._capture.read()
            if not ok:
                break
            stamp_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time_s = stamp_s if stamp_s > time_s else time_s + 1 / self.fps
            count += 1
            yield Frame(image, time_s)
        if not count:
            raise self._damaged()
        stated_s = self.frame_count / self.fps
        slack_s = min(_CUT_SHORT_S + 0.05 * stated_s, 0.3 * stated_s)
        if max(time_s, count / self.fps) < stated_s - slack_s and not self._holds_every_frame():
            raise UserError(
                f"{self._name} is cut short: it ends at {time_s:.1f} s of {stated_s:.1f} s. "
                "Copy or download it again."
            )

    def _holds_every_frame(self) -> bool:
        """A video trimmed on a phone keeps, and counts, frames that it never shows."""
        packets = cv2.VideoCapture(self._path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
        return sum(iter(packets.grab, False)) >= self.frame_count

    def _damaged(self) -> UserError:
        return UserError(
            f"Could not read {self._name}: it is cut short, damaged or not a video. "
            "Copy it again, or save it as MP4 (H.264)."
        )


class ClipWriter:
    """An MP4 file, the size of its first picture."""

    def __init__(self, path: Path, fps: float) -> None:
        self._path, self._fps, self._count = path, fps, 0
        self._writer = cv2.VideoWriter()

    def add(self, image_bgr: np.ndarray) -> None:
        if not self._count:
            codec = cv2.VideoWriter.fourcc(*"mp4v")
            self._writer.open(str(self._path), codec, self._fps, image_bgr.shape[1::-1])
        self._writer.write(image_bgr)
        self._count += 1

    def close(self) -> bool:
        """Whether every picture is in the file. OpenCV never reports a full disk."""
        self._writer.release()
        with contextlib.suppress(UserError):
            return Clip(self._path).frame_count == self._count
        return False
