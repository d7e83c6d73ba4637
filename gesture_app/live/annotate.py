"""Marked copies of pictures and videos."""

import threading
from pathlib import Path

import cv2
import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.core.storage import draft_path, unused, write_atomically
from gesture_app.media.images import to_jpeg
from gesture_app.media.videos import ClipWriter
from gesture_app.perception.hand import FINGER_CHAINS
from gesture_app.tasks.protocol import Reading

_SURE_BGR, _UNSURE_BGR, _WHITE = (110, 118, 15), (9, 83, 180), (255, 255, 255)
_naming = threading.Lock()


def annotate(frame: Frame, reading: Reading, caption: str = "") -> np.ndarray:
    """A copy of the frame with skeletons, boxes and labels. Unsure labels end in "?"."""
    image = frame.image_bgr.copy()
    line_px = max(1, round(min(image.shape[:2]) / 240))
    for hand in reading.hands:
        points = hand.points_px[:, :2].round().astype(np.int32)
        chains = [points[list(chain)] for chain in FINGER_CHAINS]
        cv2.polylines(image, chains, False, _WHITE, line_px, cv2.LINE_AA)
    for guess in reading.shown:
        if guess.box:
            x, y, width, height = (round(value / frame.scale) for value in guess.box)
            colour = _SURE_BGR if guess.sure else _UNSURE_BGR
            cv2.rectangle(image, (x, y, width, height), colour, line_px)
            text = f"{guess.caption} {guess.confidence:.0%}"
            _write(image, text, x, y, colour, line_px)
    if caption:
        _write(image, caption[-40:], 0, len(image), (0, 0, 0), line_px)
    return image


def _write(
    image: np.ndarray, text: str, x: int, bottom: int, colour: tuple[int, ...], line_px: int
) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX, 0.45 * line_px
    (width, height), _ = cv2.getTextSize(text, *font, line_px)
    pad = 3 * line_px
    bottom = max(bottom, height + 2 * pad)
    cv2.rectangle(image, (x, bottom - height - 2 * pad), (x + width + 2 * pad, bottom), colour, -1)
    cv2.putText(image, text, (x + pad, bottom - pad), *font, _WHITE, line_px, cv2.LINE_AA)


class AnnotatedCopy:
    """Collects the marked frames of one file. It never replaces a file that is already there."""

    def __init__(self, folder: Path, original: Path, fps: float | None) -> None:
        suffix = ".mp4" if fps else ".jpg"
        self._target = folder / f"{original.stem[:100]}{suffix}"
        self._draft = draft_path(self._target).with_suffix(suffix)
        self._video = ClipWriter(self._draft, fps) if fps else None
        if self._video:  # its writer cannot say why a folder takes no file
            write_atomically(self._draft, b"")

    def add(self, image_bgr: np.ndarray) -> None:
        if self._video:
            self._video.add(image_bgr)
        else:
            write_atomically(self._draft, to_jpeg(image_bgr))

    def keep(self) -> None:
        video, self._video = self._video, None
        if video and not video.close():
            raise UserError(f"Could not write all of {self._target}. Free some disk space.")
        with _naming:
            self._draft.rename(unused(self._target))

    def close(self) -> None:
        if self._video:
            self._video.close()
        if self._draft.exists():
            self._draft.unlink()
