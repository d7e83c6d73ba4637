"""Who said what: the signed, typed and heard turns of one conversation."""

from dataclasses import dataclass

from gesture_app.core.subtitles import Cue, srt_text

SIGNED, TYPED, PHRASE, REPEATED, HEARD = "Signed", "Typed", "Phrase", "Repeated", "Heard"

# Words that are spoken one by one form a turn. Spelling one takes several seconds.
_SAME_TURN_S, _LONGEST_TURN = 8.0, 80


@dataclass(eq=False)
class Turn:
    """`note` qualifies it: a caption that is unsure, or words that the voice failed to say."""

    how: str
    text: str
    start_s: float
    end_s: float
    note: str = ""

    @property
    def heading(self) -> str:
        return f"{self.how} ({self.note})" if self.note else self.how

    def __str__(self) -> str:
        return f"{self.heading}: {self.text}"


class Conversation:
    """Turns stand in the order in which they began. Each change returns the first place that it
    touched, so that a view of a whole day's talk redraws only its end."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._growing: Turn | None = None

    def add(self, turn: Turn) -> int:
        """A caption arrives after its sentence has ended, so it may not be the last turn."""
        place = len(self.turns)
        while place and self.turns[place - 1].start_s > turn.start_s:
            place -= 1
        turn.text = " ".join(turn.text.split())
        self.turns.insert(place, turn)
        return place

    def add_word(self, word: str, now_s: float) -> int:
        last = self._growing
        if (
            last
            and last is self.turns[-1]
            and not last.note
            and now_s - last.end_s < _SAME_TURN_S
            and len(last.text) < _LONGEST_TURN
        ):
            last.text, last.end_s = " ".join([last.text, *word.split()]), now_s
            return len(self.turns) - 1
        self._growing = Turn(SIGNED, word, now_s, now_s)
        return self.add(self._growing)

    def as_text(self) -> str:
        return "".join(f"{turn}\n" for turn in self.turns)

    def as_srt(self) -> str:
        """Time counts from the first turn."""
        zero_s = self.turns[0].start_s if self.turns else 0.0
        return srt_text(Cue(t.start_s - zero_s, t.end_s - zero_s, str(t)) for t in self.turns)
