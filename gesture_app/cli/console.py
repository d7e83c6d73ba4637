"""What the commands share: settings, progress bars and the voice."""

import argparse
import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from tqdm import tqdm

from gesture_app.core.progress import Progress
from gesture_app.core.remark import Remark
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.core.tables import read_labels
from gesture_app.speech.phrases import spoken
from gesture_app.speech.speaker import Speaker, SpeechState
from gesture_app.speech.voice import SystemVoice
from gesture_app.tasks.catalogue import TaskChoice, choose


def tell(message: str) -> None:
    """Print for the person, apart from the results."""
    tqdm.write(message, file=sys.stderr)


def emit(result: str | dict[str, Any]) -> None:
    tqdm.write(result if isinstance(result, str) else json.dumps(result), file=sys.stdout)


def printable(text: str) -> str:
    """A QR code can hold the escape codes that command a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def load_settings(args: argparse.Namespace) -> Settings:
    file = SettingsFile()
    settings = file.load()
    if file.problem:
        tell(file.problem)
    settings.weights_dir = args.weights_dir or settings.weights_dir
    return settings


def chosen_task(args: argparse.Namespace) -> TaskChoice:
    only = read_labels(args.labels) if getattr(args, "labels", None) else ()
    task = args.task or ("" if args.model else "letters")
    settings = load_settings(args)
    settings.guess_gender &= not getattr(args, "no_gender", False)
    return choose(settings, task, args.model or "", only)


@contextlib.contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar on standard error for each stage, once the job has lasted a second."""
    bar: Any = None
    began_s = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if time.monotonic() - began_s < 1:  # with tqdm's own delay, a printed result draws the bar
            return
        if bar is None or bar.desc != stage:
            if bar is not None:
                bar.close()
            every_s = 0.1 if sys.stderr.isatty() else 5
            bar = tqdm(
                desc=stage, total=total, initial=done, unit="", leave=False, mininterval=every_s
            )
        bar.total, bar.unit_scale = total, total > 10**6
        bar.update(done - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()


@contextlib.contextmanager
def speaking(wanted: bool, settings: Settings) -> Iterator[Callable[[Remark], None]]:
    """A function that says text if `wanted`. On leaving, waits until all has been said."""
    if not wanted:
        yield lambda remark: None
        return
    told = {""}

    def report(state: SpeechState) -> None:
        if state.problem not in told:
            told.add(state.problem)
            tell(f"Speech is silent. {state.problem}")

    with contextlib.closing(Speaker(SystemVoice(), settings, report)) as speaker:
        yield lambda remark: speaker.say(spoken(remark.text), remark.priority, remark.holds)
        speaker.wait()
