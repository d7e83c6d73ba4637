"""What the app remembers between runs."""

import json
from dataclasses import asdict, dataclass, field, fields
from enum import IntEnum
from pathlib import Path
from typing import Any

from gesture_app.core.errors import UserError
from gesture_app.core.paths import home_dir
from gesture_app.core.storage import locked, unused, write_atomically

FORMAT_VERSION = 1
CHOICES = {
    "theme": ("system", "light", "dark"),
    "camera_faces": ("", "user", "away"),
    "output": ("voice", "screen reader"),
    "dominant_hand": ("", "left", "right"),
    "whisper": ("tiny", "base", "small"),
}
PERSONAL = (
    "models",
    "signs_off",
    "dominant_hand",
    "voice",
    "rate_wpm",
    "volume",
    "hold_s",
    "pause_s",
)
RANGES: dict[str, tuple[float, float]] = {
    "rate_wpm": (80, 400),
    "volume": (0.0, 1.0),
    "min_confidence": (0.0, 0.99),
    "hold_s": (0.1, 1.5),
    "pause_s": (0.5, 5.0),
    "talk": (0, 3),
    "text_pt": (12, 60),
}


class Talk(IntEnum):
    """How much of a scene is told unasked."""

    NONE = 0
    LESS = 1  # people and vehicles
    USUAL = 2  # everything new, and people and vehicles that move
    MOST = 3  # also what moves or goes


@dataclass
class Settings:
    source: str = ""  # a camera's name or a stream's address; empty for the first camera
    task: str = "letters"
    models: dict[str, str] = field(default_factory=dict)  # task -> a model's name or folder
    signs_off: list[str] = field(default_factory=list)  # glosses that the window never answers
    mirror: bool = True
    theme: str = "system"
    speak: bool = True
    voice: str = ""  # empty for the system's default
    rate_wpm: int = 170
    volume: float = 1.0
    min_confidence: float = 0.0  # 0 for the model's own threshold
    hold_s: float = 0.25
    pause_s: float = 1.2
    weights_dir: str = ""
    camera_faces: str = ""  # "user" or "away"; empty until the user has said
    guess_gender: bool = True
    talk: int = Talk.USUAL.value
    output: str = "voice"  # how the app tells its own user; signed words always use the voice
    welcomed: bool = False
    profile: str = ""  # whose settings these are, once a palm has been recognised
    profiles: dict[str, dict[str, Any]] = field(default_factory=dict)  # name -> PERSONAL settings
    dominant_hand: str = ""  # the one that spells when both are up; empty for the higher
    conversation: bool = False  # whether it is on show; the microphone always starts off
    confirm: bool = False  # signed words wait in the editor until Enter
    text_pt: int = 26
    whisper: str = "base"


class SettingsFile:
    """Loads and saves `settings.json`, never losing a file it cannot understand.

    `problem` says what was wrong with the file, or is empty.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home_dir() / "settings.json"
        self.problem = ""
        self._newer = False
        self._damaged = False
        self._known: dict[str, Any] = {}  # the settings as this copy last loaded or saved them

    def load(self) -> Settings:
        settings = self._read()
        self._known = asdict(settings)
        return settings

    def _read(self) -> Settings:
        self.problem, self._newer, self._damaged = "", False, False
        try:
            stored = json.loads(self.path.read_text(encoding="utf-8-sig"))
            self._newer = stored["format_version"] > FORMAT_VERSION
        except (FileNotFoundError, NotADirectoryError):
            return Settings()
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            self._note_damage("cannot be read, so the defaults apply")
            return Settings()
        if self._newer:
            self.problem = (
                f"{self.path} is from a newer gesture-app, so the defaults apply and changes "
                "are not saved. Upgrade the app to use it."
            )
            return Settings()
        known = {item.name: stored[item.name] for item in fields(Settings) if item.name in stored}
        if wrong := [name for name, value in known.items() if not _is_valid(name, value)]:
            self._note_damage(f"has wrong values for {', '.join(wrong)}, so their defaults apply")
        return Settings(**{name: value for name, value in known.items() if name not in wrong})

    def save(self, settings: Settings) -> None:
        """Only what this copy of the app has changed is written over what is there."""
        mine = asdict(settings)
        with locked(self.path.parent):
            there = asdict(self._read())
            if self._newer:
                raise UserError(self.problem)
            if self._damaged:
                aside = unused(self.path.with_suffix(".damaged.json"))
                write_atomically(aside, self.path.read_bytes(), private=True)
            is_sound = self.path.exists() and not self._damaged
            merged = _merged(there, self._known, mine) if is_sound else mine
            stored = {"format_version": FORMAT_VERSION, **merged}
            # Private, because a stream's address may hold a password.
            write_atomically(self.path, json.dumps(stored, indent=2) + "\n", private=True)
        self._known, self.problem = mine, ""

    def _note_damage(self, what: str) -> None:
        self._damaged = True
        self.problem = f"{self.path} {what}. Change any setting to write a new file."


def _merged(there: dict[str, Any], before: dict[str, Any], mine: dict[str, Any]) -> dict[str, Any]:
    merged = {name: value for name, value in there.items() if name in mine or name not in before}
    for name, value in mine.items():
        if isinstance(value, dict) and name in before and value != before[name]:
            merged[name] = _merged(there.get(name, {}), before[name], value)
        elif name not in before or value != before[name]:
            merged[name] = value
    return merged


def _is_valid(name: str, value: Any) -> bool:
    if name in RANGES:
        return type(value) in (int, float) and RANGES[name][0] <= value <= RANGES[name][1]
    if name == "models":
        return isinstance(value, dict) and all(isinstance(item, str) for item in value.values())
    if name == "profiles":
        return isinstance(value, dict) and all(
            isinstance(kept, dict)
            and all(k in PERSONAL and _is_valid(k, v) for k, v in kept.items())
            for kept in value.values()
        )
    if name == "signs_off":
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if name in CHOICES:
        return value in CHOICES[name]
    return type(value) is type(getattr(Settings, name))
