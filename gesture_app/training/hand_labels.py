"""Which labels each handshape task learns, and what it makes of the others."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gesture_app.core.finding import NONE

_SAME_SHAPE = {"0": "O", "2": "V", "6": "W", "9": "F"}
MOVING_LETTERS = ("J", "Z")


@dataclass(frozen=True)
class HandLabels:
    """`owns` tells the labels it learns. `borrows` turns other labels into more examples.

    `upright` are the labels that mean nothing upside down, as on a hanging arm.
    """

    owns: Callable[[str], bool]
    borrows: Mapping[str, str]
    upright: frozenset[str]
    spells_fluently: bool = False


HAND_LABELS = {
    "letters": HandLabels(
        owns=lambda label: not label.isdigit() and label not in MOVING_LETTERS,
        # 1 and 4 are left out: they are too near D and B to count against them.
        borrows={**_SAME_SHAPE, **dict.fromkeys("3578", NONE)},
        upright=frozenset("ABEFIMNORSTUVWY"),
        spells_fluently=True,
    ),
    "digits": HandLabels(
        owns=str.isdigit,
        borrows={
            **{letter: digit for digit, letter in _SAME_SHAPE.items()},
            **dict.fromkeys("AEGHILMNPQSTY", NONE),
        },
        upright=frozenset("0123456789"),
    ),
}
