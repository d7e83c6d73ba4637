"""`gesture-app classify`."""

import argparse
import contextlib
from pathlib import Path

from gesture_app.cli.console import chosen_task, emit, printable, progress_bars, speaking, tell
from gesture_app.core.errors import UserError
from gesture_app.core.remark import Priority, Remark
from gesture_app.core.storage import check_writable, unused, write_atomically
from gesture_app.live.batch import Batch, FileResult
from gesture_app.live.export import to_srt
from gesture_app.media.files import expand, is_video
from gesture_app.tasks.catalogue import TASKS


def run(args: argparse.Namespace) -> int:
    choice = chosen_task(args)
    if args.srt:
        _check_srt(args, choice.task)
    failed = False
    with (
        speaking(args.speak, choice.settings) as say,
        progress_bars() as progress,
        contextlib.closing(Batch(choice, args.annotate, progress).results(args.paths)) as results,
    ):
        for result in results:
            if args.srt and is_video(result.path) and not result.error:
                result.error = _save_srt(result, args.srt)
            failed |= bool(result.error)
            if args.json:
                emit(result.to_json())
            elif result.error:
                tell(f"{result.path}: {result.error}")
            else:
                share = "" if result.confidence is None else f" ({result.confidence:.0%})"
                lines = "\n    ".join(map(printable, result.summary.splitlines()))
                emit(f"{result.path}: {lines}{'' if choice.task in ('scene', 'text') else share}")
            # Someone who cannot see the screen must also hear that there was nothing, and why.
            for line in (result.summary if TASKS[choice.task].sees else result.text).splitlines():
                say(Remark(line, Priority.WORD))
    return int(failed)


def _is_srt_file(place: Path) -> bool:
    return place.suffix.lower() == ".srt"


def _check_srt(args: argparse.Namespace, task: str) -> None:
    videos = sum(map(is_video, expand(args.paths)))
    if TASKS[task].sees or not videos:
        raise UserError("--srt subtitles a signed video. Give one, with --task signs or letters.")
    if _is_srt_file(args.srt) and videos > 1:
        raise UserError("One SRT file holds one video's subtitles. Give --srt a folder.")
    check_writable(args.srt if _is_srt_file(args.srt) else args.srt / "subtitles.srt")


def _save_srt(result: FileResult, place: Path) -> str:
    """Returns what went wrong, or "". Subtitles that are there may have been edited, and stay."""
    path = unused(place if _is_srt_file(place) else place / f"{result.path.stem[:100]}.srt")
    subtitles = to_srt(result)
    try:
        if subtitles:
            write_atomically(path, subtitles)
    except UserError as error:
        return str(error)
    tell(f"Saved {path}" if subtitles else f"{result.path} has no words to subtitle.")
    return ""
