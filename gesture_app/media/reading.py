"""Opening a file, whichever kind it is."""

from pathlib import Path

from gesture_app.core.errors import UserError
from gesture_app.core.frame import Frame
from gesture_app.media.files import is_video
from gesture_app.media.images import WORKING_SIDE_PX, read_image
from gesture_app.media.videos import Clip


def open_media(path: Path, side_px: int = WORKING_SIDE_PX) -> Frame | Clip:
    if path.is_dir():
        raise UserError(f"{path} holds no pictures or videos. Choose another folder.")
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the path.")
    return Clip(path) if is_video(path) else read_image(path, side_px)
