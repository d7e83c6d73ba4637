"""The state that the tabs share, and the bridge from worker threads to Qt's."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gesture_app.core.errors import UserError, explain
from gesture_app.core.frame import Frame
from gesture_app.core.progress import Progress
from gesture_app.core.remark import Priority
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.core.storage import write_atomically
from gesture_app.live.events import (
    Captured,
    Event,
    Loading,
    Recognised,
    SourceChanged,
    SourceState,
    TaskChanged,
)
from gesture_app.live.loop import LiveLoop
from gesture_app.media.cameras import list_cameras
from gesture_app.media.sources import is_stream, resolve_source, stream_name
from gesture_app.models.card import read_card
from gesture_app.speech.phrases import ProgressPhrases, spoken
from gesture_app.speech.speaker import Speaker
from gesture_app.speech.tones import Tones
from gesture_app.speech.voice import Voice
from gesture_app.tasks.catalogue import TASKS, TaskChoice, choose
from gesture_app.tasks.protocol import Task
from gesture_app.ui.teller import Teller

_CAMERA_POLL_MS = 3000
_WELCOME = (
    "Welcome to gesture-app. F3 describes what the camera sees, F4 reads text, and F1 lists "
    "the keys."
)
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
        self.teller = Teller(self.speaker, settings)
        self.wanted = ""  # the thing being found
        self._tones = Tones(settings, self.failed.emit)
        self._progress = ProgressPhrases()
        self._loop = LiveLoop(self._on_worker_event)
        self._poll = QTimer(self, interval=_CAMERA_POLL_MS)
        self._poll.timeout.connect(self._look_for_cameras)

    def start(self, source: str | None) -> None:
        if not self.settings.welcomed:
            self.teller.tell(_WELCOME)
            if not self.file.problem:
                self.change("welcomed", True)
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
        self._tones.close()

    def change(self, name: str, value: Any) -> None:
        """Change a setting, put it to work and remember it."""
        setattr(self.settings, name, value)
        if name in ("task", "models", "signs_off", "weights_dir", "guess_gender"):
            self.wanted = ""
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
        self.change("task", "signs" if self.settings.task in ("letters", "digits") else "letters")

    def switch_to(self, task: str, quietly: bool = False) -> None:
        if task != self.settings.task:
            if not quietly:
                self.teller.answer(TASKS[task].title)
            self.change("task", task)

    def load_task(self) -> None:
        def load(progress: Progress) -> Task:
            live = replace(self.choice(), keeps_pace=True, wanted=lambda: self.wanted)
            return live.load(progress=progress)

        self._progress = ProgressPhrases()
        self.speaker.stop(Priority.URGENT)
        self._loop.use(load)

    def read_picture(self, frame: Frame) -> None:
        """The answer comes as an `Answered` event."""
        self._loop.read_picture(frame)

    def findable(self) -> list[str]:
        return read_card(choose(self.settings, "scene").folder).labels

    def stop(self) -> None:
        """Fall silent, and give up finding."""
        self.wanted = ""
        self.speaker.stop()

    def open(self, source: str) -> None:
        """Show a source, without making it the one that the app starts with."""
        self.source = source
        self.speaker.stop(Priority.URGENT)  # what was in view no longer is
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
        match event:
            case Recognised(reading):
                self.teller.remark(reading.remarks)
                if reading.tone and self.wanted:
                    self._tones.play(reading.tone)
            case SourceChanged(state, message) if state in _ANNOUNCED:
                self.speaker.stop(Priority.URGENT)
                # A signer reads the remedy on the screen; a blind user has to hear it.
                needs_remedy = TASKS[self.settings.task].sees or not self.teller.uses_voice
                self.teller.tell(message if needs_remedy else event.headline, Priority.ALERT)
            case Loading(stage, done, total):
                self.teller.tell(self._progress.update(stage, done, total))
            case TaskChanged(problem):
                self.teller.tell(problem or "Ready" * self._progress.has_spoken)
        self.happened.emit(event)
