"""The alphabet chart, drawn from the model's own mean handshapes."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gesture_app.ui.glove import draw_glove

_FINGER_WIDTH = 0.3  # in the units of a mean shape, whose points spread by 1


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Handshape chart")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.shapes: dict[str, np.ndarray] = {}
        self._current = ""

    def show_shapes(self, shapes: Mapping[str, list[list[float]]]) -> None:
        self.shapes = {label: np.array(points) for label, points in shapes.items()}
        self.setAccessibleDescription(f"Drawings of {', '.join(shapes)}")
        self.update()

    def highlight(self, label: str) -> None:
        if label != self._current:
            self._current = label
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        count = len(self.shapes)
        if not count:
            return
        columns = max(
            range(1, count + 1),
            key=lambda n: min(self.width() / n, 0.8 * self.height() / math.ceil(count / n)),
        )
        width, height = self.width() / columns, self.height() / math.ceil(count / columns)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, label in enumerate(self.shapes):
                down, across = divmod(index, columns)
                self._paint_cell(
                    painter, QRectF(across * width, down * height, width, height), label
                )

    def _paint_cell(self, painter: QPainter, cell: QRectF, label: str) -> None:
        palette = self.palette()
        ink = palette.text().color()
        if label == self._current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.highlight())
            painter.drawRoundedRect(cell, 6, 6)
            ink = palette.highlightedText().color()
        area = cell.adjusted(8, 8, -8, -self.fontMetrics().height() - 6)
        shape = self.shapes[label]
        low, high = shape.min(axis=0), shape.max(axis=0)
        zoom = min(np.array([area.width(), area.height()]) / (high - low + 1e-6))
        points = (shape - (low + high) / 2) * zoom + (area.center().x(), area.center().y())
        draw_glove(painter, palette, points, _FINGER_WIDTH * zoom)
        painter.setPen(ink)
        painter.drawText(cell, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, label)
