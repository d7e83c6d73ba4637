"""Taught objects, staged: things cut from objects/coco are taught on plain cloths, then pasted
smaller and turned into other photos."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.core.boxes import overlap
from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.core.settings import Settings
from gesture_app.models.lessons import Lesson
from gesture_app.tasks.catalogue import choose
from gesture_app.tasks.teaching import study, teach

FOLDER = DATA / "objects" / "coco"
KINDS = ("scissors", "clock", "teddy bear", "remote", "cell phone", "cup", "handbag", "vase")


def pasted(thing, backdrop, side_px, at_px, rng):
    turn, zoom = rng.uniform(-25, 25), side_px / max(thing.shape[:2])
    middle = np.array(thing.shape[1::-1]) / 2
    move = cv2.getRotationMatrix2D(middle.tolist(), turn, zoom)
    move[:, 2] += at_px - middle
    lit = cv2.convertScaleAbs(thing, alpha=rng.uniform(0.7, 1.2))
    return Frame(
        cv2.warpAffine(lit, move, (640, 480), backdrop.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    )


def main() -> None:
    print_machine()
    truth, rng = json.loads((FOLDER / "instances.json").read_text()), np.random.default_rng(0)
    names = {category["id"]: category["name"] for category in truth["categories"]}
    photos = {i["id"]: cv2.imread(str(FOLDER / "images" / i["file_name"])) for i in truth["images"]}
    choice = choose(Settings(guess_gender=False), "scene")
    task, things, lessons = choice.load(), {}, []
    for kind in KINDS:
        shown = [a for a in truth["annotations"] if names[a["category_id"]] == kind]
        largest = max(shown, key=lambda annotation: annotation["area"])
        x, y, width, height = map(int, largest["bbox"])
        things[f"my {kind}"] = thing = photos[largest["image_id"]][y : y + height, x : x + width]
        for take in range(4):
            cloth = np.full((480, 640, 3), rng.integers(90, 200), np.uint8)
            try:
                rows = study(
                    task, [pasted(thing, cloth, rng.uniform(200, 300), (320, 240), rng)]
                ).rows
                lessons.append(Lesson(f"my {kind}", f"{kind}{take}", rows))
            except UserError as error:
                print(f"  a take of {kind} was refused: {error}")
    holders = {a["image_id"] for a in truth["annotations"] if names[a["category_id"]] in KINDS}
    others = [cv2.resize(p, (640, 480)) for number, p in photos.items() if number not in holders]
    with tempfile.TemporaryDirectory() as folder:
        task = replace(choice, folder=teach(choice, lessons, Path(folder, "taught"))).load()
    found = false = 0
    for number, backdrop in enumerate(others):
        label, side_px = list(things)[number % len(things)], rng.uniform(100, 200)
        at_px = rng.uniform((110, 110), (530, 370))
        box = (*(at_px - side_px / 2), side_px, side_px)
        named = task.read_photo(pasted(things[label], backdrop, side_px, at_px, rng)).guesses
        hits = [
            f.label == label and overlap(f.box, box) > 0.15 for f in named if f.is_named and f.sure
        ]
        found, false = found + any(hits), false + hits.count(False)
    print(
        f"Found in {found} of {len(others)} photos; a taught name was given wrongly {false} times"
    )


if __name__ == "__main__":
    main()
