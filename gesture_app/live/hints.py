"""Keeping advice from flickering."""

_SETTLE_S = 0.5


class SteadyHint:
    """`text` shows a hint once it has stood for half a second, and drops it at once."""

    def __init__(self) -> None:
        self.text = ""
        self._candidate = ""
        self._since_s = 0.0

    def update(self, hint: str, time_s: float) -> bool:
        """Whether `text` changed."""
        if hint != self._candidate:
            self._candidate, self._since_s = hint, time_s
        before = self.text
        self.text = hint if time_s - self._since_s >= _SETTLE_S else ""
        return self.text != before
