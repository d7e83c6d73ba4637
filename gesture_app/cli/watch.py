"""`gesture-app watch`."""

import argparse
import contextlib
import queue
import signal
import time
from collections.abc import Callable

from gesture_app.cli.console import chosen_task, emit, progress_bars, speaking, tell
from gesture_app.core.errors import UserError
from gesture_app.core.finding import SIGN, WORD
from gesture_app.live.events import (
    Captured,
    Event,
    Recognised,
    SourceChanged,
    SourceState,
    TaskChanged,
)
from gesture_app.live.hints import SteadyHint
from gesture_app.live.loop import LiveLoop
from gesture_app.media.sources import resolve_source
from gesture_app.speech.utterances import Priority


def run(args: argparse.Namespace) -> int:
    choice = chosen_task(args)
    source = resolve_source(args.source)
    with progress_bars() as progress:
        choice.fetch_weights(progress)
    events: queue.Queue[Event] = queue.Queue()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with speaking(args.speak, choice.settings) as say:
        printer = _Printer(args.json, say)
        loop = LiveLoop(lambda event: None if isinstance(event, Captured) else events.put(event))
        try:
            loop.use(lambda progress: choice.load(progress=progress))
            loop.play(source, args.fast)
            while not printer.ended:
                with contextlib.suppress(queue.Empty):  # an endless wait ignores Ctrl+C on Windows
                    printer.show(events.get(timeout=0.5))
        except KeyboardInterrupt:
            pass  # the usual way to stop watching a camera
        finally:
            loop.close()
        while not events.empty():
            printer.show(events.get())
    return 0


class _Printer:
    def __init__(self, as_json: bool, say: Callable[[str, Priority], None]) -> None:
        self.ended = False
        self._as_json, self._say = as_json, say
        self._hint = SteadyHint()

    def show(self, event: Event) -> None:
        match event:
            case Recognised(reading):
                for found in reading.committed:
                    plain = f"{found.end_s:7.2f} s  {found.kind} {found.label}"
                    emit(found.to_json() if self._as_json else plain)
                    if found.kind in (WORD, SIGN):
                        self._say(found.label, Priority.WORD)
                if self._hint.update(reading.hint, time.monotonic()) and self._hint.text:
                    tell(self._hint.text)
            case SourceChanged(SourceState.LOST | SourceState.RESTORED, message):
                tell(message)
                self._say(event.headline, Priority.ALERT)
            case SourceChanged(SourceState.ENDED):
                self.ended = True
            case SourceChanged(SourceState.FAILED, problem) | TaskChanged(problem) if problem:
                raise UserError(problem)
