"""How long jobs report."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the work done and its total. May raise `CancelledError`."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore progress."""
