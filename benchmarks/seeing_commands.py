"""Time and peak memory of whole commands in the seeing tasks, on small and large inputs."""

import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks.commands import measure
from benchmarks.common import DATA, print_machine
from gesture_app.tasks.words import common_words
from tests.helpers import ffmpeg
from tests.staging import page


def main() -> None:
    print_machine()
    photos, walking = (
        DATA / "objects/coco/images",
        DATA / "signs/not-signing/walking/one-by-one.mp4",
    )
    with tempfile.TemporaryDirectory() as name:
        folder, rng, words = Path(name), np.random.default_rng(0), common_words(3000)
        lines = [(" ".join(rng.choice(words, 11)), 200, 200 + 62 * row) for row in range(50)]
        cv2.imwrite(str(folder / "page.png"), page(*lines, size_px=(2480, 3508), height_px=40))
        for length_s, height in ((6, 480), (60, 480), (6, 1080)):
            options = (
                "-t",
                length_s,
                "-r",
                30,
                "-vf",
                f"scale=-2:{height}",
                "-preset",
                "ultrafast",
            )
            ffmpeg("-stream_loop", 20, "-i", walking, *options, folder / f"{length_s}-{height}.mp4")
        measure("scene, 1 photo", "classify", min(photos.iterdir()), "--task", "scene")
        measure("scene, 100 photos", "classify", photos, "--task", "scene")
        for clip in sorted(folder.glob("*.mp4")):
            measure(f"scene, {clip.name}", "watch", clip, "--task", "scene", "--fast")
        measure("gait, 60 s", "classify", folder / "60-480.mp4", "--task", "gait")
        measure("text, an A4 page of 50 lines", "classify", folder / "page.png", "--task", "text")
        measure("text, 60 photos", "classify", DATA / "text/icdar2003/images", "--task", "text")
        measure("gender, 102 photos", "classify", DATA / "faces/london", "--task", "gender")


if __name__ == "__main__":
    main()
