"""Whether Qt can start. It aborts the whole process when it cannot, so ask first."""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path

from gesture_app.core.errors import UserError
from gesture_app.core.paths import shipped_dir


def check_qt_libraries() -> None:
    spec = importlib.util.find_spec("PySide6")
    if spec is None or not spec.submodule_search_locations:
        raise UserError("PySide6 is missing. Run `pip install PySide6-Essentials`.")
    if sys.platform != "linux":
        return
    qt = Path(spec.submodule_search_locations[0]) / "Qt"
    needed = [qt / "lib" / "libQt6Gui.so.6"]
    if os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb" and not os.environ.get("WAYLAND_DISPLAY"):
        needed.append(qt / "plugins" / "platforms" / "libqxcb.so")
    try:
        for library in filter(Path.exists, needed):
            ctypes.CDLL(str(library))
    except OSError as error:
        packages = (shipped_dir("assets") / "debian-packages.txt").read_text("utf-8").split()
        raise UserError(
            f"Qt lacks the library {str(error).partition(':')[0]}. On Debian or Ubuntu, run "
            f"`sudo apt install {' '.join(packages)}`."
        ) from error


def check_display() -> None:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise UserError(
            "There is no screen to open the window on. Start it from a desktop, or use "
            "`gesture-app watch`, which needs none."
        )
