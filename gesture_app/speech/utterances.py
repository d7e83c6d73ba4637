"""The order in which things are said. No threads and no sound here."""

import math
from dataclasses import dataclass
from enum import IntEnum


class Priority(IntEnum):
    HINT = 0  # guidance; waits for everything else
    WORD = 1  # what the user signed; never dropped
    ALERT = 2  # cuts in, and what it cut is said again afterwards


@dataclass(frozen=True, eq=False)
class Utterance:
    text: str
    priority: Priority
    expires_s: float = math.inf


class UtteranceQueue:
    """Highest priority first, and in order of arrival within one priority."""

    def __init__(self) -> None:
        self._waiting: list[Utterance] = []

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, utterance: Utterance) -> None:
        if utterance.priority != Priority.WORD:  # a notice says the same thing only once
            self._waiting = [
                other
                for other in self._waiting
                if (other.text, other.priority) != (utterance.text, utterance.priority)
            ]
        self._waiting.append(utterance)

    def put_back(self, utterance: Utterance) -> None:
        self._waiting.insert(0, utterance)

    def pop(self, now_s: float) -> Utterance | None:
        self._waiting = [item for item in self._waiting if item.expires_s > now_s]
        first = max(self._waiting, key=lambda item: item.priority, default=None)
        if first:
            self._waiting.remove(first)
        return first

    def clear(self) -> None:
        self._waiting.clear()


def cuts_in(new: Utterance, current: Utterance) -> bool:
    return new.priority > current.priority
