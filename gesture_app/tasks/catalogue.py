"""The table of tasks, and how to load one. Importing it is cheap."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gesture_app.core.errors import UserError
from gesture_app.core.progress import Progress, silent
from gesture_app.core.settings import Settings
from gesture_app.core.workers import CORES
from gesture_app.models.card import read_card
from gesture_app.models.library import find_model
from gesture_app.runtime.weights import ensure_weights

if TYPE_CHECKING:
    from gesture_app.tasks.protocol import Task


def _load_handshapes(kind: str, choice: TaskChoice, weights: Path, threads: int) -> Task:
    from gesture_app.models.handshapes import HandshapeModel
    from gesture_app.perception.search import HandFinder
    from gesture_app.tasks.handshapes import HandshapeTask

    model = HandshapeModel(choice.folder, choice.only, choice.branch)
    return HandshapeTask(kind, model, HandFinder(weights, threads), choice.settings)


def _load_signs(choice: TaskChoice, weights: Path, threads: int) -> Task:
    from gesture_app.models.signs import SignModel
    from gesture_app.perception.faces import FaceDetector
    from gesture_app.perception.search import HandFinder
    from gesture_app.tasks.signs import SignsTask

    model = SignModel(choice.folder, choice.only)
    return SignsTask(
        model, HandFinder(weights, threads), FaceDetector(weights, threads), choice.settings
    )


class TaskKind(NamedTuple):
    title: str
    load: Callable[[TaskChoice, Path, int], Task]


TASKS = {
    "letters": TaskKind("Letters", partial(_load_handshapes, "letter")),
    "digits": TaskKind("Digits", partial(_load_handshapes, "digit")),
    "signs": TaskKind("Signs", _load_signs),
}
"""Each has a shipped model and a recipe of its own name."""


@dataclass(frozen=True)
class TaskChoice:
    """A task with its model. The task reads its thresholds from `settings` as they change."""

    task: str
    folder: Path
    settings: Settings
    only: Sequence[str] = ()
    branch: str = ""

    def fetch_weights(self, progress: Progress = silent) -> Path:
        return ensure_weights(self.settings.weights_dir, progress)

    def load(self, threads: int = CORES, progress: Progress = silent) -> Task:
        return TASKS[self.task].load(self, self.fetch_weights(progress), threads)


def choose(
    settings: Settings, task: str = "", model: str = "", only: Sequence[str] = ()
) -> TaskChoice:
    """Give a task, a model or both. The model defaults to the one chosen in Settings."""
    folder = find_model(model or settings.models.get(task) or task)
    made_for = read_card(folder).task
    if made_for not in TASKS:
        raise UserError(f"{folder} is for the task “{made_for}”, which needs a newer gesture-app.")
    if task and task != made_for:
        raise UserError(f"{folder} is a model for {made_for}. Choose one for {task}.")
    return TaskChoice(made_for, folder, settings, only)
