"""The picture, with what was found drawn over it."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from gesture_app.core.finding import NONE, TEXT, WRITTEN, Finding
from gesture_app.core.frame import Frame
from gesture_app.media.images import WORKING_SIDE_PX
from gesture_app.perception.hand import FINGER_CHAINS
from gesture_app.tasks.protocol import Reading

# These lie over video, so they are the same in both themes.
_STAGE, _SURE, _UNSURE = QColor("#0b0f13"), QColor("#2dd4bf"), QColor("#fdba74")
_SHADE, _WHITE = QColor(0, 0, 0, 190), QColor("white")
_MARGIN = 12


def round_pen(colour: QColor, width: float) -> QPen:
    ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    return QPen(colour, width, Qt.PenStyle.SolidLine, *ends)


def _draw_skeleton(painter: QPainter, points: np.ndarray) -> None:
    joints = [QPointF(x, y) for x, y in points.tolist()]
    painter.setPen(round_pen(_WHITE, 2))
    for chain in FINGER_CHAINS:
        painter.drawPolyline(QPolygonF([joints[index] for index in chain]))
    painter.setPen(round_pen(_SURE, 6))
    painter.drawPoints(QPolygonF(joints[4::4]))


class Preview(QWidget):
    """Only the picture is mirrored: labels stay readable, and recognition never sees it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(280, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.mirrored = False
        self.hint = self.cue = ""
        self.frame: Frame | None = None
        self.reading = Reading()

    def show_frame(self, frame: Frame | None) -> None:
        self.frame = frame
        self.update()

    def show_reading(self, reading: Reading) -> None:
        if reading.hands or self.reading.hands or reading.guesses != self.reading.guesses:
            self.update()
        self.reading = reading

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_STAGE)
            painter.drawRoundedRect(self.rect(), 10, 10)
            if self.frame:
                self._paint_scene(painter, self.frame)
            if self.cue:
                self._paint_cue(painter)
            if self.hint:
                self._paint_hint(painter)

    def _paint_scene(self, painter: QPainter, frame: Frame) -> None:
        height, width = frame.image_bgr.shape[:2]
        zoom = min(self.width() / width, self.height() / height)
        area = QRectF(QPointF(), QSizeF(width, height) * zoom)
        area.moveTo(
            round((self.width() - area.width()) / 2), round((self.height() - area.height()) / 2)
        )
        self._paint_picture(painter, area, frame.image_bgr, cv2.COLOR_BGR2BGRA)

        def place(points_px: np.ndarray) -> np.ndarray:
            if self.mirrored:
                return np.asarray(points_px * (-zoom, zoom) + (area.right(), area.top()))
            return np.asarray(points_px * zoom + (area.left(), area.top()))

        for hand in self.reading.hands:
            _draw_skeleton(painter, place(hand.points_px[:, :2]))
        for guess in self.reading.guesses:
            if guess.box and guess.label != NONE:
                corners = place(np.reshape(guess.box, (2, 2)).cumsum(axis=0) / frame.scale)
                box = QRectF(QPointF(*corners[0]), QPointF(*corners[1])).normalized()
                self._paint_guess(painter, box, guess)
        if self.reading.skin_mask is not None:
            side = min(112, self.height() // 3)
            inset = QRectF(self.width() - side - _MARGIN, _MARGIN, side, side)
            self._paint_picture(painter, inset, self.reading.skin_mask * 255, cv2.COLOR_GRAY2BGRA)
            painter.setPen(QPen(_WHITE, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(inset)
            caption = QRectF(inset.bottomLeft(), QSizeF(side, self.fontMetrics().height() + 4))
            self._paint_text(painter, caption, "Skin mask", _SHADE, _WHITE)

    def _paint_picture(
        self, painter: QPainter, area: QRectF, image: np.ndarray, to_bgra: int
    ) -> None:
        size = (area.size() * self.devicePixelRatioF()).toSize()
        width, height = max(1, size.width()), max(1, size.height())
        # A warp is faster than `cv2.resize` or Qt, and mirrors too.
        across, down = image.shape[1] / width, image.shape[0] / height
        to_image = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2]])
        if self.mirrored:
            to_image[0] = (0, 0, image.shape[1] - 1) - to_image[0]
        # Blending would fetch all of a large video frame from memory, for no gain that shows.
        is_large = across >= 2 and max(image.shape) > WORKING_SIDE_PX
        flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_NEAREST if is_large else cv2.INTER_LINEAR)
        scaled = cv2.warpAffine(image, to_image, (width, height), None, flags, cv2.BORDER_REPLICATE)
        pixels = cv2.cvtColor(scaled, to_bgra)
        picture = QImage(pixels.data, width, height, pixels.strides[0], QImage.Format.Format_RGB32)
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        painter.drawImage(area.topLeft(), picture)

    def _paint_guess(self, painter: QPainter, box: QRectF, guess: Finding) -> None:
        colour = _SURE if guess.sure else _UNSURE
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(colour, 2.5))
        painter.drawRoundedRect(box, 8, 8)
        if self.reading.held:
            painter.fillRect(
                QRectF(box.left(), box.bottom() + 5, box.width() * self.reading.held, 5), colour
            )
        if guess.kind == TEXT:  # a tag would hide the line above
            return
        font, is_large = self.font(), guess.kind in WRITTEN
        font.setPointSize(20 if is_large else 10)
        font.setBold(True)
        painter.setFont(font)
        text = painter.fontMetrics().elidedText(
            guess.caption, Qt.TextElideMode.ElideRight, self.width() // 2
        )
        pad = 12 if is_large else 6
        tag = painter.fontMetrics().boundingRect(text).toRectF().adjusted(-pad, -2, pad, 2)
        tag.moveTo(
            min(box.left(), self.width() - tag.width()), max(0, box.top() - tag.height() - 4)
        )
        self._paint_text(painter, tag, text, colour, _STAGE)
        painter.setFont(self.font())

    def _paint_cue(self, painter: QPainter) -> None:
        font = self.font()
        font.setPointSize(44)
        font.setBold(True)
        painter.setFont(font)
        tag = painter.fontMetrics().boundingRect(self.cue).toRectF().adjusted(-24, -6, 24, 6)
        tag.moveTo(_MARGIN, _MARGIN)
        self._paint_text(
            painter,
            tag,
            self.cue,
            _SHADE if self.cue.isdigit() else _SURE,
            _WHITE if self.cue.isdigit() else _STAGE,
        )

    def _paint_hint(self, painter: QPainter) -> None:
        font = self.font()
        font.setPointSize(12)
        painter.setFont(font)
        room = QRectF(self.rect()).adjusted(30, 0, -30, -20)
        flags = (
            Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        )
        pill = QFontMetricsF(font).boundingRect(room, flags, self.hint).adjusted(-14, -7, 14, 7)
        self._paint_text(painter, pill, self.hint, _SHADE, _WHITE)

    def _paint_text(
        self, painter: QPainter, area: QRectF, text: str, fill: QColor, ink: QColor
    ) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(area, 6, 6)
        painter.setPen(ink)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
