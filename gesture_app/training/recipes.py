"""The table of recipes. Importing it is cheap."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gesture_app.core.finding import NONE

_SAME_SHAPE = {"0": "O", "2": "V", "6": "W", "9": "F"}
_MOVING_LETTERS = ("J", "Z")


@dataclass(frozen=True)
class Recipe:
    """`owns` tells the labels it learns. `borrows` turns other labels into more examples.

    `upright` are the labels that mean nothing upside down, as on a hanging arm.
    """

    task: str
    owns: Callable[[str], bool]
    borrows: Mapping[str, str]
    upright: frozenset[str]


RECIPES = {
    "letters": Recipe(
        "letters",
        owns=lambda label: not label.isdigit() and label not in _MOVING_LETTERS,
        # 1 and 4 are left out: they are too near D and B to count against them.
        borrows={**_SAME_SHAPE, **dict.fromkeys("3578", NONE)},
        upright=frozenset("ABEFIMNORSTUVWY"),
    ),
    "digits": Recipe(
        "digits",
        owns=str.isdigit,
        borrows={
            **{letter: digit for digit, letter in _SAME_SHAPE.items()},
            **dict.fromkeys("AEGHILMNPQSTY", NONE),
        },
        upright=frozenset("0123456789"),
    ),
}
