"""Words written on the idle sequences of a signer who was not trained on.

The shipped model has learned every signer's, so this trains the recipe again without one.
Given a model's folder, it scores that instead.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import DATA, print_machine
from gesture_app.cli.console import progress_bars
from gesture_app.core.finding import NONE
from gesture_app.core.settings import Settings
from gesture_app.models.card import write_model
from gesture_app.tasks.catalogue import choose
from gesture_app.training.datasets import read_dataset
from gesture_app.training.job import Job
from gesture_app.training.recipes import RECIPES
from gesture_app.training.signs import train_signs

SIGNER = "t2"


def main() -> None:
    print_machine()
    samples = [sample for sample in read_dataset(DATA / "signs") if sample.for_training]
    with tempfile.TemporaryDirectory() as folder, progress_bars() as progress:
        if not sys.argv[1:]:
            others = [sample for sample in samples if sample.signer != SIGNER]
            card, files, *_ = train_signs(Job(RECIPES["signs"], "signs", others, progress=progress))
            write_model(Path(folder), card, files)
        task = choose(Settings(), model=(sys.argv[1:] or [folder])[0]).load()
    words, seconds = [], 0.0
    for motion in (s.motion for s in samples if s.signer == SIGNER and s.label == NONE):
        for frame in range(len(motion.times_s)):
            words += task.follow(motion.take(slice(frame, frame + 1))).committed
        words += task.finish()
        seconds += len(motion.times_s) * motion.times_s[1]
    print(f"{60 * len(words) / seconds:.2f} a minute in {seconds:.0f} s", [w.label for w in words])


if __name__ == "__main__":
    main()
