"""Opens the window on a clip, and runs every task, the voice and the microphone in turn."""

import contextlib
import sys

from PySide6.QtWidgets import QApplication

from gesture_app.live.events import Recognised, TaskChanged
from gesture_app.speech.captions import Sound
from gesture_app.speech.voice import SystemVoice
from gesture_app.tasks.catalogue import TASKS
from gesture_app.ui.app import open_window
from tests.helpers import wait_until

app, events = QApplication([]), []


def await_event(kind):
    events.clear()
    wait_until(lambda: app.processEvents() or any(isinstance(e, kind) for e in events), 120)


with contextlib.closing(open_window(sys.argv[1], "", "", SystemVoice())) as window:
    controller = window.controller
    controller.happened.connect(events.append)
    controller.dialogue.microphone_changed.connect(events.append)
    await_event(TaskChanged)
    for task in reversed(TASKS):
        controller.change("task", task)
        await_event(TaskChanged)
        assert not any(getattr(event, "problem", "") for event in events), events
        controller.open(sys.argv[1])
        await_event(Recognised)
        print(task)
    window.live.panel.phrases.say(0)
    window.live.converse()
    controller.dialogue.listen(True)
    await_event(Sound)
