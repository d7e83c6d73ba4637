"""How long jobs report."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the work done and its total. May raise `CancelledError`."""


def silent(stage: str, done: int, total: int) -> None:
    """Ignore progress."""


class CurvePoint(NamedTuple):
    """How a fit is going. `accuracy` is None where the output is no single label."""

    stage: str
    step: int
    loss: float
    accuracy: float | None


@dataclass(frozen=True)
class Watcher:
    """A `Progress` that also takes the points of learning curves."""

    progress: Progress
    plot: Callable[[CurvePoint], None]

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.progress(stage, done, total)


def plot(progress: Progress, point: CurvePoint) -> None:
    if isinstance(progress, Watcher):
        progress.plot(point)
