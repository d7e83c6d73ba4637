"""The text, barcodes and QR codes in a picture.

Lines are sought at several scales, doubtful ones are read in several ways, and of rival readings
the one is kept that is most confident and most like words.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from gesture_app.perception.layout import reading_order
from gesture_app.perception.ocr import Cut, Ocr, aspect_of, sides_px

_PAGE_PX, _USUAL_PX, _LARGE_PRINT_PX = 1600, 960, 480  # the long side at which lines are sought
_SMALL_PRINT_PX, _MOST_ZOOM = 22, 4.0
_AS_FOUND = Cut()
_OTHER_CUTS = (
    Cut(0.35, 0.08),
    Cut(1.0),
    Cut(0.1, -0.1),
    Cut(0.1, stretch=1.5),
    Cut(0.1, flatten_colour=True),
)
_MOST_SECOND_READINGS = 12  # lines a picture; this bounds the time on a dense page
_TALL = 1.5
_VOTERS, _UPRIGHT_FAVOUR = 3, 1.15
_CLEAR, _LEGIBLE = 0.97, 0.6
_NOT_A_WORD = 0.85
_FRAGMENT_GAP = 1.2  # line heights


class Line(NamedTuple):
    """`corners_px` is (4, 2), clockwise from where the text starts. `code` names a barcode's kind.

    Lines that stand side by side share a `row`.
    """

    text: str
    confidence: float
    corners_px: np.ndarray
    code: str = ""
    row: int = 0


class TextReader:
    def __init__(self, threads: int, is_word: Callable[[str], bool]) -> None:
        self._ocr, self._is_word = Ocr(threads), is_word

    def read(self, image_bgr: np.ndarray) -> list[Line]:
        """Lines in reading order, whichever way up the picture is; then codes."""
        page = _Page(self._ocr, self._is_word, image_bgr)
        codes = _read_codes(image_bgr)
        lines = [
            line
            for line in page.read()
            if not any(_shared(line.corners_px, code.corners_px) > 0.5 for code in codes)
        ]
        rows = [[lines[index] for index in row] for row in _rows(lines)] + [[c] for c in codes]
        return [line._replace(row=number) for number, row in enumerate(rows) for line in row]


class _Page:
    def __init__(self, ocr: Ocr, is_word: Callable[[str], bool], image_bgr: np.ndarray) -> None:
        self._ocr, self._is_word, self._image = ocr, is_word, image_bgr
        self._candidates: list[Line] = []
        self._second_readings = 0

    def read(self) -> list[Line]:
        """A picture that is not upright is turned, since upright lines are found best."""
        original, long_px = self._image, max(self._image.shape[:2])
        first_px = min(2 * long_px, max(_USUAL_PX, min(long_px, _PAGE_PX)))
        boxes = self._ocr.find(original, first_px)
        if turn := self._vote(boxes):
            self._image = np.rot90(original, turn).copy()
            boxes = self._ocr.find(self._image, first_px)
        lines = self._read_upright(boxes)
        for done in range(turn):
            height_px = self._image.shape[done % 2]
            for line in lines:
                x, y = line.corners_px.T.copy()
                line.corners_px[:] = np.column_stack([height_px - y, x])
        return lines

    def _read_upright(self, first_boxes: Sequence[np.ndarray]) -> list[Line]:
        image, long_px = self._image, max(self._image.shape[:2])
        self._consider(first_boxes)
        self._consider(self._ocr.find(image, min(long_px, _LARGE_PRINT_PX)))
        self._consider(self._ocr.find(_equalised(image), min(2 * long_px, _USUAL_PX)))
        self._consider(self._find_small_print())
        for corners in _rejoined(self._chosen()):
            self._add(self._read(corners))
        return self._chosen()

    def _consider(self, boxes: Sequence[np.ndarray]) -> None:
        known = [line for line in self._chosen() if line.confidence >= _CLEAR]
        for corners in boxes:
            if any(_is_within(corners, line.corners_px) for line in known):
                continue
            turns = (0, 1, 3) if aspect_of(corners) < 1 / _TALL else (0,)
            readings = (self._read(np.roll(corners, -turn, axis=0)) for turn in turns)
            self._add(max(readings, key=self._merit))

    def _vote(self, boxes: Sequence[np.ndarray]) -> int:
        """How many quarter turns the text is from upright."""

        def support(turn: int) -> float:
            turned = [np.roll(box, -turn, axis=0) for box in boxes]
            voters = sorted(turned, key=aspect_of, reverse=True)[:_VOTERS]
            lines = [self._read(box) for box in voters if aspect_of(box) > 1]
            return sum(map(self._merit, lines)) * (_UPRIGHT_FAVOUR if turn == 0 else 1)

        return max(range(4), key=support)

    def _find_small_print(self) -> list[np.ndarray]:
        small = [
            line.corners_px
            for line in self._candidates
            if sides_px(line.corners_px)[1] < _SMALL_PRINT_PX and line.confidence < _CLEAR
        ]
        if not small:
            return []
        points, margin_px = np.concatenate(small), 2 * _SMALL_PRINT_PX
        left, top = (points.min(axis=0) - margin_px).clip(min=0).astype(int).tolist()
        right, bottom = (points.max(axis=0) + margin_px).astype(int).tolist()
        part = self._image[top:bottom, left:right]
        long_px = max(part.shape[:2])
        if not part.size or 2 * long_px > _USUAL_PX:
            return []
        boxes = self._ocr.find(part, min(_USUAL_PX, _MOST_ZOOM * long_px))
        return [box + np.array([left, top], np.float32) for box in boxes]

    def _read(self, corners_px: np.ndarray, cut: Cut = _AS_FOUND) -> Line:
        return Line(*self._ocr.read(self._image, corners_px, cut), corners_px)

    def _add(self, line: Line) -> None:
        is_doubtful = line.text and self._quality(line) < _CLEAR
        if is_doubtful and self._second_readings < _MOST_SECOND_READINGS:
            self._second_readings += 1
            others = (self._read(line.corners_px, cut) for cut in _OTHER_CUTS)
            line = max(line, *others, key=lambda reading: self._merit(reading, 0.5))
        if line.confidence >= _LEGIBLE and self._merit(line):
            self._candidates.append(line)

    def _chosen(self) -> list[Line]:
        kept: list[Line] = []
        for line in sorted(self._candidates, key=self._merit, reverse=True):
            if not any(_are_rivals(line, other) for other in kept):
                kept.append(line)
        return kept

    def _quality(self, line: Line) -> float:
        """Confidence, less the more of the line is neither words nor numbers."""
        words = re.findall(r"[^\W_]+", line.text)
        known = [w.isdigit() or (len(w) > 1 and self._is_word(w)) for w in words]
        worth = sum(len(w) * (1 if k else _NOT_A_WORD) for w, k in zip(words, known, strict=True))
        return line.confidence * worth / max(1, sum(map(len, words)))

    def _merit(self, line: Line, for_length: float = 1.0) -> float:
        return float(sum(map(str.isalnum, line.text)) ** for_length * self._quality(line) ** 3)


def _rows(lines: Sequence[Line]) -> list[list[int]]:
    return reading_order(
        np.array([line.corners_px for line in lines]), np.array([len(x.text) for x in lines])
    )


def _rejoined(lines: Sequence[Line]) -> Iterator[np.ndarray]:
    """Boxes around neighbours in a row, which may be one word with its letters spaced out."""
    for row in _rows(lines):
        for first, second in itertools.pairwise(row):
            before, after = lines[first].corners_px, lines[second].corners_px
            heights = sorted(sides_px(corners)[1] for corners in (before, after))
            gap_px = np.linalg.norm(after[0] - before[1])
            if gap_px < _FRAGMENT_GAP * heights[1] and heights[1] < _TALL * heights[0]:
                yield np.array([before[0], after[1], after[2], before[3]])


def _shared(first: np.ndarray, second: np.ndarray) -> float:
    """How much of the smaller box lies in the other."""
    if (first.min(0) > second.max(0)).any() or (second.min(0) > first.max(0)).any():
        return 0.0
    smaller = min(cv2.contourArea(first), cv2.contourArea(second))
    return cv2.intersectConvexConvex(first, second)[0] / max(smaller, 1.0)


def _is_within(corners_px: np.ndarray, known_px: np.ndarray) -> bool:
    if _shared(corners_px, known_px) < 0.7:
        return False
    (length, height), (known_length, known_height) = sides_px(corners_px), sides_px(known_px)
    return length < known_length + known_height / 2 and height > known_height / 2.5


def _are_rivals(line: Line, better: Line) -> bool:
    """Clear small print inside a large word's box is no rival to it."""
    if _shared(line.corners_px, better.corners_px) < 0.5:
        return False
    low, high = sorted(sides_px(each.corners_px)[1] for each in (line, better))
    return not (high > 2.5 * low and line.confidence > 0.9 and len(line.text) > 3)


def _equalised(image_bgr: np.ndarray) -> np.ndarray:
    """Carved and faded letters stand out once the contrast is evened."""
    lab = cv2.cvtColor(image_bgr, cv2.COLOR_BGR2LAB)
    lab[..., 0] = cv2.createCLAHE(3, (6, 6)).apply(lab[..., 0])
    return cv2.cvtColor(lab, cv2.COLOR_LAB2BGR)


def _read_codes(image_bgr: np.ndarray) -> list[Line]:
    codes = []
    for code in zxingcpp.read_barcodes(image_bgr):
        at = code.position
        corners = [(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        kind = "QR code" if "QR" in code.format.name else "Barcode"
        codes.append(Line(code.text, 1.0, np.array(corners, np.float32), kind))
    return codes
