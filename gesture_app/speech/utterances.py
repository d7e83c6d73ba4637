"""The order in which things are said. No threads and no sound here."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gesture_app.core.remark import Priority, always


@dataclass(frozen=True, eq=False)
class Utterance:
    text: str
    priority: Priority
    expires_s: float = math.inf
    holds: Callable[[], bool] = always


class UtteranceQueue:
    """Highest priority first, and in order of arrival within one priority."""

    def __init__(self) -> None:
        self._waiting: list[Utterance] = []

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, utterance: Utterance) -> None:
        if utterance.expires_s < math.inf:  # a notice says the same thing only once
            self._waiting = [
                other
                for other in self._waiting
                if (other.text, other.priority) != (utterance.text, utterance.priority)
            ]
        self._waiting.append(utterance)

    def put_back(self, utterance: Utterance) -> None:
        self._waiting.insert(0, utterance)

    def pop(self, now_s: float) -> Utterance | None:
        self._waiting = [item for item in self._waiting if item.expires_s > now_s and item.holds()]
        first = max(self._waiting, key=lambda item: item.priority, default=None)
        if first:
            self._waiting.remove(first)
        return first

    def clear(self, up_to: Priority = Priority.ALERT) -> None:
        self._waiting = [item for item in self._waiting if item.priority > up_to]


def cuts_in(new: Utterance, current: Utterance) -> bool:
    """Guidance is so short that it is left to end even when it has gone stale."""
    is_overtaken = new.priority == current.priority != Priority.HINT and not current.holds()
    return new.priority > current.priority or is_overtaken
