"""Teaching a model from a few takes, without training it again."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.core.labels import gloss_of, label_of
from gesture_app.core.profiles import is_shared
from gesture_app.core.storage import locked
from gesture_app.models.card import read_card, write_card
from gesture_app.models.exchange import folder_for, free_name, is_own
from gesture_app.models.lessons import Lesson, write_lessons
from gesture_app.models.library import list_models, own_models_dir
from gesture_app.perception.light import BLURRED, trouble_with
from gesture_app.tasks.catalogue import TaskChoice

LONGEST_LABEL = 200


class Study(NamedTuple):
    """What a model makes of a take. `looks_like` is the label that it is sure of, or ""."""

    rows: np.ndarray
    looks_like: str


@runtime_checkable
class Teachable(Protocol):
    def study(self, frames: Sequence[Frame]) -> Study:
        """Raises `UserError` with the cause if the take is no good."""


def study(task: object, frames: Sequence[Frame]) -> Study:
    if not isinstance(task, Teachable):
        raise UserError("This task cannot be taught. Choose letters, digits, signs, scene or palm.")
    return task.study(frames)


def check_picture(image_bgr: np.ndarray, judged_px: int = 320) -> None:
    if trouble := trouble_with(image_bgr, judged_px):
        remedy = "Hold still, a little further away." if trouble == BLURRED else "Check the light."
        raise UserError(f"{trouble.capitalize()}. {remedy}")


def commonest(labels: Iterable[str]) -> str:
    """The label that at least half of them are, or ""."""
    counts = Counter(labels)
    label, count = max(counts.items(), key=lambda item: (item[1], bool(item[0])), default=("", 0))
    return label if 2 * count >= counts.total() else ""


def label_for(typed: str, known: Sequence[str]) -> str:
    """Any phrase in any script. One that the model already has takes the model's spelling."""
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in typed)
    label = label_of(" ".join(plain.split()))
    if not 0 < len(label) <= LONGEST_LABEL:
        raise UserError(f"Type a name of up to {LONGEST_LABEL} characters first.")
    return next((other for other in known if gloss_of(other) == gloss_of(label)), label)


def teach(choice: TaskChoice, lessons: Sequence[Lesson], out: Path | None = None) -> Path:
    """Returns the taught model's folder. One that is this user's alone learns in place; any
    other is left as it is, and a copy learns."""
    if out is not None:
        return _teach_as(choice, lessons, out)
    with locked(own_models_dir()):  # another copy of the app may be teaching the same model
        name = choice.folder.resolve().name
        is_mine = is_own(choice.folder) and not is_shared(choice.settings, name)
        out = choice.folder if is_mine else folder_for(free_name(f"my {name.removeprefix('my ')}"))
        return _teach_as(choice, lessons, out)


def _teach_as(choice: TaskChoice, lessons: Sequence[Lesson], out: Path) -> Path:
    write_lessons(choice.folder, out, lessons)
    if choice.detector:
        write_card(out, replace(read_card(out), preprocessing={"detector": choice.detector}))
    return out


def forget(takes: Sequence[str]) -> None:
    """Take these lessons out of every model of the user's own."""
    for listing in list_models():
        lessons = listing.card.lessons if listing.card else []
        if any(lesson["take"] in takes for lesson in lessons):
            with locked(own_models_dir()):
                write_lessons(listing.folder, listing.folder, [], drop=takes)
