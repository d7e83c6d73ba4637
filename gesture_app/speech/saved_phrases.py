"""The phrases that one key says. They are kept as a text file, one a line."""

from collections.abc import Sequence
from pathlib import Path

from gesture_app.core.errors import UserError
from gesture_app.core.paths import home_dir
from gesture_app.core.storage import unused, write_atomically
from gesture_app.core.tables import lines_text, read_lines

STARTING_PHRASES = ("I am Deaf", "I need an interpreter", "This is an emergency")
MOST_PHRASES, _LONGEST = 100, 500


def phrases_path() -> Path:
    return home_dir() / "phrases.txt"


def read_phrases() -> list[str]:
    path = phrases_path()
    return _checked(read_lines(path), str(path)) if path.exists() else list(STARTING_PHRASES)


def save_phrases(phrases: Sequence[str]) -> None:
    """A file that could not be read is set aside, and not written over."""
    path, text = phrases_path(), lines_text(_checked(phrases, "The list"))
    try:
        read_phrases()
    except UserError:
        path.replace(unused(path.with_suffix(".damaged.txt")))
    write_atomically(path, text, private=True)


def _checked(lines: Sequence[str], name: str) -> list[str]:
    phrases = [" ".join(line.split()) for line in lines if line.strip()]
    if len(phrases) > MOST_PHRASES or any(len(phrase) > _LONGEST for phrase in phrases):
        raise UserError(
            f"{name} has over {MOST_PHRASES} phrases, or one over {_LONGEST} characters. "
            "Shorten it."
        )
    return phrases
