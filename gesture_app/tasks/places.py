"""Where a thing is, in the user's own terms."""

from typing import NamedTuple

from gesture_app.core.boxes import centre_of
from gesture_app.core.finding import FACE, Finding

LEFT, MIDDLE, RIGHT = -1, 0, 1
NEAR, FAR = -1, 1
PICTURE = "picture"
"""The facing of a file, which is seen as its photographer saw it."""

_SIDE_FROM = 0.15  # of the width, from the middle
_FOCAL_SIDES = 0.9  # a usual lens, in long sides of the picture
_NEAR_M, _FAR_M = 1.0, 5.0
_BY_SIZE_M = {
    0.12: "apple, cup, donut, mouse, orange, cell phone, sports ball, hot dog, sandwich, broccoli",
    0.2: "banana, bottle, bowl, book, carrot, fork, knife, spoon, remote, scissors, toothbrush, "
    "wine glass, bird, hair drier",
    0.3: "baseball glove, cake, clock, frisbee, pizza, teddy bear, toaster, vase, handbag, laptop",
    0.5: "backpack, cat, keyboard, microwave, potted plant, sink, tie, parking meter",
    0.8: "baseball bat, chair, dog, fire hydrant, oven, skateboard, stop sign, suitcase, toilet, "
    "tennis racket, traffic light, tv, umbrella, kite, sheep",
    1.7: "bear, bed, bench, bicycle, couch, dining table, motorcycle, refrigerator, skis, "
    "snowboard, surfboard, cow, horse, zebra",
    3.5: "car, elephant, giraffe, boat, truck",
    9.0: "airplane, bus, train",
}
_SIZES_M = {label: size for size, labels in _BY_SIZE_M.items() for label in labels.split(", ")}
_PERSON_M, _SHOULDERS_M, _FACE_M = 1.7, 0.55, 0.15

_WORDS = {  # by facing: the picture's left, middle and right; then near and far
    "away": ("on your left", "ahead", "on your right", "close {}", "far {}"),
    "user": (
        "on your right",
        "in the middle",
        "on your left",
        "{}, near the camera",
        "{}, in the background",
    ),
    PICTURE: ("on the left", "ahead", "on the right", "close {}", "far {}"),
    "": ("on the camera's left", "in the middle", "on the camera's right", "close {}", "far {}"),
}


class Place(NamedTuple):
    """`side` is of the unmirrored picture. `range` is NEAR, FAR, or 0 for neither or unknown."""

    side: int
    range: int

    def words(self, facing: str) -> str:
        *sides, near, far = _WORDS[facing]
        return {NEAR: near, 0: "{}", FAR: far}[self.range].format(sides[self.side + 1])


def offset_of(found: Finding, size_px: tuple[float, float]) -> tuple[float, float]:
    """From the picture's middle to a thing's, as shares of its width and height."""
    across, down = centre_of(found.box) / size_px - 0.5 if found.box else (0.0, 0.0)
    return float(across), float(down)


def place_of(found: Finding, size_px: tuple[float, float], was_on: int | None = None) -> Place:
    """A thing that `was_on` one side must leave it clearly."""
    across = offset_of(found, size_px)[0]
    side = LEFT if across < -_SIDE_FROM else RIGHT if across > _SIDE_FROM else MIDDLE
    if was_on is not None and abs(abs(across) - _SIDE_FROM) < 0.06 and abs(side - was_on) == 1:
        side = was_on
    return Place(side, _range_of(found, size_px))


def _range_of(found: Finding, size_px: tuple[float, float]) -> int:
    """Judged by how large such things usually are."""
    if not found.box:
        return 0
    x, y, width, height = found.box
    focal_px, long_px = _FOCAL_SIDES * max(size_px), max(width, height, 1)
    if found.kind == FACE:
        away_m = focal_px * _FACE_M / long_px
    elif found.label == "person":
        away_m = focal_px * min(_PERSON_M / long_px, _SHOULDERS_M / max(min(width, height), 1))
    elif found.label in _SIZES_M:
        away_m = focal_px * _SIZES_M[found.label] / long_px
    else:
        return 0
    # A thing that the edge cuts off is larger, and so nearer, than its box says.
    is_cut_off = min(x, y, size_px[0] - x - width, size_px[1] - y - height) < 0.01 * max(size_px)
    return NEAR if away_m < _NEAR_M else FAR if away_m > _FAR_M and not is_cut_off else 0


def users_side(side: int, facing: str) -> str:
    """The word for the picture's left or right. A camera that faces you swaps them."""
    return "left" if (side == LEFT) != (facing == "user") else "right"
