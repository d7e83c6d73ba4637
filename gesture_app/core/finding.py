"""What a task reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

NONE = "none"
"""The label of a hand that makes none of a model's shapes."""

WORD = "word"
"""The kind of the finding that ends a spelled word."""

SIGN, OBJECT, FACE, TEXT = "sign", "object", "face", "text"
PALM_PRINT, GAIT = "palm", "gait"
WRITTEN = ("letter", "digit", WORD, SIGN)
"""The kinds that enter a transcript."""

Box = tuple[int, int, int, int]
"""x, y, width and height in pixels of the upright image."""


class Guess(NamedTuple):
    label: str
    confidence: float

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "confidence": round(self.confidence, 4)}


@dataclass(frozen=True, slots=True)
class Finding:
    """One answer. Only sure findings are spoken or written.

    A letter with `replaces` takes back that many letters before it, as J does the I it began as.
    `appearance` is a confident guess at a person from their face. `embedding` is the array
    from which a correction can be learned. An object that `is_named` was taught by the user.
    """

    kind: str
    label: str
    confidence: float
    sure: bool
    box: Box | None = None
    start_s: float | None = None
    end_s: float | None = None
    alternatives: tuple[Guess, ...] = ()
    replaces: int = 0
    appearance: Guess | None = None
    is_named: bool = False
    embedding: Any = field(default=None, compare=False, repr=False)

    @property
    def caption(self) -> str:
        """What to write on its box."""
        if self.kind == FACE:
            return f"probably a {self.label}" if self.sure else "person"
        if self.kind == GAIT:
            return f"The walk looks {self.label}" if self.sure else "Not sure how the walk looks"
        if self.appearance:
            return f"probably a {self.appearance.label}"
        return self.label if self.sure else f"{self.label}?"

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "label": self.label,
            "confidence": round(self.confidence, 4),
            "sure": self.sure,
            "box": None if self.box is None else list(self.box),
            "start_s": None if self.start_s is None else round(self.start_s, 3),
            "end_s": None if self.end_s is None else round(self.end_s, 3),
            "alternatives": [guess.to_json() for guess in self.alternatives],
            **({"appearance": self.appearance.to_json()} if self.appearance else {}),
            **({"replaces": self.replaces} if self.replaces else {}),
        }


def words_of(findings: Iterable[Finding]) -> str:
    """The text that a stream of findings spells."""
    return " ".join(found.label for found in findings if found.kind in (WORD, SIGN) and found.sure)


def without_replaced(findings: Iterable[Finding]) -> list[Finding]:
    kept: list[Finding] = []
    for found in findings:
        del kept[len(kept) - found.replaces :]
        kept.append(replace(found, replaces=0))
    return kept
