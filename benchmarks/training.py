"""`train letters` with an empty cache, at two sizes; and `image` from few and many pictures."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.core.progress import silent
from gesture_app.core.settings import Settings
from gesture_app.runtime.weights import ensure_weights
from gesture_app.training.datasets import read_dataset
from gesture_app.training.recipes import RECIPES
from gesture_app.training.run import Data, train_model


def letters(count: int, folder: Path) -> None:
    """Past the number of photos there are, copies count as new: each ends in a byte of its own."""
    found = read_dataset(DATA / "handshapes/train")
    photos = [s for s in found if s.points is None and s.label in set("ABCDEFGHIKLMNOPQRSTUVWXY")]
    order = np.random.default_rng(0).permutation(len(photos))
    for number in range(count):
        photo = photos[order[number % len(photos)]]
        copy = (
            folder
            / "data"
            / photo.collection.name
            / photo.label
            / f"{photo.path.stem}-{number}.jpg"
        )
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(photo.path.read_bytes() + bytes(number // len(photos)))
    app, cold = [sys.executable, "-m", "gesture_app"], {**os.environ, "XDG_CACHE_HOME": str(folder)}
    began_s = time.perf_counter()
    train = [
        "train",
        "letters",
        folder / "data",
        "--out",
        folder / "model",
        "--weights-dir",
        ensure_weights(),
    ]
    subprocess.run([*app, *train], env=cold, check=True, capture_output=True)
    took_s = time.perf_counter() - began_s
    evaluate = [*app, "evaluate", folder / "model", DATA / "handshapes/validation/mon95"]
    score = subprocess.run(evaluate, check=True, capture_output=True, text=True).stdout
    print(
        f"letters from {count} photos: {took_s:.0f} s. On mon95, {score.splitlines()[0]}",
        flush=True,
    )
    shutil.rmtree(folder / "data")


def image(folder: Path) -> None:
    samples, validation = (
        read_dataset(DATA / "vehicles/zenodo-tiny" / part) for part in ("train", "validation")
    )
    labels = sorted({sample.label for sample in samples})

    def accuracy(chosen) -> float:
        data = Data(list(chosen), validation)
        return train_model(
            RECIPES["image"], "image", data, folder / "image", Settings(), silent
        ).results.accuracy

    rng, few = np.random.default_rng(0), []
    for _ in range(5):
        of_each = ([s for s in samples if s.label == label] for label in labels)
        few.append(
            accuracy(members[i] for members in of_each for i in rng.permutation(len(members))[:5])
        )
    print(
        f"image, five photos each: {np.mean(few):.1%} ({min(few):.1%} to {max(few):.1%} "
        "over five draws)"
    )
    print(f"image, all {len(samples)} photos: {accuracy(samples):.1%}")


def main() -> None:
    print_machine()
    for part in sys.argv[1:] or ("image", "1000", "10000"):
        with tempfile.TemporaryDirectory() as folder:
            image(Path(folder)) if part == "image" else letters(int(part), Path(folder))


if __name__ == "__main__":
    main()
