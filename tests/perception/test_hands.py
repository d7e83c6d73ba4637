import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.frame import Frame
from gesture_app.media.images import read_image
from gesture_app.perception.regions import Region
from gesture_app.perception.smoothing import PointSmoother
from gesture_app.perception.tracker import HandTracker


@pytest.fixture
def image(photo):
    return read_image(photo("B")).image_bgr


def shifted(image, dx):
    move = np.float32([[1, 0, dx], [0, 1, 0]])
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def track(finder, images):
    tracker = HandTracker(finder)
    return [tracker.update(Frame(image, n / 30)) for n, image in enumerate(images)]


regions = st.builds(
    Region, st.floats(0, 999), st.floats(0, 999), st.floats(1, 999), st.floats(-7, 7), st.booleans()
)


@given(regions, regions)
def test_regions_map_their_middle_and_overlap_symmetrically(first, second):
    assert first.to_frame(224) @ (112, 112, 1) == pytest.approx(first[:2], abs=0.01)
    assert first.overlap(first) == pytest.approx(1)
    assert 0 <= first.overlap(second) == pytest.approx(second.overlap(first))


def test_a_right_hand_is_right_and_its_mirror_image_left(finder, image):
    assert finder.find(image)[0].rightness > 0.8
    assert finder.find(cv2.flip(image, 1))[0].rightness < 0.2


def test_dark_and_tightly_cropped_hands_are_found(finder, image):
    (hand,) = finder.find(image)
    x, y, width, height = hand.box(image.shape)
    (dark,) = finder.find((image * 0.07).astype(np.uint8))
    (tight,) = finder.find(image[y : y + height, x : x + width].copy())
    assert np.linalg.norm(dark.centre_px - hand.centre_px) < 0.2 * hand.size_px
    assert np.linalg.norm(tight.centre_px + (x, y) - hand.centre_px) < 0.2 * hand.size_px  # noqa: RUF005


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 901, 3), (481, 639, 3)])
def test_blank_frames_of_any_size_hold_no_hand(finder, shape):
    blank = np.zeros(shape, np.uint8)
    assert finder.find(blank) == []
    assert not any(track(finder, [blank] * 20))


def test_two_moving_hands_keep_their_identities(finder, image):
    pairs = [np.hstack([shifted(image, dx), cv2.flip(image, 1)]) for dx in range(0, 40, 2)]
    seen = track(finder, pairs)[4:]
    orders = {
        tuple(h.identity for h in sorted(hands, key=lambda h: h.centre_px[0])) for hands in seen
    }
    assert len(orders) == 1
    assert len(set(orders.pop())) == 2
    assert min(h.centre_px[0] for h in seen[-1]) - min(
        h.centre_px[0] for h in seen[0]
    ) == pytest.approx(30, abs=4)


def test_a_hand_that_vanishes_briefly_keeps_its_identity(finder, image):
    seen = track(finder, [image] * 5 + [image * 0] * 3 + [image] * 6)
    assert seen[6] == []
    assert seen[-1][0].identity == seen[0][0].identity


def test_a_still_hand_is_seldom_read_again(finder, image):
    assert len({hands[0] for hands in track(finder, [image] * 30)}) <= 6


def test_smoothing_steadies_jitter_and_follows_movement():
    rng, rest = np.random.default_rng(0), np.zeros((21, 3))
    smoother = PointSmoother(rest, 0)
    steady = [smoother.update(rng.normal(0, 1, (21, 3)), n / 30, 100) for n in range(1, 60)]
    assert np.std(steady) < 0.65
    moving = [smoother.update(rest + 15 * n, 2 + n / 30, 100) for n in range(10)]
    assert np.abs(moving[-1] - 135).max() < 3
