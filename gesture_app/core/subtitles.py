"""SubRip (SRT) subtitles."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gesture_app.core.finding import SIGN, WORD, Finding

_READING_S = 1.5  # a cue stays at least this long, unless the next is due
_JOIN_S, _MOST_CHARACTERS = 1.5, 42  # the second is the usual length of a subtitle's line


class Cue(NamedTuple):
    start_s: float
    end_s: float
    text: str


def cues_of(findings: Iterable[Finding]) -> list[Cue]:
    """The sure words and signs of a video. Those that follow closely share a line."""
    cues: list[Cue] = []
    for found in findings:
        if found.kind not in (WORD, SIGN) or not found.sure:
            continue
        cue = Cue(found.start_s or 0.0, found.end_s or 0.0, found.label)
        if cues and cue.start_s - cues[-1].end_s < _JOIN_S:
            joined = Cue(cues[-1].start_s, cue.end_s, f"{cues[-1].text} {cue.text}")
            if len(joined.text) <= _MOST_CHARACTERS:
                cues[-1] = joined
                continue
        cues.append(cue)
    return cues


def srt_text(cues: Iterable[Cue]) -> str:
    ordered = sorted((cue for cue in cues if cue.text.strip()), key=lambda cue: cue.start_s)
    blocks = []
    for number, (start_s, end_s, text) in enumerate(ordered, 1):
        read_s = start_s + _READING_S
        next_s = ordered[number].start_s if number < len(ordered) else read_s
        end_s = max(end_s, min(read_s, next_s), start_s + 0.1)
        blocks.append(f"{number}\n{_stamp(start_s)} --> {_stamp(end_s)}\n{_inert(text)}\n\n")
    return "".join(blocks)


def _stamp(time_s: float) -> str:
    seconds, milliseconds = divmod(max(0, round(1000 * time_s)), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"


def _inert(text: str) -> str:
    """SRT has no escapes. An invisible word joiner keeps players from seeing tags or times."""
    return re.sub(r"[<{\\]|-(?=->)", "\\g<0>\u2060", " ".join(text.split()))
