"""Skin-mask IoU against the HGR masks, inside the square that the recogniser sees."""

import cv2
import numpy as np

from benchmarks.common import DATA, print_machine
from gesture_app.media.images import read_image
from gesture_app.perception.search import HandFinder
from gesture_app.perception.skin import PRIOR, SIDE_PX, segment_hand
from gesture_app.runtime.weights import ensure_weights


def iou(found: np.ndarray, truth: np.ndarray) -> float:
    return float((found & truth).sum() / (found | truth).sum())


def on_skin_colour(image: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """The hand against a wall of its own hue, 30% darker."""
    wall = (0.7 * image[truth].mean(axis=0)).astype(np.uint8)
    return np.where(truth[..., None], image, wall)


def main() -> None:
    print_machine()
    finder = HandFinder(ensure_weights())
    folder = DATA / "handshapes" / "skin" / "hgr"
    photos = sorted((folder / "images").glob("*.jpg"))
    for name, stage in (("as taken", lambda image, _: image), ("skin-like wall", on_skin_colour)):
        rows = []
        for path in photos:
            mask = read_image(folder / "masks" / f"{path.stem}.png").image_bgr[..., 0]
            image = stage(read_image(path).image_bgr, mask > 127)
            for hand in finder.find(image)[:1]:
                both, sgm = segment_hand(image, hand), segment_hand(image, hand, allow_kmeans=False)
                truth = both.region.crop(mask, SIDE_PX) > 127
                ycrcb = cv2.cvtColor(both.region.crop(image, SIDE_PX), cv2.COLOR_BGR2YCrCb)
                masks = PRIOR.contains(ycrcb[..., 1:]), sgm.mask > 0, both.mask > 0
                rows.append([*(iou(found, truth) for found in masks), both.used_kmeans])
        fixed, fitted, automatic, kmeans = np.mean(rows, axis=0)
        print(
            f"{name}: hand found in {len(rows)} of {len(photos)}. IoU: fixed Gaussian {fixed:.3f}, "
            f"fitted SGM {fitted:.3f}, SGM + k-means {automatic:.3f} (chosen in {kmeans:.0%})"
        )


if __name__ == "__main__":
    main()
