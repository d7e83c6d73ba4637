"""The table of tasks, and the choice of one with its model. Importing it is cheap."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress, silent
from gesture_app.core.settings import Settings
from gesture_app.core.workers import CORES
from gesture_app.models.card import read_card
from gesture_app.models.library import find_model
from gesture_app.runtime.hub import is_pretrained

if TYPE_CHECKING:
    from gesture_app.tasks.protocol import Task


class TaskKind(NamedTuple):
    """A task that `sees` describes the world; the others write what the user signs."""

    title: str
    sees: bool = False


TASKS = {
    "letters": TaskKind("Letters"),
    "digits": TaskKind("Digits"),
    "signs": TaskKind("Signs"),
    "scene": TaskKind("Scene", sees=True),
    "text": TaskKind("Text", sees=True),
    "gender": TaskKind("Faces", sees=True),
    "image": TaskKind("Pictures", sees=True),
    "palm": TaskKind("Palm", sees=True),
    "gait": TaskKind("Gait", sees=True),
}
"""Each has a shipped model of its own name, and a loader in `loaders.py`."""


@dataclass(frozen=True)
class TaskChoice:
    """A task with its model. The task reads its thresholds from `settings` as they change.

    `detector` stands in for the one that a scene model names. `keeps_pace` lets slow networks
    run beside the frames, which then never wait for them. `wanted` names a thing to find, or "".
    """

    task: str
    folder: Path
    settings: Settings
    only: Sequence[str] = ()
    branch: str = ""
    detector: str = ""
    keeps_pace: bool = False
    wanted: Callable[[], str] = str

    def fetch_weights(self, progress: Progress = silent) -> None:
        from gesture_app.tasks.loaders import fetch_weights

        fetch_weights(self, progress)

    def load(self, threads: int = CORES, progress: Progress = silent) -> Task:
        from gesture_app.tasks.loaders import LOADERS

        self.fetch_weights(progress)
        return LOADERS[self.task](self, threads)


def choose(
    settings: Settings, task: str = "", model: str = "", only: Sequence[str] = ()
) -> TaskChoice:
    """Give a task, a model or both. The model defaults to the one chosen in Settings."""
    name = model or settings.models.get(task) or task
    if task == "scene" and is_pretrained(name):
        return TaskChoice(task, find_model(task), settings, only, detector=name)
    folder = find_model(name)
    made_for = read_card(folder).task
    if made_for not in TASKS:
        raise UserError(f"{folder} is for the task “{made_for}”, which needs a newer gesture-app.")
    if task and task != made_for:
        raise UserError(f"{folder} is a model for {made_for}. Choose one for {task}.")
    return TaskChoice(made_for, folder, settings, only)


def check_model(folder: Path) -> None:
    """Raise unless the model's own files load. Nothing is downloaded for it."""
    from gesture_app.tasks.loaders import check_files

    check_files(choose(Settings(), model=str(folder)))
