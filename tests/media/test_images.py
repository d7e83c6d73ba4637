import cv2
import numpy as np
import pytest
from PIL import Image

from gesture_app.core.errors import UserError
from gesture_app.media.files import expand
from gesture_app.media.images import read_image
from gesture_app.media.reading import open_media


@pytest.fixture
def samples(data):
    return data / "formats" / "samples"


def difference(first, second):
    small = (
        cv2.resize(read_image(p).image_bgr, (48, 48), interpolation=3) for p in (first, second)
    )
    return cv2.absdiff(*small).mean()


def test_every_sample_opens_with_detail(samples):
    paths = expand([samples])
    assert len(paths) == len(list(samples.iterdir())) - 2  # the note and the index
    for path in paths:
        image = read_image(path).image_bgr
        assert image.dtype == np.uint8 and image.shape[2] == 3
        assert np.ptp(image) > 50, path.name


@pytest.mark.parametrize("orientation", range(2, 9))
def test_rotated_photos_open_upright(samples, orientation):
    assert difference(samples / f"orientation-{orientation}.jpg", samples / "orientation-1.jpg") < 3


@pytest.mark.parametrize(
    ("name", "same_as"),
    [
        *((n, "rgb.png") for n in ("8-bit.heif", "lzw.tif", "orientation-6.webp", "still.gif")),
        ("10-bit.avif", "progressive.jpg"),
        ("10-bit.heif", "16-bit-rgb.png"),
    ],
)
def test_one_picture_has_the_same_tones_in_each_format(samples, name, same_as):
    assert difference(samples / name, samples / same_as) < 8


def test_sixteen_bit_grey_is_scaled_and_transparency_is_white(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "grey.png")
    Image.new("RGBA", (4, 4)).save(tmp_path / "clear.png")
    assert (read_image(tmp_path / "grey.png").image_bgr == 128).all()
    assert (read_image(tmp_path / "clear.png").image_bgr == 255).all()


def test_a_large_photo_is_reduced_and_knows_by_how_much(samples):
    frame = read_image(samples / "phone-12-megapixel.heic")
    assert np.multiply(frame.image_bgr.shape[:2], frame.scale) == pytest.approx((4032, 3024))


def test_too_many_pixels_are_refused(tmp_path):
    Image.new("1", (12000, 11000)).save(tmp_path / "huge.png")
    with pytest.raises(UserError, match="120 megapixels"):
        read_image(tmp_path / "huge.png")


@pytest.mark.parametrize(
    "name", ["baseline.jpg", "rgb.png", "8-bit.heif", "8-bit.avif", "lossy.webp"]
)
@pytest.mark.parametrize("kept", [0, 0.6])
def test_empty_and_truncated_files_name_the_cause(samples, tmp_path, name, kept):
    whole = (samples / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(UserError, match="cut short"):
        open_media(tmp_path / name)


def test_folders_are_searched_in_depth_without_litter(tmp_path):
    wanted = [tmp_path / "a.JPG", tmp_path / "é b" / "c.MoV"]
    for path in [*wanted, tmp_path / ".DS_Store", tmp_path / "._a.JPG", tmp_path / "notes.txt"]:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert expand([tmp_path]) == wanted
