"""Finding the things that a user has taught, for which the detector has no name.

A transformer's patches show where such a thing may be, and a close look at that place decides.
"""

import functools
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from gesture_app.core.boxes import box_around
from gesture_app.core.errors import UserError
from gesture_app.core.finding import OBJECT, Finding
from gesture_app.core.frame import Frame
from gesture_app.methods.deep import Backbone, resized
from gesture_app.models.lessons import Examples, unit
from gesture_app.perception.regions import Region

_PATCH_PX, _CELLS, _CLOSE_PX, _WIDTH = 14, 32, 168, 384
_MIDDLE, _RIM = 0.16, 0.42  # from the picture's centre, as shares of its sides
_STANDS_OUT, _FEWEST_CELLS = 0.12, 3
_WORTH_A_LOOK, _OF_THE_PEAK, _MOST_LOOKS = 0.35, 0.72, 3
_FAINT, _SURE = 0.35, 0.5  # cosines of the close look; lower ones named things wrongly


class OwnObjects:
    """A lesson's row is the thing's mean patch, then its close look."""

    def __init__(
        self, load: Callable[[], Backbone], examples: Examples, labels: Sequence[str]
    ) -> None:
        self._backbone, self._examples, self._labels = functools.cache(load), examples, labels
        examples.check_width(2 * _WIDTH)

    def find(self, frame: Frame) -> list[Finding]:
        if not self._examples:
            return []
        patches, rows, classes = self._patches(frame), self._examples.rows, self._examples.classes
        likeness = patches @ rows[:, :_WIDTH].T
        maps = {c: likeness[..., classes == c].max(axis=2) for c in np.unique(classes)}
        found = []
        for each in sorted(maps, key=lambda c: -maps[c].max())[:_MOST_LOOKS]:
            peak = float(maps[each].max())
            if peak < _WORTH_A_LOOK:
                break
            corners_px = _outline(maps[each] >= _OF_THE_PEAK * peak, maps[each], frame)
            closeness = rows[:, _WIDTH:] @ self._close_look(frame, corners_px)
            best = float(closeness.max())
            if classes[closeness.argmax()] == each and best >= _FAINT:
                confidence = float(np.interp(best, (_FAINT, _SURE, 1), (0.5, 0.9, 1)))
                box = box_around(corners_px, frame)
                found.append(
                    Finding(
                        OBJECT, self._labels[each], confidence, best >= _SURE, box, is_named=True
                    )
                )
        return found

    def study(self, frame: Frame) -> np.ndarray:
        """The thing is what lies in the middle and is unlike the picture's rim."""
        patches = self._patches(frame)
        down, across = (np.abs(np.linspace(-0.5, 0.5, n)) for n in patches.shape[:2])
        off_centre = np.maximum(down[:, None], across)
        novelty = 1 - (patches @ patches[off_centre > _RIM].T).max(axis=2)
        central = np.where(off_centre < _MIDDLE, novelty, 0)
        seeds = central >= max(_STANDS_OUT, 0.7 * central.max())
        if seeds.sum() < _FEWEST_CELLS:
            raise UserError(
                "Nothing stands out in the middle. Put it on a plain surface, and aim at it."
            )
        likeness = patches @ unit(patches[seeds].mean(axis=0))
        inside = (likeness >= _OF_THE_PEAK * likeness.max()) & (off_centre <= _RIM) | seeds
        close = self._close_look(frame, _outline(inside, central, frame))
        return np.concatenate([unit(patches[inside].mean(axis=0)), close])

    def _patches(self, frame: Frame) -> np.ndarray:
        shape = np.array(frame.image_bgr.shape[:2])
        rows, columns = np.maximum(4, (_CELLS * shape / shape.max()).round()).astype(int).tolist()
        picture = resized(frame.image_bgr, (columns * _PATCH_PX, rows * _PATCH_PX))
        return unit(self._backbone().run(picture)[1]).reshape(rows, columns, -1)

    def _close_look(self, frame: Frame, corners_px: np.ndarray) -> np.ndarray:
        x, y = corners_px.mean(axis=0).tolist()
        region = Region(x, y, 1.1 * float(np.ptp(corners_px, axis=0).max()))
        vector = self._backbone().run(region.smooth_crop(frame.image_bgr, _CLOSE_PX))[0]
        return unit(vector[-2 * _WIDTH : -_WIDTH])  # the last layer's summary token


def _outline(cells: np.ndarray, strength: np.ndarray, frame: Frame) -> np.ndarray:
    """Two corners, in the frame's pixels, of the patch of cells around the strongest."""
    pieces = np.asarray(cv2.connectedComponents(cells.astype(np.uint8))[1])
    rows, columns = np.nonzero(pieces == pieces.flat[strength.argmax()])
    corners = np.array([[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]])
    return np.asarray(corners / cells.shape[::-1] * frame.image_bgr.shape[1::-1])
