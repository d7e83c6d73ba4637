"""The shipped letters model on handshapes/validation: each branch, fused, mirrored, by source."""

import tempfile
from dataclasses import replace
from pathlib import Path

import cv2

from benchmarks.common import DATA, print_machine
from gesture_app.core.finding import NONE
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.models.handshapes import BRANCHES
from gesture_app.tasks.catalogue import choose
from gesture_app.training.datasets import read_dataset
from gesture_app.training.evaluation import Evaluation, evaluate
from gesture_app.training.report import summary_lines


def main() -> None:
    print_machine()
    choice = choose(Settings(), "letters")
    samples = read_dataset(DATA / "handshapes" / "validation")
    letters = [sample for sample in samples if sample.label != NONE]
    fused = evaluate(choice, letters)
    print(*summary_lines(fused), sep="\n")
    print(f"Calibration error: {fused.to_json()['calibration_error']:.3f}")

    def show(name: str, evaluation: Evaluation) -> None:
        figures = evaluation.to_json()
        print(f"{name:24}{figures['accuracy']:.1%} of {figures['samples']}")

    for folder in sorted({sample.collection for sample in letters}):
        show(folder.name, Evaluation([o for o in fused.outcomes if o.sample.collection == folder]))
    for branch in BRANCHES:
        show(f"{branch} alone", evaluate(replace(choice, branch=branch), letters))
    with tempfile.TemporaryDirectory() as scratch:
        mirrored = [replace(s, path=Path(scratch, f"{n}.png")) for n, s in enumerate(letters)]
        for sample, copy in zip(letters, mirrored, strict=True):
            cv2.imwrite(str(copy.path), cv2.flip(read_image(sample.path).image_bgr, 1))
        show("mirrored", evaluate(choice, mirrored))
    show("pictures with no hand", evaluate(choice, [s for s in samples if s.label == NONE]))


if __name__ == "__main__":
    main()
