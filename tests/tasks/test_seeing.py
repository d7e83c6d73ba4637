"""The seeing tasks, with their real networks."""

import cv2
import numpy as np
import pytest
import zxingcpp

from gesture_app.core.frame import Frame
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.perception.light import colour_in_middle, light_in
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import choose
from gesture_app.tasks.seeing import Pace, SeeingTask
from gesture_app.tasks.things import ThingNarrator
from tests.staging import film, page


@pytest.fixture(scope="module")
def scene():
    return choose(Settings(camera_faces="away"), "scene").load()


@pytest.fixture(scope="module")
def text():
    return choose(Settings(), "text").load()


def remarks_on(task, staged):
    said = [remark.text for frame in staged.frames for remark in task.update(frame).remarks]
    task.finish()
    return said


def test_a_photo_is_described_with_boxes_in_its_own_pixels(scene, coco):
    frame = read_image(coco("kitchen"))
    told = answer(scene, Frame(frame.image_bgr, scale=3.0))
    assert told.text == "a refrigerator on the right, an oven on the left"
    x, _, width, _ = next(found.box for found in told.findings if found.label == "refrigerator")
    assert (x + width / 2) / (3 * 424) == pytest.approx(0.77, abs=0.03)


def test_only_changes_and_faults_are_spoken(scene, coco):
    dark = read_image(coco("bus")).image_bgr // 40 + 8
    black = np.zeros_like(dark)
    staged = film((coco("stop sign"), 3), (black, 2), (coco("cats"), 2), (dark, 2), fps=10)
    said = remarks_on(scene, staged)
    assert said[:2] == ["a stop sign on your left", "camera covered"]
    assert sum("cat" in phrase for phrase in said) == 2
    assert "bus" in said[-1] or said[-1] == "too dark"


def test_a_still_scene_is_looked_at_once_and_boxes_follow_between_looks(scene, coco):
    [sign] = [f for f in scene.read_photo(film((coco("stop sign"), 1)).frames[0]).guesses if f.sure]
    looks = []

    def task(every_s):
        def look(frame):
            looks.append(frame.time_s)
            return [sign]

        return SeeingTask(look, ThingNarrator(Settings()), "", Pace(every_s), str, False)

    remarks_on(task(0.1), film((coco("stop sign"), 5)))
    assert looks == [0]
    following = task(99)
    *_, last = map(following.update, film((coco("stop sign"), 1, 0, 200)).frames)
    assert last.guesses[0].box[:2] == pytest.approx((sign.box[0] + 200, sign.box[1]), abs=15)


@pytest.mark.parametrize(
    ("spoil", "note"),
    [
        (lambda image: image * 0, "Camera covered"),
        (lambda image: image * 0 + np.uint8([20, 30, 160]), "Camera covered"),
        (lambda image: image // 10, "Too dark"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 9), "Blurred"),
        (lambda image: cv2.blur(image, (41, 1)), "Blurred"),
        (lambda image: image, "No text found"),
    ],
)
def test_a_fault_in_the_picture_is_named(text, coco, spoil, note):
    assert answer(text, Frame(spoil(read_image(coco("zebras")).image_bgr))).note == note


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3)])
def test_odd_sizes_are_harmless(scene, text, shape):
    rng = np.random.default_rng(0)
    frames = [Frame(rng.integers(0, 255, (*shape, 3), np.uint8), n) for n in range(2)]
    for task in (scene, text):
        assert answer(task, frames[0]).text == answer(task, frames).text == ""


def test_people_are_guessed_at_only_when_clear_and_wanted(scene, data):
    portrait = read_image(data / "faces" / "london" / "woman" / "001_neutral.jpg")
    assert answer(scene, portrait).text.startswith("probably a woman")
    for task in ("scene", "gender"):
        quiet = choose(Settings(guess_gender=False), task).load()
        assert answer(quiet, portrait).text.startswith("a person")
    faces = choose(Settings(), "gender").load()
    small = cv2.resize(portrait.image_bgr, (80, 80), interpolation=cv2.INTER_AREA)
    assert answer(faces, Frame(small)).text.startswith("a person")
    crop = read_image(min((data / "faces" / "utkface" / "validation" / "man").glob("4*")))
    assert [found.label for found in answer(faces, crop).findings] == ["man"]


@pytest.mark.parametrize("turns", range(4))
def test_columns_are_read_in_order_whichever_way_up(text, turns):
    left = ["The morning train leaves", "from the north platform", "at a quarter past eight."]
    right = ["Tickets are sold on board", "but cost a little more", "than they do at the desk."]
    columns = [(t, x, 130 + 34 * n) for x, c in ((30, left), (430, right)) for n, t in enumerate(c)]
    sheet = page(
        ("Notice to all of our passengers today", 150, 40),
        *columns,
        size_px=(800, 400),
        height_px=24,
    )
    read = answer(text, Frame(np.rot90(sheet, turns).copy())).text.splitlines()
    assert read == ["Notice to all of our passengers today", *left, *right]


def test_a_receipt_is_read_across(text):
    rows = [("Milk", "1.20"), ("Bread", "2.45"), ("Total", "3.65")]
    cells = [
        (cell, x, 90 + 60 * n)
        for n, r in enumerate(rows)
        for cell, x in zip(r, (60, 450), strict=True)
    ]
    assert answer(text, Frame(page(*cells))).text == "Milk 1.20\nBread 2.45\nTotal 3.65"


@pytest.mark.parametrize(
    ("kind", "content", "name"),
    [("QRCode", "https://example.org/<b>", "QR code"), ("EAN13", "4006381333931", "Barcode")],
)
def test_codes_are_read_aloud(text, kind, content, name):
    code = zxingcpp.create_barcode(content, getattr(zxingcpp.BarcodeFormat, kind))
    picture = cv2.cvtColor(np.array(code.to_image(scale=5)), cv2.COLOR_GRAY2BGR)
    assert answer(text, Frame(picture)).text == f"{name}: {content}"


def test_a_moving_sign_is_cued_and_read_once(text):
    sign = page(("Platform closed today", 120, 200))
    said = remarks_on(
        text, film((sign, 1, -170, -170), (sign, 1, -170, 0), (sign, 2, 0, 20), fps=10)
    )
    assert said[0] == "Text is cut off. Aim left."
    assert said.count("Platform closed today") == 1 and said[-1] == "Platform closed today"


@pytest.mark.parametrize(
    ("rgb", "name"),
    [
        ((200, 30, 30), "red"),
        ((20, 30, 100), "dark blue"),
        ((120, 75, 40), "brown"),
        ((240, 220, 40), "yellow"),
        ((235, 235, 235), "white"),
        ((250, 170, 190), "pink"),
        ((20, 20, 20), "black"),
    ],
)
def test_the_colour_in_the_middle(rgb, name):
    picture = np.full((480, 640, 3), (90, 160, 90), np.uint8)
    picture[160:320, 240:400] = rgb[::-1]
    assert colour_in_middle(picture) == name
    assert light_in(picture).startswith("Well lit") and light_in(picture // 30).startswith("Dark")
