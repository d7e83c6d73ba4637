import gc
import weakref

import cv2
import numpy as np
import pytest

from gesture_app.core.frame import Frame
from gesture_app.core.settings import Settings
from gesture_app.media.images import read_image
from gesture_app.tasks.answers import answer
from gesture_app.tasks.catalogue import TASKS, choose
from gesture_app.tasks.framing import NO_HAND, OUT_OF_VIEW, TOO_CLOSE
from tests.staging import stage


@pytest.mark.parametrize("letter", "ABLVWY")
def test_a_strangers_letter_is_read_from_either_hand(letters, photo, letter):
    image = read_image(photo(letter)).image_bgr
    assert answer(letters, Frame(image)).text == letter
    assert answer(letters, Frame(cv2.flip(image, 1))).text == letter


def test_an_open_hand_is_five_and_no_letter(letters, data):
    frame = read_image(min((data / "handshapes" / "train" / "digits" / "5").iterdir()))
    assert answer(choose(Settings(), "digits").load(), frame).text == "5"
    (found,) = answer(letters, frame).findings
    assert (found.label, found.sure) == ("none", False)


def test_limited_labels_never_force_a_sure_answer(weights, photo):
    task = choose(Settings(), "letters", only=["a", "L"]).load()
    assert answer(task, read_image(photo("L"))).text == "L"
    (found,) = answer(task, read_image(photo("B"))).findings
    assert found.label in "AL" and not found.sure


@pytest.mark.parametrize("fps", [15, 30])
def test_a_staged_clip_is_spelled(letters, photo, fps):
    assert answer(letters, stage("BALL WAY", photo, fps).frames).text == "BALL WAY"


def test_the_signer_is_told_how_to_place_the_hand(letters, photo):
    def hint(image):
        letters.finish()
        return [letters.update(Frame(np.ascontiguousarray(image), n / 30)) for n in range(12)][
            -1
        ].hint

    image = read_image(photo("B")).image_bgr
    x, y, width, height = letters.read_photo(Frame(image)).guesses[0].box
    assert hint(image) == ""
    assert hint(image * 0) == NO_HAND
    assert hint(image[y + height // 5 :]) == OUT_OF_VIEW
    assert hint(image[y : y + height, x - 10 : x + width + 10]) == TOO_CLOSE


@pytest.mark.parametrize("name", TASKS)
def test_a_task_that_is_swapped_out_is_freed_at_once(name, photo):
    task = choose(Settings(), name).load()
    task.update(read_image(photo("A")))
    task.finish()
    gc.disable()
    try:
        held, task = weakref.ref(task), None
        assert held() is None
    finally:
        gc.enable()


def test_a_glance_takes_a_close_up_but_leaves_two_hands_to_the_full_search(letters, finder, photo):
    first, second = (read_image(photo(letter)).image_bgr for letter in "LB")
    assert finder.glance(first) is not None
    both = np.hstack([first[:, 60:260], second[:, 60:260]])
    assert finder.glance(both) is None
    assert sorted(answer(letters, Frame(both)).text.split()) == ["B", "L"]
