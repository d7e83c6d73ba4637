"""The state that the tabs share, and the bridge from worker threads to Qt's."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gesture_app.core.errors import UserError, explain
from gesture_app.core.frame import Frame
from gesture_app.core.progress import Progress
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.core.storage import write_atomically
from gesture_app.live.events import Captured, Event, SourceChanged, SourceState
from gesture_app.live.loop import LiveLoop
from gesture_app.media.cameras import list_cameras
from gesture_app.media.sources import is_stream, resolve_source, stream_name
from gesture_app.models.card import read_card
from gesture_app.speech.phrases import spoken
from gesture_app.speech.speaker import Speaker
from gesture_app.speech.utterances import Priority
from gesture_app.speech.voice import Voice
from gesture_app.tasks.catalogue import TaskChoice, choose
from gesture_app.tasks.protocol import Task

_CAMERA_POLL_MS = 3000
_ANNOUNCED = (SourceState.LOST, SourceState.RESTORED, SourceState.FAILED)


class Controller(QObject):
    happened = Signal(object)  # an event of the live loop
    speech_changed = Signal(object)
    settings_changed = Signal()
    sources_changed = Signal()
    opening = Signal()
    told = Signal(str)  # a passing message
    failed = Signal(str)
    _from_worker = Signal(object)
    _frame_waiting = Signal()
    _speech_from_worker = Signal(object)

    def __init__(self, file: SettingsFile, settings: Settings, voice: Voice) -> None:
        super().__init__()
        self.file, self.settings = file, settings
        self.source = settings.source
        self._cameras: list[str] = []
        self._newest: list[Frame] = []
        self._closed = False
        queued = Qt.ConnectionType.QueuedConnection
        self._from_worker.connect(self._pass_on, queued)
        self._frame_waiting.connect(self._pass_on_frame, queued)
        self._speech_from_worker.connect(self.speech_changed, queued)
        self.speaker = Speaker(voice, settings, self._speech_from_worker.emit)
        self._loop = LiveLoop(self._on_worker_event)
        self._poll = QTimer(self, interval=_CAMERA_POLL_MS)
        self._poll.timeout.connect(self._look_for_cameras)

    def start(self, source: str | None) -> None:
        self.load_task()
        self._look_for_cameras()
        self._poll.start()
        self.open(self.settings.source if source is None else source)
        if self.file.problem:
            self.failed.emit(self.file.problem)

    def close(self) -> None:
        self._closed = True
        self._poll.stop()
        self.speaker.close()
        self._loop.close()

    def change(self, name: str, value: Any) -> None:
        """Change a setting, put it to work and remember it."""
        setattr(self.settings, name, value)
        if name in ("task", "models", "signs_off", "weights_dir"):
            self.load_task()
        elif name == "source":
            self.open(value)
        elif name == "speak" and not value:
            self.speaker.stop()
        self.settings_changed.emit()
        try:
            self.file.save(self.settings)
        except (UserError, OSError) as error:
            self.failed.emit(explain(error))

    def choice(self) -> TaskChoice:
        chosen, off = choose(self.settings, self.settings.task), self.settings.signs_off
        if chosen.task != "signs" or not off:
            return chosen
        on = [gloss for gloss in read_card(chosen.folder).labels[:-1] if gloss not in off]
        if not on:
            raise UserError("Every sign is switched off. Switch some on in the vocabulary.")
        return replace(chosen, only=on)

    def switch_task(self) -> None:
        """Between spelling and signs."""
        self.change("task", "letters" if self.settings.task == "signs" else "signs")

    def load_task(self) -> None:
        def load(progress: Progress) -> Task:
            return self.choice().load(progress=progress)

        self._loop.use(load)

    def open(self, source: str) -> None:
        """Show a source, without making it the one that the app starts with."""
        self.source = source
        self.opening.emit()
        self.sources_changed.emit()
        try:
            self._loop.play(resolve_source(source))
        except (UserError, OSError) as error:
            self._loop.stop()
            self._from_worker.emit(SourceChanged(SourceState.FAILED, explain(error)))

    def sources(self, including: str) -> list[tuple[str, str]]:
        """(title, source) of each camera, and of the remembered source and one more."""
        titles = {"": "Default camera", **{name: name for name in self._cameras}}
        for source in (self.settings.source, including):
            title = stream_name(source) if is_stream(source) else Path(source).name
            titles.setdefault(source, title)
        return [(title, source) for source, title in titles.items()]

    def save(self, path: Path, text: str) -> None:
        try:
            write_atomically(path, text)
            self.told.emit(f"Saved {path.name}.")
        except UserError as error:
            self.failed.emit(str(error))

    def say(self, text: str, priority: Priority = Priority.WORD) -> None:
        self.speaker.say(spoken(text), priority)

    def say_unless_muted(self, text: str, priority: Priority = Priority.WORD) -> None:
        if self.settings.speak and text:
            self.say(text, priority)

    def _look_for_cameras(self) -> None:
        names = [camera.name for camera in list_cameras()]
        if names != self._cameras:
            self._cameras = names
            self.sources_changed.emit()

    def _on_worker_event(self, event: Event) -> None:
        if not isinstance(event, Captured):
            self._from_worker.emit(event)
            return
        # Frames pass through a slot for one, so that they cannot pile up behind a busy window.
        self._newest[:] = [event.frame]
        self._frame_waiting.emit()

    def _pass_on_frame(self) -> None:
        if self._newest:
            self._pass_on(Captured(self._newest.pop()))

    def _pass_on(self, event: Event) -> None:
        if self._closed:
            return
        if isinstance(event, SourceChanged) and event.state in _ANNOUNCED:
            self.say_unless_muted(event.headline, Priority.ALERT)
        self.happened.emit(event)
