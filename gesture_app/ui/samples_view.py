"""Samples as thumbnails, loaded in the background."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QWidget

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.media.reading import open_media
from gesture_app.ui.background import Background


def _thumbnail(path: Path, side_px: int) -> np.ndarray:
    """The middle square, of a clip's frame a third of the way in; grey if it will not open."""
    try:
        media = open_media(path, 2 * side_px)
        if not isinstance(media, Frame):
            wanted = min(media.frame_count // 3, 60)
            media = next(frame for number, frame in enumerate(media) if number >= wanted)
    except (UserError, StopIteration):
        return np.full((side_px, side_px, 3), 128, np.uint8)
    height, width = media.image_bgr.shape[:2]
    side = min(height, width)
    square = media.image_bgr[(height - side) // 2 :, (width - side) // 2 :][:side, :side]
    return cv2.resize(square, (side_px, side_px), interpolation=cv2.INTER_AREA)


class SamplesView(QListWidget):
    """Each row is a text beside up to `across` thumbnails."""

    def __init__(self, name: str, side_px: int, across: int, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setIconSize(QSize(side_px * across, side_px))
        self.setSpacing(2)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side_px, self._across = side_px, across
        self.loader = Background(self)
        self.loader.yielded.connect(self._show_picture)

    def show_rows(self, rows: Sequence[tuple[str, Sequence[Path]]]) -> None:
        self.loader.cancel()
        self.clear()
        self.addItems([text for text, _ in rows])

        def load(check: Callable[[], None]) -> Iterator[tuple[int, np.ndarray]]:
            for number, (_, paths) in enumerate(rows):
                shown = paths[:: max(1, len(paths) // self._across)][: self._across]
                yield number, np.hstack([_thumbnail(path, self._side_px) for path in shown])

        self.loader.start(load)

    def _show_picture(self, loaded: tuple[int, np.ndarray]) -> None:
        number, strip = loaded
        height, width = strip.shape[:2]
        image = QImage(strip.data, width, height, strip.strides[0], QImage.Format.Format_BGR888)
        icon = QIcon()
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            icon.addPixmap(QPixmap.fromImage(image), mode)
        self.item(number).setIcon(icon)
