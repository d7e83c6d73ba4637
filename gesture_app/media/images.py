"""Decoding still pictures."""

import io
import math
import warnings
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageCms, ImageOps

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame

MAX_PIXELS = 120_000_000  # above a 108-megapixel phone photo
WORKING_SIDE_PX = 1280  # the networks see at most 224 px of a hand, so more adds only time
TEXT_SIDE_PX = 2400  # keeps the small print of a whole page legible

pi_heif.register_heif_opener()
# Our own limit is checked before decoding, with a clearer message than Pillow's warning.
warnings.filterwarnings("ignore", module=r"PIL\.")


def read_image(path: Path, side_px: int = WORKING_SIDE_PX) -> Frame:
    """The first picture in the file: upright, in sRGB, over white, at most `side_px` long."""
    too_large = _too_large(path.name)
    try:
        with Image.open(path) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise too_large
            long_side_px = max(stored.size)
            shrink = min(1.0, side_px / long_side_px)
            stored.draft(
                None, (math.ceil(stored.width * shrink), math.ceil(stored.height * shrink))
            )
            ImageOps.exif_transpose(stored, in_place=True)
            picture = _to_eight_bits(stored)
            picture.thumbnail((side_px, side_px), Image.Resampling.BILINEAR)
            rgb = np.asarray(_to_srgb(picture, stored.info.get("icc_profile")))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "it is cut short, damaged or not a picture"
        raise UserError(
            f"Could not read {path.name}: {cause}. Copy it again, or save it as JPEG or PNG."
        ) from error
    return Frame(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), scale=long_side_px / max(rgb.shape[:2]))


def from_pixels(rgba: np.ndarray) -> Frame:
    """A picture that was never a file, such as a pasted one."""
    if rgba.shape[0] * rgba.shape[1] > MAX_PIXELS:
        raise _too_large("The picture")
    picture = _to_eight_bits(Image.fromarray(rgba))
    picture.thumbnail((TEXT_SIDE_PX, TEXT_SIDE_PX), Image.Resampling.BILINEAR)
    return Frame(cv2.cvtColor(np.asarray(picture), cv2.COLOR_RGB2BGR))


def _too_large(name: str) -> UserError:
    return UserError(f"{name} has over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy.")


def to_jpeg(image_bgr: np.ndarray, quality: int = 90) -> bytes:
    return cv2.imencode(".jpg", image_bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def from_jpeg(packed: bytes) -> np.ndarray:
    return np.asarray(cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR))


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Pillow's own conversion clips 16-bit grey to white
        return Image.fromarray((np.asarray(picture) >> 8).clip(0, 255).astype(np.uint8))
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        return Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")
    return picture if picture.mode in ("RGB", "L", "CMYK") else picture.convert("RGB")


def _to_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        try:
            srgb = ImageCms.createProfile("sRGB")
            stored = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            return ImageCms.profileToProfile(picture, stored, srgb, outputMode="RGB") or picture
        except (ImageCms.PyCMSError, OSError):
            pass  # a broken profile does not spoil the pixels
    return picture.convert("RGB")
