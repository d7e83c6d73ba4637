"""Find: tones and brief words that steer the camera onto one thing."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from gesture_app.core.errors import UserError
from gesture_app.core.finding import Finding
from gesture_app.core.labels import gloss_of
from gesture_app.core.remark import Priority, Remark, Tone
from gesture_app.tasks.places import LEFT, NEAR, RIGHT, offset_of, place_of, users_side
from gesture_app.tasks.protocol import Reading
from gesture_app.tasks.seeing import View

_ON_TARGET, _OFF_TARGET = 0.1, 0.16  # of the picture; two limits, so that the word does not waver
_LOST_S, _REMIND_S, _SEARCH_REMIND_S = 1.0, 2.5, 8.0
_SLOWEST_BEEP_S, _FASTEST_BEEP_S = 0.7, 0.18
_BEEPS_ON_TARGET_S = 2.0

_MISTYPED = 88  # percent alike
_OTHER_NAMES = {
    "bike": "bicycle",
    "fridge": "refrigerator",
    "mobile": "cell phone",
    "mug": "cup",
    "people": "person",
    "sofa": "couch",
    "television": "tv",
}


def findable_as(typed: str, labels: Sequence[str]) -> str:
    """The label that the user means, however they put it: "my phone", "Cups", "botle"."""
    by_gloss = {gloss_of(label): label for label in labels}
    name = gloss_of(typed)
    bare = re.sub(r"^(an?|the|my) ", "", name)
    for form in (name, bare, f"my {bare}", bare.removesuffix("s"), _OTHER_NAMES.get(bare, "")):
        if form in by_gloss:
            return by_gloss[form]
    by_word = [label for gloss, label in by_gloss.items() if bare == gloss.split()[-1]]
    if len(by_word) == 1:
        return by_word[0]
    nearest = process.extract(bare, list(by_gloss), scorer=fuzz.ratio, limit=3)
    if nearest and nearest[0][1] >= _MISTYPED:
        return by_gloss[nearest[0][0]]
    examples = by_word or [by_gloss[gloss] for gloss, *_ in nearest]
    raise UserError(f"“{typed}” is not a thing that can be found. Try {' or '.join(examples)}.")


class Guide:
    """Its words name the way to turn the lens, which is also the side that the thing is on."""

    def __init__(self, label: str) -> None:
        self.label = label
        self._cue = ""
        self._seen_s = self._said_s = self._cued_s = self._beeped_s = -math.inf
        self._began_s = math.inf
        self._on_target = False

    def follow(self, view: View) -> Reading:
        now_s = view.time_s
        self._began_s = min(self._began_s, now_s)
        # Starting takes a sure sighting; a fainter one will do to keep following.
        following = now_s - self._seen_s < _LOST_S
        wanted = [
            found
            for found in view.findings
            if gloss_of(found.label) == gloss_of(self.label) and (found.sure or following)
        ]
        target = min(wanted, key=lambda f: math.hypot(*offset_of(f, view.size_px)), default=None)
        if target is None:
            if following or now_s - self._began_s < _LOST_S:
                return Reading(hint=self._cue)
            self._on_target = False
            cue = f"{self.label}: not in view. Turn slowly."
            return Reading(remarks=self._say(cue, now_s, _SEARCH_REMIND_S), hint=cue)
        self._seen_s = now_s
        across, down = offset_of(target, view.size_px)
        miss = max(abs(across), abs(down))
        self._on_target = miss < (_OFF_TARGET if self._on_target else _ON_TARGET)
        cue = self._words(target, view, across, down)
        remarks = self._say(cue, now_s, math.inf if self._on_target else _REMIND_S)
        nearness = 1.0 if self._on_target else max(0.0, 0.9 - 1.8 * miss)
        tone = None
        is_due = now_s - self._beeped_s >= _SLOWEST_BEEP_S - nearness * (
            _SLOWEST_BEEP_S - _FASTEST_BEEP_S
        )
        if is_due and not (self._on_target and now_s - self._cued_s > _BEEPS_ON_TARGET_S):
            self._beeped_s = now_s
            tone = Tone(2 * across * (-1 if view.facing == "user" else 1), nearness)
        return Reading(guesses=[replace(target, sure=True)], remarks=remarks, hint=cue, tone=tone)

    def _words(self, target: Finding, view: View, across: float, down: float) -> str:
        if self._on_target:
            is_near = place_of(target, view.size_px).range == NEAR
            return f"{self.label} in the middle{', close' if is_near else ''}"
        sideways = users_side(LEFT if across < 0 else RIGHT, view.facing)
        upward = "up" if down < 0 else "down"
        # Finish with one direction before taking up the other.
        if self._cue == upward and abs(down) >= _ON_TARGET:
            return upward
        return sideways if abs(across) >= _ON_TARGET else upward

    def _say(self, cue: str, now_s: float, remind_s: float) -> list[Remark]:
        if cue != self._cue:
            self._cue, self._cued_s = cue, now_s
        elif now_s - self._said_s < remind_s:
            return []
        self._said_s = now_s
        return [Remark(cue, Priority.HINT, lambda: self._said_s == now_s)]
