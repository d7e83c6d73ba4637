"""How the app tells its own user: by voice or screen reader, and always in the history."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from gesture_app.core.remark import Priority, Remark
from gesture_app.core.settings import Settings
from gesture_app.speech.phrases import spoken
from gesture_app.speech.speaker import Speaker


class Teller(QObject):
    noted = Signal(list)  # lines for the history
    announced = Signal(str, bool)  # for a screen reader, and whether it should cut in

    def __init__(self, speaker: Speaker, settings: Settings) -> None:
        super().__init__()
        self._speaker, self._settings = speaker, settings
        self._last: list[str] = []

    @property
    def uses_voice(self) -> bool:
        return self._settings.output == "voice" and self._settings.speak

    def tell(self, text: str, priority: Priority = Priority.WORD) -> None:
        self.remark([Remark(line, priority) for line in text.splitlines() if line])

    def answer(self, text: str) -> None:
        """Reply to a key at once, dropping whatever was being said."""
        self.hush()
        self.tell(text)

    def hush(self) -> None:
        self._speaker.stop()

    def remark(self, remarks: Sequence[Remark]) -> None:
        if remarks:
            self._last = [remark.text for remark in remarks]
            self.noted.emit(self._last)
            self.voice(remarks)

    def repeat(self) -> None:
        self.read_out(self._last or ["Nothing has been said yet"])

    def read_out(self, lines: Sequence[str]) -> None:
        """Like `answer`, for what is already on show and needs no place in the history."""
        self.hush()
        self.voice([Remark(line, Priority.WORD) for line in lines])

    def voice(self, remarks: Sequence[Remark]) -> None:
        if self.uses_voice:
            for remark in remarks:
                self._speaker.say(spoken(remark.text), remark.priority, remark.holds)
        if remarks and (not self.uses_voice or self._speaker.state.problem):
            cuts_in = max(remark.priority for remark in remarks) >= Priority.URGENT
            self.announced.emit(". ".join(r.text.rstrip(".") for r in remarks), cuts_in)
