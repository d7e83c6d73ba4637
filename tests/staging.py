"""Footage staged from still photos: slow fingerspelling, scenes and printed pages."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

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


def film(*shots, fps=30):
    """Shots of (picture, seconds) or (picture, seconds, from_px, to_px), with sensor noise. The
    last two slide the picture sideways, as a turning camera does."""
    staged, rng = Staged(fps), np.random.default_rng(0)
    noises = rng.integers(0, 7, (7, *SIZE_PX[::-1], 3), np.uint8)
    for picture, length_s, *slide_px in shots:
        image = _fit(picture if isinstance(picture, np.ndarray) else read_image(picture).image_bgr)
        staged.settled_s.append(len(staged.frames) / fps)
        for across_px in np.linspace(*slide_px or (0, 0), round(length_s * fps)):
            move = np.array([[1, 0, across_px], [0, 1, 0]])
            moved = cv2.warpAffine(image, move, SIZE_PX, borderMode=cv2.BORDER_REPLICATE)
            number = len(staged.frames)
            staged.frames.append(Frame(cv2.add(moved, noises[number % 7]), number / fps))
    return staged


def page(*lines, size_px=SIZE_PX, height_px=34):
    """Print (text, x, y) lines, black on white."""
    sheet = Image.new("RGB", size_px, "#eee")
    font = ImageFont.truetype("DejaVuSans.ttf", height_px)
    for text, *place in lines:
        ImageDraw.Draw(sheet).text(place, text, "black", font)
    return np.array(sheet)
