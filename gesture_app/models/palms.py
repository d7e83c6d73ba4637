"""Enrolled palms. Each template is a lesson; no picture is kept."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from gesture_app.methods import palm_codes, palm_sift
from gesture_app.models.card import Card, damaged, damaged_weights, read_card
from gesture_app.models.lessons import Lesson, read_lessons, unit
from gesture_app.models.ranking import chosen_labels

PROJECTION = "projection.safetensors"
CODE, PALM, FACE = range(3)
_USUAL_TEMPLATES = 400


class Sighting(NamedTuple):
    """A (128, 128) grey palm and face. Only the SDA recipe uses the face."""

    palm: np.ndarray | None
    face: np.ndarray | None = None


class Matcher(Protocol):
    def template(self, seen: Sighting) -> np.ndarray: ...

    def match(self, seen: Sighting) -> tuple[np.ndarray, np.ndarray]:
        """For each person: the score that ranks them, and the one that must pass the threshold."""


class _Rows:
    def __init__(self, lessons: Sequence[Lesson], people: Sequence[str], width: int) -> None:
        self.rows = np.concatenate([np.empty((0, width), np.float32), *(x.rows for x in lessons)])
        self.owners = np.array([people.index(x.label) for x in lessons for _ in x.rows], int)
        self.count = len(people)

    def best_of_each(
        self, scores: np.ndarray, chosen: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        best = np.zeros(self.count)
        np.maximum.at(best, self.owners[chosen], scores)
        return best


class CodeMatcher(_Rows):
    def __init__(self, lessons: Sequence[Lesson], people: Sequence[str]) -> None:
        super().__init__(lessons, people, palm_codes.WIDTH)

    def template(self, seen: Sighting) -> np.ndarray:
        assert seen.palm is not None
        return palm_codes.palm_code(seen.palm).reshape(1, -1)

    def match(self, seen: Sighting) -> tuple[np.ndarray, np.ndarray]:
        assert seen.palm is not None
        scores = self.best_of_each(palm_codes.match_codes(seen.palm, self.rows))
        return scores, scores


class SiftMatcher:
    def __init__(self, lessons: Sequence[Lesson], people: Sequence[str]) -> None:
        if any(lesson.rows.shape[1] != palm_sift.WIDTH for lesson in lessons):
            raise ValueError
        self._lessons, self._people = lessons, people

    def template(self, seen: Sighting) -> np.ndarray:
        assert seen.palm is not None
        return palm_sift.key_points(seen.palm)

    def match(self, seen: Sighting) -> tuple[np.ndarray, np.ndarray]:
        query, best = self.template(seen), dict.fromkeys(self._people, 0.0)
        for lesson in self._lessons:
            best[lesson.label] = max(
                best[lesson.label], palm_sift.share_matched(query, lesson.rows)
            )
        scores = np.array(list(best.values()))
        return scores, scores


class SdaMatcher(_Rows):
    """A row is its kind, then a palm's code or a projected palm or face.

    A projection only tells enrolled people apart, so the palm's code decides whether it is one.
    """

    def __init__(
        self, lessons: Sequence[Lesson], people: Sequence[str], arrays: dict[str, np.ndarray]
    ) -> None:
        super().__init__(lessons, people, 1 + palm_codes.WIDTH)
        self._arrays = arrays

    def project(self, picture: np.ndarray, kind: int) -> np.ndarray:
        arrays = self._arrays
        centred = palm_codes.line_energy(picture) - arrays["means"][kind - PALM]
        return unit(centred @ arrays["weights"])

    def template(self, seen: Sighting) -> np.ndarray:
        parts = {kind: self.project(p, kind) for kind, p in enumerate(seen, PALM) if p is not None}
        if seen.palm is not None:
            parts[CODE] = palm_codes.palm_code(seen.palm).ravel()
        return np.array([[k, *np.pad(v, (0, palm_codes.WIDTH - len(v)))] for k, v in parts.items()])

    def match(self, seen: Sighting) -> tuple[np.ndarray, np.ndarray]:
        kinds, fused, proof = self.rows[:, 0], np.zeros(self.count), np.zeros(self.count)
        for kind, picture in enumerate(seen, PALM):
            if picture is not None:
                vector = self.project(picture, kind)
                fused += self.best_of_each(
                    self.rows[kinds == kind, 1 : 1 + len(vector)] @ vector, kinds == kind
                )
        if seen.palm is not None:
            codes = palm_codes.match_codes(seen.palm, self.rows[kinds == CODE, 1:])
            proof = self.best_of_each(codes, kinds == CODE)
        return fused, proof


def make_matcher(
    name: str, lessons: Sequence[Lesson], people: Sequence[str], arrays: dict[str, np.ndarray]
) -> Matcher:
    if name == "sda":
        return SdaMatcher(lessons, people, arrays)
    return (
        CodeMatcher(lessons, people)
        if name == "code"
        else {"sift": SiftMatcher}[name](lessons, people)
    )


def threshold_for(card: Card, templates: int) -> float:
    """Among more templates a stranger finds a closer one, so the bar rises a little."""
    crowding = max(0.0, math.log10(max(templates, 1) / _USUAL_TEMPLATES))
    return float(card.thresholds["sure"]) * (1 + 0.06 * crowding)


class PalmModel:
    def __init__(self, folder: Path, only: Sequence[str] = ()) -> None:
        card = read_card(folder)
        lessons = read_lessons(folder, card)
        allowed = chosen_labels(card.all_labels, only) if lessons else set()
        lessons = [lesson for lesson in lessons if lesson.label in allowed]
        self.people = sorted({lesson.label for lesson in lessons})
        try:
            name = card.settings["matcher"]
            self.uses_face, self.threshold = name == "sda", threshold_for(card, len(lessons))
            arrays = (
                safetensors.numpy.load((folder / PROJECTION).read_bytes()) if self.uses_face else {}
            )
            self.matcher = make_matcher(name, lessons, self.people, arrays)
        except (OSError, SafetensorError) as error:
            raise damaged_weights(folder / PROJECTION) from error
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder) from error
