"""Teaching without training: new signs, new handshapes, and letters fitted to one hand."""

import re
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, print_machine
from benchmarks.reduced_signs import FROM_CLIPS, FROM_TABLE, reduced_model
from gesture_app.core.errors import UserError
from gesture_app.core.labels import gloss_of
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.models.lessons import Lesson
from gesture_app.runtime.weights import ensure_weights
from gesture_app.tasks.catalogue import TaskChoice, choose
from gesture_app.tasks.teaching import teach
from gesture_app.training.datasets import read_dataset
from gesture_app.training.evaluation import evaluate
from gesture_app.training.motions import track_clips

TAKES, PHOTOS = 4, 3


def first_and_rest(samples, count):
    by_label = defaultdict(list)
    for sample in sorted(samples, key=lambda s: [int(n) for n in re.findall(r"\d+", s.path.stem)]):
        by_label[sample.label].append(sample)
    first = [sample for members in by_label.values() for sample in members[:count]]
    return first, [sample for members in by_label.values() for sample in members[count:]]


def taught(choice, lessons, folder):
    began_s = time.perf_counter()
    learned = replace(choice, folder=teach(choice, lessons, Path(folder, "taught")))
    learned.load()
    return learned, time.perf_counter() - began_s


def accuracy(choice, samples):
    return evaluate(choice, samples).results("").accuracy


def tracked(part):
    clips = [
        s for s in read_dataset(DATA / "signs/wlasl100") if s.for_training == (part == "train")
    ]
    motions = track_clips([clip.path for clip in clips], ensure_weights(), silent)
    return [
        replace(s, label=gloss_of(s.label), motion=m) for s, m in zip(clips, motions, strict=True)
    ]


def signs(folder):
    choice = TaskChoice("signs", reduced_model(), Settings())
    task, validation = choice.load(), tracked("validation")
    others = [sample for sample in validation if sample.label not in FROM_CLIPS + FROM_TABLE]
    before = accuracy(choice, others)
    table = [s for s in read_dataset(DATA / "signs/traduttore") if s.label in FROM_TABLE]
    by_others = first_and_rest([s for s in tracked("train") if s.label in FROM_CLIPS], TAKES)[0]
    cases = {
        f"the same signer ({signer})": first_and_rest(
            [s for s in table if s.signer == signer], TAKES
        )
        for signer in ("t2", "t3")
    }
    cases["other signers and sites"] = by_others, [s for s in validation if s.label in FROM_CLIPS]
    for name, (shown, rest) in cases.items():
        lessons = [
            Lesson(sample.label, str(number), found.embedding)
            for number, sample in enumerate(shown)
            for found in task.read_landmarks(sample.motion)
        ]
        learned, took_s = taught(choice, lessons, folder)
        scores = evaluate(learned, rest).to_json()
        print(
            f"Ten new signs, on {len(rest)} takes by {name}: {scores['accuracy']:.1%}, sure of "
            f"{scores['sure']:.0%}; {len(others)} other clips {before:.1%} to "
            f"{accuracy(learned, others):.1%}; joined in {took_s:.2f} s"
        )


def studied(choice, photos):
    task, lessons = choice.load(), []
    for photo in photos:
        try:
            lessons.append(
                Lesson(photo.label, str(photo.path), task.study([read_image(photo.path)]).rows)
            )
        except UserError as error:
            print(f"  {photo.label}/{photo.path.name} was refused: {error}")
    return lessons


def handshapes(folder):
    photos = read_dataset(DATA / "handshapes/validation/mon95")
    letters, digits = (choose(Settings(), task) for task in ("letters", "digits"))
    for signer in sorted({photo.signer for photo in photos}):
        own = [photo for photo in photos if photo.signer == signer]
        shown, rest = first_and_rest(own, PHOTOS)
        fitted = taught(letters, studied(letters, shown), folder)[0]
        errors = [round((1 - accuracy(choice, rest)) * len(rest)) for choice in (letters, fitted)]
        print(f"Fit to {signer}: errors on {len(rest)} photos, {errors[0]} to {errors[1]}")
    numbers = read_dataset(DATA / "handshapes/train/digits")[::8]
    shown, rest = first_and_rest(
        [p for p in photos if p.signer == "s04" and p.label in "AGHILPQY"], TAKES
    )
    learned = taught(digits, studied(digits, shown), folder)[0]
    scores = evaluate(learned, rest).to_json()
    kept = np.array([accuracy(choice, numbers) for choice in (digits, learned)])
    print(
        f"Eight letters taught to the digits model: {scores['accuracy']:.1%} of {len(rest)}, sure "
        f"of {scores['sure']:.0%}; its digits {kept[0]:.1%} to {kept[1]:.1%}"
    )


def main() -> None:
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        handshapes(folder)
        signs(folder)


if __name__ == "__main__":
    main()
