"""What a picture tells without any network: its light, its sharpness and its colour."""

import colorsys

import cv2
import numpy as np

COVERED, TOO_DARK, TOO_BRIGHT, BLURRED = "camera covered", "too dark", "too bright", "blurred"

_FLAT_LEVELS = 2.0  # the strongest detail of a covered lens, in grey levels
_DARK_LEVEL, _BLACK_LEVEL, _WHITE_LEVEL = 45, 10, 245
_SHARP = 0.095  # fine detail as a share of the contrast
_LIGHT = ((12, "Dark"), (45, "Very dim"), (85, "Dim"), (170, "Well lit"), (256, "Bright"))
_HUES = (
    (14, "red"),
    (42, "orange"),
    (68, "yellow"),
    (165, "green"),
    (190, "turquoise"),
    (255, "blue"),
    (305, "purple"),
    (342, "pink"),
    (361, "red"),
)


def reduced(image: np.ndarray, long_side_px: int) -> np.ndarray:
    """Averaged down, at a cost that does not depend on the picture's size."""
    height, width = image.shape[:2]
    zoom = long_side_px / max(height, width)
    size = max(16, round(width * zoom)), max(16, round(height * zoom))
    double = cv2.resize(image, (2 * size[0], 2 * size[1]))
    return cv2.resize(double, size, interpolation=cv2.INTER_AREA)


def trouble_with(image_bgr: np.ndarray, judged_px: int = 320) -> str:
    """Why nothing could be seen in this picture, or ""."""
    small = reduced(image_bgr, judged_px)
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32)
    low, middle, high = np.percentile(grey, (0.1, 50, 99.9))
    smooth, smoother = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (1.5, 4))
    blue, green, red = cv2.mean(small)[:3]
    is_flat = np.percentile(np.abs(smooth - smoother), 99.9) < _FLAT_LEVELS
    # A finger on the lens glows red; anything else on it is black.
    if is_flat and (middle < _BLACK_LEVEL or red > 1.6 * max(blue, green)):
        return COVERED
    if np.percentile(grey, 98) < _DARK_LEVEL:
        return TOO_DARK
    if np.percentile(grey, 2) > _WHITE_LEVEL and is_flat:
        return TOO_BRIGHT
    # A shaken camera smears one direction only, so judge the weakest.
    fine = cv2.GaussianBlur(grey, (0, 0), 0.7)
    detail = min(
        np.percentile(np.abs(np.roll(fine, step, (0, 1)) - fine)[2:-2, 2:-2], 99.8)
        for step in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    return BLURRED if high - low > 40 and detail < _SHARP * (high - low) else ""


def light_in(image_bgr: np.ndarray) -> str:
    level = float(cv2.cvtColor(reduced(image_bgr, 64), cv2.COLOR_BGR2GRAY).mean())
    return f"{next(word for limit, word in _LIGHT if level < limit)}, {level / 2.55:.0f} percent"


def colour_in_middle(image_bgr: np.ndarray) -> str:
    """The commonest colour name there, and the next if it is nearly as common."""
    if (trouble := trouble_with(image_bgr)) in (COVERED, TOO_DARK) and not _is_red(image_bgr):
        return trouble
    small = reduced(image_bgr, 64)
    y, x = len(small) // 2, small.shape[1] // 2
    pixels = small[y - 5 : y + 5, x - 5 : x + 5].reshape(-1, 3)
    names = np.array([colour_name(*pixel[::-1]) for pixel in pixels.tolist()])
    families = np.array([name.split()[-1] for name in names])
    kinds, counts = np.unique(families, return_counts=True)
    main = [kinds[i] for i in np.argsort(-counts)[:2] if counts[i] >= 0.6 * counts.max()]
    return " and ".join(
        colour_name(*np.median(pixels[families == kind], axis=0)[::-1]) for kind in main
    )


def _is_red(image_bgr: np.ndarray) -> bool:
    """A plain red cloth looks like a covered lens, and the question is its colour."""
    return cv2.mean(reduced(image_bgr, 16))[2] > 2 * _DARK_LEVEL


def colour_name(red: float, green: float, blue: float) -> str:
    turn, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    degrees = 360 * turn
    if value < 0.16 or (value < 0.22 and saturation < 0.4):
        return "black"
    if saturation < 0.08 or saturation * value < 0.09:
        greys = ((0.4, "dark grey"), (0.66, "grey"), (0.8, "light grey"), (2, "white"))
        return next(name for limit, name in greys if value < limit)
    hue = next(name for limit, name in _HUES if degrees < limit)
    if 14 <= degrees < 62 and saturation < 0.36 and value > 0.6:
        return "beige"
    if 10 <= degrees < 48 and value < 0.7:
        return "dark brown" if value < 0.35 else "brown"
    if hue == "yellow" and value < 0.6:
        return "olive green"
    if hue == "red" and saturation < 0.45 and value > 0.7:
        return "pink"
    if hue == "pink" and value < 0.55:
        return "dark purple"
    return f"dark {hue}" if value < 0.48 else f"light {hue}" if saturation < 0.42 else hue
