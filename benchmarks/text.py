"""The text task on text/icdar2003: the words that it speaks, ignoring case and order."""

import re
import time
from collections import Counter

import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.core.frame import Frame
from gesture_app.core.settings import Settings
from gesture_app.core.tables import read_table
from gesture_app.media.images import read_image
from gesture_app.tasks.catalogue import choose

FOLDER = DATA / "text" / "icdar2003"


def words(text: str) -> Counter:
    return Counter(re.findall(r"[a-z0-9]+", text.lower()))


def main() -> None:
    print_machine()
    task = choose(Settings(), "text").load()
    rows = [row for _, row in read_table(FOLDER / "truth.csv", ("file", "words"))]
    for name, turns in (("Upright", 0), ("Sideways", 1), ("Upside down", 2)):
        right = wanted = said = 0
        times_s = []
        for row in rows:
            began_s = time.perf_counter()
            image = np.rot90(read_image(FOLDER / row["file"]).image_bgr, turns).copy()
            ours, truth = words(task.read_photo(Frame(image)).overview), words(row["words"])
            times_s.append(time.perf_counter() - began_s)
            right += (ours & truth).total()
            wanted, said = wanted + truth.total(), said + ours.total()
        print(
            f"{name}: {right / wanted:.1%} of {wanted} words; {right / said:.1%} of those said are "
            f"annotated; {np.mean(times_s):.2f} s an image, {max(times_s):.2f} s at most"
        )


if __name__ == "__main__":
    main()
