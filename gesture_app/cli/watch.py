"""`gesture-app watch`."""

import argparse
import contextlib
import queue
import signal
import time
from collections.abc import Callable
from dataclasses import replace

from gesture_app.cli.console import chosen_task, emit, printable, progress_bars, speaking, tell
from gesture_app.core.errors import UserError
from gesture_app.core.finding import SIGN, WORD
from gesture_app.core.memory import share_one_heap
from gesture_app.core.remark import Priority, Remark, Tone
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
from gesture_app.models.card import read_card
from gesture_app.speech.tones import Tones
from gesture_app.tasks.catalogue import TASKS
from gesture_app.tasks.guide import findable_as


def run(args: argparse.Namespace) -> int:
    share_one_heap()
    if args.find and not args.task:
        args.task = "scene"
    choice = replace(chosen_task(args), keeps_pace=not args.fast)
    choice.settings.camera_faces = args.facing or choice.settings.camera_faces
    if args.find:
        if choice.task != "scene":
            raise UserError("--find belongs to the scene task. Add --task scene.")
        wanted = findable_as(args.find, read_card(choice.folder).all_labels)
        choice = replace(choice, wanted=lambda: wanted)
    source = resolve_source(args.source)
    with progress_bars() as progress:
        choice.fetch_weights(progress)
    events: queue.Queue[Event] = queue.Queue()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        speaking(args.speak, choice.settings) as say,
        contextlib.closing(Tones(choice.settings, tell)) as tones,
    ):
        printer = _Printer(
            args.json, TASKS[choice.task].sees, say, tones.play if args.speak else lambda tone: None
        )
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
    def __init__(
        self, as_json: bool, sees: bool, say: Callable[[Remark], None], beep: Callable[[Tone], None]
    ) -> None:
        self.ended, self._sees = False, sees
        self._as_json, self._say, self._beep = as_json, say, beep
        self._hint = SteadyHint()

    def show(self, event: Event) -> None:
        match event:
            case Recognised(reading):
                for found in reading.committed:
                    plain = f"{found.end_s:7.2f} s  {found.kind} {printable(found.label)}"
                    emit(found.to_json() if self._as_json else plain)
                    if found.kind in (WORD, SIGN):
                        self._say(Remark(found.label, Priority.WORD))
                for remark in reading.remarks:
                    tell(printable(remark.text))
                    self._say(remark)
                if reading.tone:
                    self._beep(reading.tone)
                if (
                    self._hint.update(reading.hint, time.monotonic())
                    and self._hint.text
                    and not self._sees
                ):
                    tell(self._hint.text)
            case SourceChanged(SourceState.LOST | SourceState.RESTORED, message):
                tell(message)
                self._say(Remark(event.headline, Priority.ALERT))
            case SourceChanged(SourceState.ENDED):
                self.ended = True
            case SourceChanged(SourceState.FAILED, problem) | TaskChanged(problem) if problem:
                raise UserError(problem)
