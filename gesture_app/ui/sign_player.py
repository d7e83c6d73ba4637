"""One sign, played as an animated skeleton, as the signer would see it in a mirror."""

import time

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from gesture_app.ui.glove import draw_glove
from gesture_app.ui.preview import round_pen

_PLAY_S, _PAUSE_S, _PLAYS = 1.6, 0.5, 3
_TOP, _HEIGHT = -1.3, 4.3  # the part shown, in face widths from the face


class SignPlayer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The chosen sign, animated")
        self.setMinimumHeight(40)
        self.steps: np.ndarray | None = None
        self._began_s = 0.0
        self._timer = QTimer(self, interval=40)
        self._timer.timeout.connect(self._advance)

    def play(self, steps: np.ndarray | None) -> None:
        """A few times over, then it rests, so that it costs nothing while the user signs."""
        self.steps, self._began_s = steps, time.monotonic()
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.play(self.steps)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _advance(self) -> None:
        if time.monotonic() - self._began_s > _PLAYS * (_PLAY_S + _PAUSE_S):
            self._timer.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        zoom, palette = self.height() / _HEIGHT, self.palette()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, -_TOP * zoom)
            painter.setPen(round_pen(palette.placeholderText().color(), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QRectF(-0.5 * zoom, -0.8 * zoom, zoom, 1.35 * zoom))
            painter.drawRoundedRect(
                QRectF(-1.2 * zoom, 0.9 * zoom, 2.4 * zoom, 4 * zoom), 0.5 * zoom, 0.5 * zoom
            )
            for x, y in ((-0.2, -0.2), (0.2, -0.2)):
                painter.drawEllipse(QRectF((x - 0.03) * zoom, y * zoom, 0.06 * zoom, 0.06 * zoom))
            painter.drawLine(
                round(-0.15 * zoom), round(0.27 * zoom), round(0.15 * zoom), round(0.27 * zoom)
            )
            for hand in self._pose()[::-1]:
                if np.isfinite(hand).all():
                    draw_glove(painter, palette, hand * (-zoom, zoom), 0.1 * zoom)

    def _pose(self) -> np.ndarray:
        if self.steps is None:
            return np.empty((0, 21, 2))
        played_s = (time.monotonic() - self._began_s) % (_PLAY_S + _PAUSE_S)
        share = min(played_s / _PLAY_S, 1.0) if self._timer.isActive() else 0.5
        step, between = divmod(share * (len(self.steps) - 1.001), 1)
        before, after = self.steps[int(step) : int(step) + 2].astype(float)
        return np.asarray(before + between * (after - before))
