"""The scene task on objects/coco: mAP, the names it speaks, and its speed against transformers."""

import contextlib
import io
import json
import statistics
import time

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from benchmarks.common import DATA, print_machine
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.models.card import read_card
from gesture_app.tasks.catalogue import choose

FOLDER = DATA / "objects" / "coco"
LARGE_SHARE = 0.05


def mean_average_precision(found: dict) -> float:
    with contextlib.redirect_stdout(io.StringIO()):
        truth = COCO(FOLDER / "instances.json")
        truth.dataset.setdefault("info", {})
        ids = {category["name"]: number for number, category in truth.cats.items()}
        rows = [
            {"image_id": image, "category_id": ids[f.label], "bbox": f.box, "score": f.confidence}
            for image, findings in found.items()
            for f in findings
            if f.label in ids
        ]
        scoring = COCOeval(truth, truth.loadRes(json.loads(json.dumps(rows))), "bbox")
        scoring.evaluate()
        scoring.accumulate()
        scoring.summarize()
    return scoring.stats[0]


def score_names(truth: dict, spoken: dict) -> tuple[float, float]:
    """The share of spoken names that are present, and of large classes that are named."""
    names = {category["id"]: category["name"] for category in truth["categories"]}
    right = said = named = large = 0
    for image in truth["images"]:
        shares = {}
        for thing in (a for a in truth["annotations"] if a["image_id"] == image["id"]):
            name = names[thing["category_id"]]
            shares[name] = shares.get(name, 0) + thing["area"] / image["width"] / image["height"]
        filling = {name for name, share in shares.items() if share >= LARGE_SHARE}
        ours = spoken[image["id"]]
        right, said = right + len(ours & set(shares)), said + len(ours)
        named, large = named + len(ours & filling), large + len(filling)
    return right / said, named / large


def main() -> None:
    from transformers import pipeline

    print_machine()
    truth = json.loads((FOLDER / "instances.json").read_text())
    paths = {i["id"]: FOLDER / "images" / i["file_name"].split("/")[-1] for i in truth["images"]}
    choice = choose(Settings(), "scene")
    task = choice.load()
    theirs = pipeline("object-detection", read_card(choice.folder).preprocessing["detector"])
    found, ours_s, theirs_s = {}, [], []
    for number, (image, path) in enumerate(paths.items()):
        began_s = time.perf_counter()
        found[image] = task.read_photo(read_image(path)).guesses
        if number % 5 == 1:
            middle_s = time.perf_counter()
            theirs(str(path))
            ours_s.append(middle_s - began_s)
            theirs_s.append(time.perf_counter() - middle_s)
    print(f"mAP {100 * mean_average_precision(found):.1f} on {len(found)} images")
    spoken = {image: {f.label for f in findings if f.sure} for image, findings in found.items()}
    print(
        "Spoken names present {:.1%}; large classes named {:.1%}".format(
            *score_names(truth, spoken)
        )
    )
    ours_ms, theirs_ms = 1000 * statistics.mean(ours_s), 1000 * statistics.mean(theirs_s)
    print(
        f"{ours_ms:.0f} ms an image, faces included; transformers {theirs_ms:.0f} ms: "
        f"{theirs_ms / ours_ms:.1f}x"
    )


if __name__ == "__main__":
    main()
