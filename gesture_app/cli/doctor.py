"""`gesture-app doctor`."""

import argparse
import contextlib
import threading
from importlib import metadata

from gesture_app.cli.console import emit, load_settings, progress_bars
from gesture_app.cli.qt_check import check_display, check_qt_libraries
from gesture_app.core.errors import UserError, explain
from gesture_app.core.settings import Settings
from gesture_app.media.cameras import list_cameras
from gesture_app.media.sources import is_stream, resolve_source
from gesture_app.runtime.hub import find_converted
from gesture_app.runtime.network import cpu_name, fast_precision
from gesture_app.runtime.weights import ensure_weights, missing_weights, weights_folder
from gesture_app.speech.captions import fetch_recogniser, recogniser
from gesture_app.speech.voice import SystemVoice
from gesture_app.tasks.catalogue import TASKS, choose
from gesture_app.tasks.loaders import is_fetched


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    if args.download:
        with progress_bars() as progress:
            for task in TASKS:
                choose(settings, task).fetch_weights(progress)
            fetch_recogniser(settings, progress)
    healthy = True
    checks = {
        "Camera": _camera,
        "Speech": _speech,
        "Weights": _weights,
        "Models": _models,
        "Captions": _captions,
        "Qt": _qt,
    }
    for name, check in checks.items():
        try:
            emit(f"ok       {name}: {check(settings)}")
        except Exception as error:
            healthy = False
            emit(f"PROBLEM  {name}: {explain(error)}")
    return 0 if healthy else 1


def _camera(settings: Settings) -> str:
    source = resolve_source(settings.source)
    with contextlib.closing(source.frames()) as frames:
        height, width = next(frames).image_bgr.shape[:2]
    found = "" if is_stream(settings.source) else ", ".join(c.name for c in list_cameras())
    return f"{source.name} gives {width}x{height}." + (f" Found: {found}." if found else "")


def _speech(settings: Settings) -> str:
    with contextlib.closing(SystemVoice()) as voice:
        voice.say("", settings, threading.Event())
        return f"{len(voice.names)} voices."


def _captions(settings: Settings) -> str:
    """No fault either way, since the app is whole without them. The microphone is not opened."""
    is_there = find_converted(recogniser(settings), settings.weights_dir)
    state = "is ready" if is_there else "is downloaded at first use, or with --download"
    return f"Whisper {settings.whisper} {state}."


def _weights(settings: Settings) -> str:
    folder = weights_folder(settings.weights_dir)
    if missing_weights(folder) and not settings.weights_dir:
        raise UserError("Not downloaded yet, or damaged. Run `gesture-app doctor --download`.")
    return f"checksums match in {ensure_weights(settings.weights_dir)}"


def _models(settings: Settings) -> str:
    _weights(settings)
    choices = [choose(settings, task) for task in TASKS]
    ready = [choice.task for choice in choices if is_fetched(choice) and choice.load()]
    later = ", ".join(task for task in TASKS if task not in ready)
    note = f" Downloaded at first use, or with --download: {later}." if later else ""
    return f"{', '.join(ready)} load.{note} {cpu_name()}, {fast_precision()}."


def _qt(settings: Settings) -> str:
    check_qt_libraries()
    installed = {(package.name or "").lower() for package in metadata.distributions()}
    if clash := installed & {"opencv-python", "opencv-contrib-python"}:
        raise UserError(
            f"OpenCV's own Qt plugins can crash the window. Run `pip uninstall {' '.join(clash)}`, "
            "then `pip install --force-reinstall opencv-python-headless`."
        )
    check_display()
    return "its libraries load."
