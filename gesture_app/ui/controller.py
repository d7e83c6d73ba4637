"""The state that the tabs share, and the bridge from worker threads to Qt's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gesture_app.core.errors import UserError, explain
from gesture_app.core.finding import NONE, PALM_PRINT
from gesture_app.core.frame import Frame
from gesture_app.core.profiles import remember_profile, switch_profile
from gesture_app.core.progress import Progress
from gesture_app.core.remark import Priority
from gesture_app.core.settings import Settings, SettingsFile
from gesture_app.core.storage import write_atomically
from gesture_app.live.events import (
    Answered,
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
from gesture_app.models.exchange import delete_palms
from gesture_app.models.lessons import Lesson
from gesture_app.speech.phrases import ProgressPhrases, spoken
from gesture_app.speech.tones import Tones
from gesture_app.speech.voice import Voice
from gesture_app.tasks.catalogue import TASKS, TaskChoice, choose
from gesture_app.tasks.protocol import Reading, Task
from gesture_app.tasks.teaching import teach
from gesture_app.ui.dialogue import Dialogue
from gesture_app.ui.teller import Teller

_CAMERA_POLL_MS = 3000
_WELCOME = (
    "Welcome to gesture-app. F3 describes what the camera sees, F4 reads text, and F1 lists "
    "the keys."
)
_ANNOUNCED = (SourceState.LOST, SourceState.RESTORED, SourceState.FAILED)


class Controller(QObject):
    happened = Signal(object)  # an event of the live loop
    settings_changed = Signal()
    sources_changed = Signal()
    opening = Signal()
    task_reloading = Signal()
    stopped = Signal()
    told = Signal(str)  # a passing message
    failed = Signal(str)
    _from_worker = Signal(object)
    _frame_waiting = Signal()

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
        self.dialogue = Dialogue(voice, settings)
        self.dialogue.failed.connect(self.failed)
        self.speaker = self.dialogue.speaker
        self.teller = Teller(self.speaker, settings)
        self.wanted = ""  # the thing being found
        self.is_teaching = False
        self.running: TaskChoice | None = None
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
        self.dialogue.close()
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
            self.dialogue.hush()
        elif name == "whisper":
            self.dialogue.listen(self.dialogue.is_listening)
        self._settle()

    def greet(self, name: str) -> None:
        """Take up this person's settings. The palm task, which is running, needs none of them."""
        if name != self.settings.profile:
            switch_profile(self.settings, name)
            self._settle()

    def forget_palms(self) -> None:
        settings = self.settings
        try:
            people = delete_palms()
        except OSError as error:
            self.failed.emit(explain(error))
            return
        outside = settings.models.get("palm", "")
        settings.profile, settings.profiles = "", {}
        self.change(
            "models", {task: name for task, name in settings.models.items() if task != "palm"}
        )
        left = f" The folder {outside} is yours to delete." if Path(outside).is_absolute() else ""
        self.told.emit(f"Deleted the palms and profiles of {people} people.{left}")

    def _settle(self) -> None:
        self.settings_changed.emit()
        try:
            self.file.save(self.settings)
        except (UserError, OSError) as error:
            self.failed.emit(explain(error))

    def choice(self) -> TaskChoice:
        return self.choice_of(self.settings.task)

    def choice_of(self, task: str) -> TaskChoice:
        chosen, off = choose(self.settings, task), self.settings.signs_off
        if task != "signs" or not off:
            return chosen
        on = [g for g in read_card(chosen.folder).all_labels if g not in off and g != NONE]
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
            self.running = replace(self.choice(), keeps_pace=True, wanted=lambda: self.wanted)
            return self.running.load(progress=progress)

        self.task_reloading.emit()
        self._progress = ProgressPhrases()
        self.speaker.stop(Priority.URGENT)
        self._loop.use(load)

    def ask(self, work: Callable[[Task], Any], then: Callable[[Any], object]) -> None:
        self._loop.ask(work, then)

    def use_model(self, task: str, name: str) -> bool:
        """Without a `task`, the model's own."""
        try:
            task = choose(self.settings, task, name).task
        except UserError as error:
            self.failed.emit(str(error))
            return False
        self.change("models", {**self.settings.models, task: name})
        return True

    def learn(self, choice: TaskChoice, lessons: Sequence[Lesson]) -> bool:
        """Teach the chosen model, and go on with the taught one."""
        try:
            folder = teach(choice, lessons)
        except (UserError, OSError) as error:
            self.failed.emit(explain(error))
            return False
        if choice.task == "palm" and lessons[0].label not in self.settings.profiles:
            if not self.settings.profile:  # what was set up so far is the first person's own
                remember_profile(self.settings, lessons[0].label)
            self.greet(lessons[0].label)
        if self.choice_of(choice.task).folder == choice.folder:
            self.use_model(choice.task, folder.name)
        return True

    @property
    def is_mirrored(self) -> bool:
        """Mirrored, text is unreadable, and a view away from the user has its sides swapped."""
        settings = self.settings
        faces_user = settings.camera_faces == "user" and settings.task != "text"
        return settings.mirror and (faces_user or not TASKS[settings.task].sees)

    def inform(self, words: str) -> None:
        """News that is already on show: aloud only for someone who uses the seeing tasks."""
        if TASKS[self.settings.task].sees:
            self.teller.tell(words)
        else:
            self.teller.announced.emit(words, False)

    def findable(self) -> list[str]:
        return read_card(choose(self.settings, "scene").folder).all_labels

    def stop(self) -> None:
        """Fall silent, and give up finding or teaching."""
        self.wanted = ""
        self.dialogue.hush()
        self.stopped.emit()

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

    def say(self, text: str) -> None:
        self.speaker.say(spoken(text))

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
            case Answered(deliver):
                deliver()
            case Recognised(reading) if self.is_teaching:
                event = Recognised(Reading(reading.hands))
            case Recognised(reading):
                for found in reading.committed:
                    if found.kind == PALM_PRINT and found.sure:  # first, to greet in their voice
                        self.greet(found.label)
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
