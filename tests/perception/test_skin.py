import cv2
import numpy as np
import pytest

from gesture_app.media.images import read_image
from gesture_app.perception.skin import PRIOR, SIDE_PX, SkinModel, segment_hand


@pytest.fixture
def scene(data, finder):
    folder = data / "handshapes" / "skin" / "hgr"
    path = min((folder / "images").glob("*.jpg"))
    image = read_image(path).image_bgr
    mask = read_image(folder / "masks" / f"{path.stem}.png").image_bgr[..., 0]
    return image, mask, finder.find(image)[0]


def iou(skin, mask):
    found, truth = skin.mask > 0, skin.region.crop(mask, SIDE_PX) > 127
    return (found & truth).sum() / (found | truth).sum()


def test_the_prior_is_the_gaussian_of_the_uci_skin_pixels(data):
    path = data / "handshapes" / "skin" / "uci" / "pixels.csv.gz"
    table = np.loadtxt(path, np.uint8, delimiter=",", skiprows=1)
    chroma = cv2.cvtColor(table[None, table[:, 3] == 1, :3].copy(), cv2.COLOR_BGR2YCrCb)[0, :, 1:]
    assert SkinModel.fit(chroma.astype(np.float32)).mean == pytest.approx(PRIOR.mean, abs=0.1)
    assert np.cov(chroma.T) == pytest.approx(PRIOR.covariance, abs=0.1)


@pytest.mark.parametrize("light", [(1, 1, 1), (0.3, 0.3, 0.3), (1, 0.7, 0.45)])
def test_the_mask_follows_the_hand_in_dim_or_coloured_light(scene, light):
    image, mask, hand = scene
    assert iou(segment_hand((image * light).astype(np.uint8), hand), mask) > 0.8


def test_kmeans_is_chosen_and_helps_on_a_skin_like_wall(scene):
    image, mask, hand = scene
    wall = (0.8 * image[mask > 127].mean(axis=0)).astype(np.uint8)
    staged = np.where(mask[..., None] > 127, image, wall)
    both, alone = segment_hand(staged, hand), segment_hand(staged, hand, allow_kmeans=False)
    assert both.used_kmeans
    assert iou(both, mask) > iou(alone, mask) + 0.1
