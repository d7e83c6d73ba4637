"""The table of recipes. Importing it is cheap: torch loads only when one is run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gesture_app.core.finding import NONE

if TYPE_CHECKING:
    from gesture_app.training.job import Job, Trained

_SAME_SHAPE = {"0": "O", "2": "V", "6": "W", "9": "F"}
MOVING_LETTERS = ("J", "Z")


@dataclass(frozen=True)
class HandshapeRecipe:
    """`owns` tells the labels it learns. `borrows` turns other labels into more examples.

    `upright` are the labels that mean nothing upside down, as on a hanging arm.
    """

    owns: Callable[[str], bool]
    borrows: Mapping[str, str]
    upright: frozenset[str]
    spells_fluently: bool = False


HANDSHAPE_RECIPES = {
    "letters": HandshapeRecipe(
        owns=lambda label: not label.isdigit() and label not in MOVING_LETTERS,
        # 1 and 4 are left out: they are too near D and B to count against them.
        borrows={**_SAME_SHAPE, **dict.fromkeys("3578", NONE)},
        upright=frozenset("ABEFIMNORSTUVWY"),
        spells_fluently=True,
    ),
    "digits": HandshapeRecipe(
        owns=str.isdigit,
        borrows={
            **{letter: digit for digit, letter in _SAME_SHAPE.items()},
            **dict.fromkeys("AEGHILMNPQSTY", NONE),
        },
        upright=frozenset("0123456789"),
    ),
}


def _handshapes(job: Job) -> Trained:
    from gesture_app.training.handshapes import train_handshapes

    return train_handshapes(job)


def _signs(job: Job) -> Trained:
    from gesture_app.training.signs import train_signs

    return train_signs(job)


def _gender(job: Job) -> Trained:
    from gesture_app.methods.deep import DINO
    from gesture_app.training.pipelines import train_pipeline

    features = {"name": "backbone", "backbone": DINO, "side_px": 168, "mirror": True}
    return train_pipeline(features, 500, job)


RECIPES: dict[str, Callable[[Job], Trained]] = {
    **dict.fromkeys(HANDSHAPE_RECIPES, _handshapes),
    "signs": _signs,
    "gender": _gender,
}
"""Each trains the task of its own name."""
