"""What a task has to say, apart from how it is voiced."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple


class Priority(IntEnum):
    """A higher one cuts in on a lower, which is said again afterwards if it still holds."""

    HINT = 0  # guidance; waits for everything else
    SIGHT = 1  # a thing or a line of text
    URGENT = 2  # people and vehicles
    WORD = 3  # what the user signed or asked for
    ALERT = 4


def always() -> bool:
    return True


class Remark(NamedTuple):
    """`holds` is asked, from another thread, when its turn comes: a stale remark is dropped."""

    text: str
    priority: Priority = Priority.SIGHT
    holds: Callable[[], bool] = always


class Tone(NamedTuple):
    """A beep. `pan` runs from -1, the user's left, to 1; `nearness` from 0 to 1, on target."""

    pan: float
    nearness: float
