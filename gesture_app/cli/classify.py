"""`gesture-app classify`."""

import argparse
import contextlib

from gesture_app.cli.console import chosen_task, emit, printable, progress_bars, speaking, tell
from gesture_app.core.remark import Priority, Remark
from gesture_app.live.batch import Batch
from gesture_app.tasks.catalogue import TASKS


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
                lines = "\n    ".join(map(printable, result.summary.splitlines()))
                emit(f"{result.path}: {lines}{'' if choice.task in ('scene', 'text') else share}")
            # Someone who cannot see the screen must also hear that there was nothing, and why.
            for line in (result.summary if TASKS[choice.task].sees else result.text).splitlines():
                say(Remark(line, Priority.WORD))
    return int(failed)
