"""Findings, as they are said."""

import re
import unicodedata

_MARKS = {".": "dot", "-": "dash", "/": "slash", "@": "at", "_": "underscore"}


def spoken(text: str) -> str:
    """Transcript text for the voice: words in lower case, or engines spell them out."""
    return re.sub(r"\b[A-Z]{2,}\b", lambda word: word[0].lower(), text)


def spelled(text: str) -> str:
    """Letter by letter, with the name of every mark and space."""
    return ", ".join(map(_name_of, text))


def _name_of(character: str) -> str:
    if character.isalnum():
        return f"capital {character}" if character.isupper() else character.upper()
    return _MARKS.get(character) or unicodedata.name(character, "unknown").lower()


class ProgressPhrases:
    """A long job's stages, and each quarter of each, in words."""

    def __init__(self) -> None:
        self._told = "", 0

    @property
    def has_spoken(self) -> bool:
        return bool(self._told[0])

    def update(self, stage: str, done: int, total: int) -> str:
        """What to say now, or ""."""
        before, self._told = self._told, (stage, min(3, 4 * done // max(total, 1)))
        if stage != before[0]:
            return stage
        return f"{25 * self._told[1]} percent" if self._told[1] > before[1] else ""
