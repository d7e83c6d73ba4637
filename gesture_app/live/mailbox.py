"""The hand-over from capture to recognition."""

import threading
from collections import deque
from typing import Generic, TypeVar

from gesture_app.core.frame import Frame

Message = TypeVar("Message")


class Mailbox(Generic[Message]):
    """Keeps every message, but of frames in a row only the newest."""

    def __init__(self) -> None:
        self._items: deque[Frame | Message] = deque()
        self._changed = threading.Condition()

    def put(self, item: Frame | Message) -> None:
        with self._changed:
            if isinstance(item, Frame) and self._items and isinstance(self._items[-1], Frame):
                self._items.pop()
            self._items.append(item)
            self._changed.notify_all()

    def take(self) -> Frame | Message:
        with self._changed:
            self._changed.wait_for(lambda: self._items)
            self._changed.notify_all()
            return self._items.popleft()

    def wait_until_empty(self, timeout_s: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._items, timeout_s)
