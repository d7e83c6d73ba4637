"""`gesture-app classify`."""

import argparse
import contextlib

from gesture_app.cli.console import chosen_task, emit, progress_bars, speaking, tell
from gesture_app.live.batch import Batch
from gesture_app.speech.utterances import Priority


def run(args: argparse.Namespace) -> int:
    choice = chosen_task(args)
    failed = False
    with (
        speaking(args.speak, choice.settings) as say,
        progress_bars() as progress,
        contextlib.closing(Batch(choice, args.annotate, progress).results(args.paths)) as results,
    ):
        for result in results:
            failed |= bool(result.error)
            if args.json:
                emit(result.to_json())
            elif result.error:
                tell(f"{result.path}: {result.error}")
            else:
                share = "" if result.confidence is None else f" ({result.confidence:.0%})"
                emit(f"{result.path}: {result.summary}{share}")
            if result.text:
                say(result.text, Priority.WORD)
    return int(failed)
