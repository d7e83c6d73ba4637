"""What every trainer is given, and what it gives back."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.progress import Progress, silent
from gesture_app.models.card import Card
from gesture_app.training.datasets import Sample

_FEWEST_SAMPLES = 2


@dataclass(frozen=True)
class Job:
    recipe: str
    task: str
    samples: Sequence[Sample]
    weights_dir: str = ""
    progress: Progress = silent


class Trained(NamedTuple):
    """A model's card and weight files, and a line for each file that was skipped."""

    card: Card
    files: dict[str, bytes]
    skipped: list[str]


def check_counts(samples: Sequence[Sample], labels: Collection[str], what: str) -> None:
    """`what` names a usable sample in the plural, such as "pictures that show a whole hand"."""
    labels = sorted(set(labels) - {NONE})
    if len(labels) < 2:
        raise UserError(
            f"Training needs at least two labels, and the data has {len(labels)}. "
            f"Put each label's {what} in a folder of its name."
        )
    counts = Counter(sample.label for sample in samples)
    if scarce := [label for label in labels if counts[label] < _FEWEST_SAMPLES]:
        raise UserError(
            f"Too few usable samples of {', '.join(scarce)}. Give each label at least "
            f"{_FEWEST_SAMPLES} {what}."
        )
