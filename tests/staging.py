"""Slow fingerspelling staged from still photos, since there is no footage of it."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from gesture_app.core.frame import Frame
from gesture_app.media.images import read_image

SIZE_PX = (640, 480)


@dataclass
class Staged:
    fps: int
    frames: list = field(default_factory=list)
    settled_s: list = field(default_factory=list)

    def save(self, path):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), self.fps, SIZE_PX)
        for frame in self.frames:
            writer.write(frame.image_bgr)
        writer.release()
        return path


def stage(text, photo_of, fps=30, hold_s=0.6, move_s=0.2, pause_s=1.6, seed=0):
    """Each letter's photo is held with a tremor. A change of letter is a cross-fade, a doubled
    letter is a bounce, and a space is an empty wall."""
    rng = np.random.default_rng(seed)
    staged = Staged(fps)
    wall = np.full((*SIZE_PX[::-1], 3), 170, np.uint8)

    def add(image, drop_px=0.0):
        dx, dy = rng.normal(0, 0.7, 2)
        move = np.array([[1, 0, dx], [0, 1, dy + drop_px]])
        shaken = cv2.warpAffine(image, move, SIZE_PX, borderMode=cv2.BORDER_REPLICATE)
        staged.frames.append(Frame(shaken, len(staged.frames) / fps))

    before, before_letter = wall, " "
    for letter in text:
        image = wall if letter == " " else _fit(read_image(photo_of(letter)).image_bgr)
        for share in np.linspace(0, 1, round(move_s * fps) + 2)[1:-1]:
            bounce_px = 60 * np.sin(np.pi * share) * (letter == before_letter)
            add(cv2.addWeighted(before, 1 - share, image, share, 0), bounce_px)
        if letter != " ":
            staged.settled_s.append(len(staged.frames) / fps)
        for _ in range(round((pause_s if letter == " " else hold_s) * fps)):
            add(image)
        before, before_letter = image, letter
    return staged


def _fit(image):
    zoom = min(SIZE_PX[0] / image.shape[1], SIZE_PX[1] / image.shape[0])
    move = np.array([[zoom, 0, (SIZE_PX[0] - zoom * image.shape[1]) / 2], [0, zoom, 0]])
    return cv2.warpAffine(image, move, SIZE_PX, borderMode=cv2.BORDER_REPLICATE)
