"""The text that has been spelled, with undo."""

import os
import re
from collections import deque

from gesture_app.core.finding import SIGN, WORD, Finding

_UNDO_STEPS = 200


class Transcript:
    """A word is open from its first spelled letter until it is ended and spoken.

    The text up to `said_to` has been spoken.
    """

    def __init__(self) -> None:
        self.text = ""
        self.said_to = 0
        self._open = False
        self._earlier: deque[tuple[str, bool, int]] = deque(maxlen=_UNDO_STEPS)

    @property
    def last_word(self) -> str:
        words = self.text.rsplit(maxsplit=1)
        return words[-1] if words else ""

    @property
    def unsaid(self) -> str:
        return self.text[self.said_to :].strip()

    @property
    def is_open(self) -> bool:
        return self._open

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def commit(self, found: Finding) -> str:
        """Write a task's finding. Returns the word that it completes, or ""."""
        if found.kind == WORD:
            return self.end_word()
        if found.kind == SIGN:
            self.add_word(found.label)
            return found.label
        self.add_letter(found.label, found.replaces)
        return ""

    def add_letter(self, letter: str, replaces: int = 0) -> None:
        """`replaces` takes back that many letters first, but only of the open word."""
        taken = min(replaces, len(self.last_word)) if self._open else 0
        self._change(self.text[: len(self.text) - taken] + letter, is_open=True)

    def add_word(self, word: str) -> None:
        gap = " " if self.text[-1:].strip() else ""
        self._change(f"{self.text}{gap}{word} ", is_open=False)

    def end_word(self) -> str:
        """Close the open word and return it as it now stands, edits included; or ""."""
        word = self.last_word if self._open else ""
        if word:
            self.text += " "
        self._open = False
        return word

    def replace_last_word(self, word: str) -> None:
        kept = self.text.rstrip().removesuffix(self.last_word)
        self._change(f"{kept}{word} ", is_open=False)

    def correct(self, wrong: str, right: str) -> bool:
        """Swap the last thing written, if it is still the end of the text."""
        kept = self.text.rstrip()
        if not kept.endswith(wrong):
            return False
        self._change(kept.removesuffix(wrong) + right + self.text[len(kept) :], self._open)
        return True

    def edit(self, text: str) -> None:
        """Take the user's own typing. An open word stays open while it is the last thing."""
        if text != self.text:
            self._change(text, self._open and bool(re.fullmatch(r"\S", text[-1:])))

    def note_said(self, words: str) -> None:
        """Typing that stands before these words is still to be said, and they again with it."""
        if self.unsaid == words.strip():
            self.said_to = len(self.text)

    def take_unsaid(self) -> str:
        """What is still to be said. It then counts as said."""
        words, self._open = self.unsaid, False
        self.text += " " if self.text[-1:].strip() else ""
        self.said_to = len(self.text)
        return words

    def undo(self) -> None:
        if self._earlier:
            self.text, self._open, self.said_to = self._earlier.pop()

    def _change(self, text: str, is_open: bool) -> None:
        self._earlier.append((self.text, self._open, self.said_to))
        self.said_to = self._said_in(text)
        self.text, self._open = text, is_open

    def _said_in(self, text: str) -> int:
        """A word mended in the midst of what was said stays said. One at its end does not."""
        said = self.text[: self.said_to]
        if text.startswith(said):
            return self.said_to
        from_last_word = self.text[len(said.rstrip()) - len("".join(said.split()[-1:])) :]
        if from_last_word and text.endswith(from_last_word) and len(said.split()) > 1:
            return len(text) - (len(self.text) - self.said_to)
        same = os.path.commonprefix([said, text])  # noqa: RUF071 - these are no paths
        return len(same) - len(same.split()[-1]) if same[-1:].strip() else len(same)
