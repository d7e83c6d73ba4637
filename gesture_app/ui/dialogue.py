"""Both sides of a conversation: what the user says through the voice, and what is heard."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from gesture_app.core.remark import Priority
from gesture_app.core.settings import Settings
from gesture_app.speech.captions import (
    Caption,
    CaptionEvent,
    Captions,
    Draft,
    GaveUp,
    Sound,
    Waiting,
)
from gesture_app.speech.phrases import spoken
from gesture_app.speech.speaker import Speaker, SpeechState
from gesture_app.speech.voice import Voice
from gesture_app.tasks.conversation import HEARD, Conversation, Turn

_PATIENCE_MS = 4000  # a signed word waits this long for the other person to pause
_RECENT_TURNS = 20


class Dialogue(QObject):
    """It owns the speaker, so that the microphone is told before any sound of ours."""

    changed = Signal(int)  # the first turn that changed; past the last if only the draft did
    heard = Signal(str)
    failed = Signal(str)
    microphone_changed = Signal(object)  # `Waiting`, `Sound`, or None once it is off
    speech_changed = Signal(object)
    _from_captions = Signal(object, object)
    _from_speaker = Signal(object)

    def __init__(self, voice: Voice, settings: Settings) -> None:
        super().__init__()
        self.conversation, self.draft = Conversation(), ""
        self._settings = settings
        self._captions: Captions | None = None
        self._listening: object = None  # tells this switching on from earlier ones
        self._is_hearing = False
        self._held: list[str] = []
        self._patience = QTimer(self, interval=_PATIENCE_MS, singleShot=True)
        self._patience.timeout.connect(self._release)
        self._from_captions.connect(self._on_captions, Qt.ConnectionType.QueuedConnection)
        self._from_speaker.connect(self._on_speech, Qt.ConnectionType.QueuedConnection)
        self.speaker = Speaker(voice, settings, self._note_voice)

    @property
    def is_listening(self) -> bool:
        return self._captions is not None

    def listen(self, on: bool) -> None:
        if self._captions:
            self._captions.close()
            self._captions = self._listening = None
            self._lose_sound()
            self.microphone_changed.emit(None)
        if on:
            self._listening = token = object()
            self._captions = Captions(
                self._settings,
                lambda: bool(self.speaker.state.saying),
                lambda e: self._from_captions.emit(token, e),
            )
            self.microphone_changed.emit(Waiting("Starting"))

    def sign(self, word: str) -> None:
        """A word as it is signed. The microphone is deaf while it is spoken, so it waits for the
        other person to pause."""
        self.changed.emit(self.conversation.add_word(word, time.monotonic()))
        if self._settings.speak:
            self._held.append(word)
        if not self._is_hearing:
            self._release()
        elif not self._patience.isActive():
            self._patience.start()

    def say(self, text: str, how: str, cuts_in: bool = False) -> None:
        """What the user asks to have said is said now, even with Speak off."""
        if not text.strip():
            return
        self._release()
        now_s = time.monotonic()
        self.changed.emit(self.conversation.add(Turn(how, text, now_s, now_s)))
        self.speaker.say(spoken(text), Priority.ALERT if cuts_in else Priority.WORD, lambda: True)

    def hush(self) -> None:
        self._held.clear()
        self.speaker.stop()

    def start_anew(self) -> None:
        self.conversation, self.draft = Conversation(), ""
        self.changed.emit(0)

    def close(self) -> None:
        self.listen(False)
        self.speaker.close()

    def _release(self) -> None:
        self._patience.stop()
        words, self._held = self._held, []
        if words:
            self.speaker.say(spoken(" ".join(words)))

    def _lose_sound(self) -> None:
        """What was drafted is all there will be of that sentence."""
        if self.draft:
            now_s = time.monotonic()
            self._write(Caption(f"{self.draft}…", False, now_s, now_s))
        self._is_hearing = False
        self._release()

    def _write(self, caption: Caption) -> None:
        self.draft, place = "", len(self.conversation.turns)
        if caption.text:
            note = "" if caption.sure else "unsure"
            turn = Turn(HEARD, caption.text, caption.start_s, caption.end_s, note)
            place = self.conversation.add(turn)
            self.heard.emit(str(turn))
        self.changed.emit(place)

    def _on_captions(self, token: object, event: CaptionEvent) -> None:
        if token is not self._listening:
            return
        match event:
            case Draft(text):
                self.draft = text
                self.changed.emit(len(self.conversation.turns))
            case Caption():
                self._write(event)
            case Sound():
                self._is_hearing = event.hearing
                if not event.hearing:
                    self._release()
                self.microphone_changed.emit(event)
            case GaveUp(reason):
                self.listen(False)
                self.failed.emit(reason)
            case Waiting():
                self._lose_sound()
                self.microphone_changed.emit(event)

    def _note_voice(self, state: SpeechState) -> None:
        """On the speaker's thread."""
        if captions := self._captions:
            captions.note_voice()
        self._from_speaker.emit(state)

    def _on_speech(self, state: SpeechState) -> None:
        turns = self.conversation.turns
        for place in reversed(range(len(turns))[-_RECENT_TURNS:] if state.unsaid else ()):
            turn = turns[place]
            if turn.how != HEARD and " ".join(state.unsaid.split()) in spoken(turn.text):
                turn.note = "not spoken"
                self.changed.emit(place)
                break
        self.speech_changed.emit(state)
