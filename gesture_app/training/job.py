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
from gesture_app.training.recipes import Recipe
from gesture_app.training.results import Results

_FEWEST_SAMPLES = 2


@dataclass(frozen=True)
class Job:
    recipe: Recipe
    task: str
    samples: Sequence[Sample]
    weights_dir: str = ""
    progress: Progress = silent


class Trained(NamedTuple):
    """A model's card and weight files, a line for each file that was skipped, and how it did
    on the samples that were held out."""

    card: Card
    files: dict[str, bytes]
    skipped: list[str]
    results: Results


def check_counts(
    samples: Sequence[Sample], labels: Collection[str], what: str, skipped: Sequence[str] = ()
) -> None:
    """`what` names a usable sample in the plural, such as "pictures that show a whole hand"."""
    labels = sorted(set(labels) - {NONE})
    if len(labels) < 2:
        raise UserError(
            f"Training needs at least two labels, and the data has {len(labels)}. "
            f"Put each label's {what} in a folder of its name."
        )
    takes = {(sample.label, sample.take or sample) for sample in samples}
    counts = Counter(label for label, _ in takes)
    if scarce := [label for label in labels if counts[label] < _FEWEST_SAMPLES]:
        raise UserError(
            f"Too few usable samples of {', '.join(scarce)}. Give each label at least "
            f"{_FEWEST_SAMPLES} {what}." + "".join(f"\nSkipped {line}" for line in skipped[:5])
        )
