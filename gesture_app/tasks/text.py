"""The `text` task: lines and codes, each read once, with help in aiming."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz

from gesture_app.core.boxes import box_around
from gesture_app.core.finding import TEXT, Finding
from gesture_app.core.frame import Frame
from gesture_app.core.remark import Priority, Remark
from gesture_app.perception.text import TextReader
from gesture_app.tasks.places import LEFT, RIGHT, users_side
from gesture_app.tasks.protocol import Reading
from gesture_app.tasks.seeing import View

_REMEMBER_S = 20.0  # out of sight this long, a line is read again
_SAME_WORD = 74  # percent alike
_EDGE = 0.005  # of the picture's long side
_CUE_EVERY_S = 3.0
_MOST_REMEMBERED = 400


class TextLook:
    def __init__(self, reader: TextReader, threshold: float) -> None:
        self._reader, self._threshold = reader, threshold

    def __call__(self, frame: Frame) -> list[Finding]:
        """A finding for each row, in reading order. Doubtful parts of a row stand apart."""
        findings = []
        for (_, sure), parts in itertools.groupby(
            self._reader.read(frame.image_bgr),
            key=lambda line: (line.row, line.confidence >= self._threshold),
        ):
            row = list(parts)
            box = box_around(np.concatenate([line.corners_px for line in row]), frame)
            text, confidence = " ".join(p.text for p in row), min(p.confidence for p in row)
            findings.append(Finding(row[0].code or TEXT, text, confidence, sure, box))
        return findings


def said_as(found: Finding) -> str:
    return found.label if found.kind == TEXT else f"{found.kind}: {found.label}"


class TextNarrator:
    def __init__(self) -> None:
        self._read: dict[str, float] = {}  # when each line was last in sight
        self._in_sight: set[str] = set()
        self._page: set[str] = set()  # the lines in sight when something new was last read
        self._cue, self._cued_s = "", -math.inf

    def reset(self) -> None:
        self._read, self._in_sight = {}, set()
        self._cue, self._cued_s = "", -math.inf

    def overview(self, view: View) -> str:
        return "\n".join(said_as(found) for found in view.findings if found.sure)

    def follow(self, view: View) -> Reading:
        lines = [found for found in view.findings if found.sure]
        self._read.update(dict.fromkeys(self._in_sight, view.time_s))
        if not view.fresh:
            return Reading(guesses=lines, hint=self._cue)
        recent = [item for item in self._read.items() if view.time_s - item[1] < _REMEMBER_S]
        self._read = dict(sorted(recent, key=lambda item: item[1])[-_MOST_REMEMBERED:])
        earlier = [self._earlier(found) for found in lines]
        new = [found for found, known in zip(lines, earlier, strict=True) if not known]
        self._in_sight = {k or found.label for found, k in zip(lines, earlier, strict=True)}
        self._read.update(dict.fromkeys(self._in_sight, view.time_s))
        if new:  # lowering a page lets its reading go on, but showing another ends it
            self._page = self._in_sight
        remarks = self._aim(view) + [self._remark(found) for found in new]
        committed = [replace(found, start_s=view.time_s, end_s=view.time_s) for found in new]
        return Reading(guesses=lines, committed=committed, remarks=remarks, hint=self._cue)

    def _remark(self, found: Finding) -> Remark:
        return Remark(said_as(found), Priority.SIGHT, lambda: found.label in self._page)

    def _earlier(self, found: Finding) -> str:
        """The line already read that this one is, or is a part of; or ""."""
        if found.kind != TEXT:
            return found.label if found.label in self._read else ""
        matches = [line for line in self._read if is_same_line(found.label, line)]
        return max(matches, key=lambda line: fuzz.ratio(line, found.label), default="")

    def _aim(self, view: View) -> list[Remark]:
        cue = aiming_cue(view)
        is_due = cue != self._cue and view.time_s - self._cued_s >= _CUE_EVERY_S
        if not cue or is_due:
            self._cue = cue
        if not (cue and is_due):
            return []
        self._cued_s = view.time_s
        return [Remark(cue, Priority.URGENT, lambda: self._cue == cue)]


def is_same_line(line: str, earlier: str) -> bool:
    """Slips of the reader do not make a line new. Another number or another word does."""
    words, known = (re.findall(r"\w+", text.lower()) for text in (line, earlier))
    joined, known_joined = "".join(words), "".join(known)
    numbers, known_numbers = (re.findall(r"\d+", text) for text in (line, earlier))
    if not set(numbers) <= set(known_numbers) or len(joined) > len(known_joined) + 1:
        return False
    if joined == known_joined:
        return True
    if len(joined) < 4:
        return False
    # A line that is cut off loses the start or end of a word, but has no word of its own.
    return joined in known_joined or all(
        any(fuzz.ratio(word, other) >= _SAME_WORD for other in known) for word in words
    )


def aiming_cue(view: View) -> str:
    """Where text runs off the picture, and what to do about it."""
    boxes = np.array([f.box for f in view.findings if f.kind == TEXT and len(f.label) > 2])
    if not len(boxes):
        return ""
    edge_px = _EDGE * max(view.size_px)
    left, top = boxes[:, :2].min(axis=0) <= edge_px
    right, bottom = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) >= np.array(view.size_px) - edge_px
    if (left and right) or (top and bottom):
        return "Text is cut off on both sides. Move back."
    if not (left or right or top or bottom):
        return ""
    # Before a camera that faces you it is the page that moves, and so the other way.
    holds_page = view.facing == "user"
    side = LEFT if left != holds_page else RIGHT
    upward = "up" if top != holds_page else "down"
    ways = [users_side(side, view.facing)] * bool(left or right) + [upward] * bool(top or bottom)
    return f"Text is cut off. {'Move it' if holds_page else 'Aim'} {' and '.join(ways)}."
