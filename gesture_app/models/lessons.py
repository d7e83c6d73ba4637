"""Taught examples, which a model keeps beside its network and consults by nearness."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from gesture_app.models.card import Card, damaged_weights, read_card, weight_files, write_model

LESSONS = "lessons.safetensors"


class Lesson(NamedTuple):
    """One take or correction. `rows` is (n, width), in the terms of the model that studied it."""

    label: str
    take: str
    rows: np.ndarray


def read_lessons(folder: Path, card: Card) -> list[Lesson]:
    if not card.lessons:
        return []
    try:
        stored = safetensors.numpy.load((folder / LESSONS).read_bytes())
        lessons = [
            Lesson(entry["label"], entry["take"], stored[str(number)].astype(np.float32))
            for number, entry in enumerate(card.lessons)
        ]
        if np.concatenate([lesson.rows for lesson in lessons]).ndim != 2:
            raise ValueError
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise damaged_weights(folder / LESSONS) from error
    return lessons


def write_lessons(source: Path, out: Path, add: Sequence[Lesson], drop: Sequence[str] = ()) -> None:
    """Save the model in `source` as `out`, with more lessons and without the takes in `drop`."""
    card = read_card(source)
    replaced = {*drop, *(lesson.take for lesson in add)}
    lessons = [old for old in read_lessons(source, card) if old.take not in replaced] + list(add)
    files = {path.name: path.read_bytes() for path in weight_files(source) if path.name != LESSONS}
    entries, packed = pack_lessons(lessons)
    write_model(out, replace(card, lessons=entries), {**files, **packed})


def pack_lessons(lessons: Sequence[Lesson]) -> tuple[list[dict[str, str]], dict[str, bytes]]:
    """The card's entries, and the file."""
    arrays = {str(n): lesson.rows.astype(np.float16, order="C") for n, lesson in enumerate(lessons)}
    entries = [{"label": lesson.label, "take": lesson.take} for lesson in lessons]
    return entries, {LESSONS: safetensors.numpy.save(arrays)} if lessons else {}


class Examples:
    """Lessons ready to compare with. `classes` gives each row's place among `labels`."""

    def __init__(self, folder: Path, card: Card, labels: Sequence[str]) -> None:
        lessons = read_lessons(folder, card)
        self._path, self._count = folder / LESSONS, len(labels)
        self.rows = np.concatenate([lesson.rows for lesson in lessons] or [np.empty((0, 0))])
        self.classes = np.array([labels.index(x.label) for x in lessons for _ in x.rows], int)

    def __bool__(self) -> bool:
        return bool(len(self.rows))

    def check_width(self, width: int) -> None:
        if self and self.rows.shape[1] != width:
            raise damaged_weights(self._path)

    def nearest(self, embedding: np.ndarray) -> np.ndarray:
        """For each label, the distance to its nearest example; infinite if it has none."""
        self.check_width(len(embedding))
        distances = np.full(self._count, np.inf)
        np.minimum.at(distances, self.classes, np.linalg.norm(self.rows - embedding, axis=1))
        return distances


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
