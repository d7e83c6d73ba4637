"""Where the app's own files and the user's files live."""

import os
from pathlib import Path

import platformdirs

_APP = "gesture-app"


def home_dir() -> Path:
    """The folder of settings and the user's own models."""
    moved = os.environ.get("GESTURE_APP_HOME")
    return Path(moved) if moved else platformdirs.user_data_path(_APP, appauthor=False)


def cache_dir() -> Path:
    """The folder of downloads and extracted features; all of it can be made again."""
    return platformdirs.user_cache_path(_APP, appauthor=False)


def unpacked_dir() -> Path:
    """Where zipped data sets are unpacked."""
    return cache_dir() / "unpacked"


def shipped_dir(name: str) -> Path:
    """`assets` or `trained`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
