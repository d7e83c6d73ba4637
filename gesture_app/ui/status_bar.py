"""What must always be in sight: whether the voice is speaking or has failed, and whether the
microphone is on. A signer may hear neither."""

import textwrap

from PySide6.QtWidgets import QSizePolicy, QStatusBar

from gesture_app.speech.captions import Sound, Waiting
from gesture_app.speech.speaker import SpeechState
from gesture_app.ui.dialogue import Dialogue
from gesture_app.ui.widgets import announce, label

_SAYING_CHARACTERS, _PX_A_CHARACTER, _ROOM_FOR_THE_REST_PX = 60, 9, 270


class StatusBar(QStatusBar):
    def __init__(self, dialogue: Dialogue) -> None:
        super().__init__(sizeGripEnabled=False)
        self.speech, self.silence = label(look="speaking"), label(look="warning", wrap=True)
        self.microphone = label(look="recording")
        self.silence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        for each in (self.speech, self.silence, self.microphone):
            self.addPermanentWidget(each, int(each is self.silence))
            each.hide()
        self.setMinimumHeight(self.fontMetrics().height() + 16)
        dialogue.speech_changed.connect(self._show_speech)
        dialogue.microphone_changed.connect(self._show_microphone)

    def _show_speech(self, state: SpeechState) -> None:
        room = (self.width() - _ROOM_FOR_THE_REST_PX) // _PX_A_CHARACTER
        saying = textwrap.shorten(
            state.saying, min(_SAYING_CHARACTERS, max(room, 5)), placeholder="…"
        )
        self.speech.setText(f"Speaking: {saying}")
        self.speech.setVisible(bool(saying) and not state.problem)
        silence = f"Speech is silent. {state.problem}" if state.problem else ""
        if silence != self.silence.text():
            self.silence.setText(silence)
            self.silence.setVisible(bool(silence))
            announce(self, silence)

    def _show_microphone(self, state: Waiting | Sound | None) -> None:
        has_failed = isinstance(state, Waiting) and state.is_problem
        text = "" if state is None else "● No captions" if has_failed else "● Microphone on"
        if text != self.microphone.text():
            self.microphone.setText(text)
            self.microphone.setVisible(bool(text))
            announce(self, text[2:] or "Microphone off")
