"""Keeping advice from flickering."""

_SETTLE_S = 0.5


class SteadyHint:
    """`text` follows a hint only once that has stood for half a second."""

    def __init__(self) -> None:
        self.text = ""
        self._candidate = ""
        self._since_s = 0.0

    def update(self, hint: str, time_s: float) -> bool:
        """Whether `text` changed."""
        if hint != self._candidate:
            self._candidate, self._since_s = hint, time_s
        if hint == self.text or time_s - self._since_s < _SETTLE_S:
            return False
        self.text = hint
        return True
