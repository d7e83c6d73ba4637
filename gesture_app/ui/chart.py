"""The alphabet chart, drawn from the model's own mean handshapes."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gesture_app.ui.preview import draw_skeleton


class Chart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Handshape chart")
        self.setMinimumHeight(150)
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
        ink, bones = palette.text().color(), palette.highlight().color()
        if label == self._current:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(bones)
            painter.drawRoundedRect(cell, 6, 6)
            ink = bones = palette.highlightedText().color()
        area = cell.adjusted(6, 5, -6, -self.fontMetrics().height() - 3)
        shape = self.shapes[label]
        low, high = shape.min(axis=0), shape.max(axis=0)
        zoom = min(np.array([area.width(), area.height()]) / (high - low + 1e-6))
        middle = area.center().x(), area.center().y()
        draw_skeleton(painter, (shape - (low + high) / 2) * zoom + middle, bones, 1.4)
        painter.setPen(ink)
        painter.drawText(cell, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, label)
