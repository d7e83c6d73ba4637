"""Drawing a hand from its landmarks, so that it reads as a hand and not as a wire frame."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPalette, QPolygonF

from gesture_app.core.motion import PALM
from gesture_app.ui.preview import round_pen


def draw_glove(painter: QPainter, palette: QPalette, points: np.ndarray, width: float) -> None:
    """The palm, then each finger over it, and last the thumb. `width` is a finger's."""
    joints = [QPointF(x, y) for x, y in points.tolist()]
    outline, glove = palette.text().color(), palette.alternateBase().color()
    painter.setBrush(glove)
    for colour, extra in ((outline, 2.0), (glove, 0.0)):
        painter.setPen(round_pen(colour, width + extra))
        painter.drawPolygon(QPolygonF([joints[index] for index in PALM]))
    for base in (17, 13, 9, 5, 1):
        finger = joints[base : base + 4]
        painter.setPen(round_pen(outline, width + 2))
        painter.drawPolyline(QPolygonF([(finger[0] + finger[1]) / 2, *finger[1:]]))
        painter.setPen(round_pen(glove, width))
        painter.drawPolyline(QPolygonF(finger[:2]))
        # A curled finger lies over itself, so its last two bones get an outline of their own.
        for colour, extra in ((outline, 2.0), (glove, 0.0)):
            painter.setPen(round_pen(colour, width + extra))
            painter.drawPolyline(QPolygonF([(finger[1] + finger[2]) / 2, *finger[2:]]))
        painter.drawPolyline(QPolygonF(finger[:3]))
        painter.setPen(round_pen(palette.highlight().color(), 0.6 * width))
        painter.drawPoint(finger[3])
