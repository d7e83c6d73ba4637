"""Telling of things as they come, move and go, and keeping quiet otherwise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gesture_app.core.boxes import centre_of, overlap
from gesture_app.core.finding import FACE, Finding
from gesture_app.core.remark import Priority, Remark
from gesture_app.core.settings import Settings, Talk
from gesture_app.tasks.describing import counted, describe, is_urgent, noun_of
from gesture_app.tasks.guide import Guide
from gesture_app.tasks.places import place_of
from gesture_app.tasks.protocol import Reading
from gesture_app.tasks.seeing import View

_STALE_S = 0.8  # out of sight this long, a thing is no longer worth a phrase
_FORGET_S = 6.0  # back within this, it is not news
_GONE_S = 2.0
_CROWD = 3  # past this many of a kind, one more is not news
_MOST_PHRASES = 5  # at once, unless the user wants more talk


@dataclass(eq=False)
class _Thing:
    found: Finding
    seen_s: float
    told_side: int | None = None
    current: bool = True
    told_gone: bool = False


def is_worth_naming(found: Finding) -> bool:
    """A face is a person even when the guess at it is not sure."""
    return found.sure or found.kind == FACE


class ThingNarrator:
    """While `wanted` names a thing, nothing is told but the way to it."""

    def __init__(self, settings: Settings, wanted: Callable[[], str] = str) -> None:
        self._settings, self._wanted = settings, wanted
        self._guide: Guide | None = None
        self._facing = ""
        self._things: list[_Thing] = []
        self._slots: dict[int, _Thing] = {}  # by place in the latest look's findings

    def reset(self) -> None:
        self._things, self._slots = [], {}
        self._guide = None

    def overview(self, view: View) -> str:
        named = list(filter(is_worth_naming, view.findings))
        return ", ".join(phrase.text for phrase in describe(named, view.size_px, view.facing))

    def follow(self, view: View) -> Reading:
        new = self._match(view) if view.fresh else []
        for slot, thing in self._slots.items():
            found = view.findings[slot]
            # Once known, a thing stays known while the detector wavers about it.
            thing.found = found if is_worth_naming(found) else replace(found, sure=True)
            thing.seen_s = view.time_s
        gone = self._age(view.time_s)
        shown = [thing.found for thing in self._slots.values()]
        committed = [replace(t.found, start_s=view.time_s, end_s=view.time_s) for t in new]
        if wanted := self._wanted():
            if not self._guide or self._guide.label != wanted:
                self._guide = Guide(wanted)
            return replace(self._guide.follow(view), committed=committed)
        self._guide = None
        remarks = self._news(view) if view.fresh or view.facing != self._facing else []
        if self._settings.talk >= Talk.MOST:
            nouns = [noun_of(thing.found) for thing in gone if not thing.found.is_named]
            remarks += [Remark(f"{t.found.label} gone") for t in gone if t.found.is_named]
            remarks += [Remark(f"{counted(n, nouns.count(n))} gone") for n in sorted(set(nouns))]
        return Reading(guesses=shown, committed=committed, remarks=remarks)

    def _match(self, view: View) -> list[_Thing]:
        """Pair findings with known things of their kind, nearest first. Returns the new ones."""
        pairs = sorted(
            (_gap(found, thing.found), slot, number)
            for slot, found in enumerate(view.findings)
            for number, thing in enumerate(self._things)
            if noun_of(found) == noun_of(thing.found)
        )
        self._slots, taken = {}, set()
        for gap, slot, number in pairs:
            is_credible = gap < 0 or is_worth_naming(view.findings[slot])
            if is_credible and slot not in self._slots and number not in taken:
                self._slots[slot] = self._things[number]
                taken.add(number)
        new = []
        for slot, found in enumerate(view.findings):
            if slot not in self._slots and is_worth_naming(found):
                self._slots[slot] = _Thing(found, view.time_s)
                new.append(self._slots[slot])
        self._things += new
        return new

    def _age(self, now_s: float) -> list[_Thing]:
        """Returns the things that have just been missing long enough to be called gone."""
        gone = []
        for thing in self._things:
            missing_s = now_s - thing.seen_s
            thing.current = missing_s < _STALE_S
            if missing_s >= _GONE_S and not thing.told_gone:
                gone.append(thing)
            thing.told_gone = missing_s >= _GONE_S
        memory_s = _GONE_S if self._settings.talk >= Talk.MOST else _FORGET_S
        self._things = [t for t in self._things if now_s - t.seen_s < memory_s]
        return gone

    def _news(self, view: View) -> list[Remark]:
        talk = self._settings.talk
        present = list(self._slots.values())
        known = [noun_of(thing.found) for thing in present if thing.told_side is not None]
        changed = set()
        if view.facing != self._facing:  # what was told has other words now
            self._facing, known = view.facing, []
            for thing in present:
                thing.told_side = None
        for thing in present:
            side = place_of(thing.found, view.size_px, thing.told_side).side
            urgent = is_urgent(thing.found)
            if thing.told_side is None:
                is_news = talk >= (Talk.LESS if urgent else Talk.USUAL)
            else:
                is_news = side != thing.told_side and talk >= (Talk.USUAL if urgent else Talk.MOST)
            if is_news and known.count(noun_of(thing.found)) <= _CROWD:
                changed.add(thing)
            thing.told_side = side
        remarks = []
        for phrase in describe([thing.found for thing in present], view.size_px, view.facing):
            members = [present[index] for index in phrase.members]
            if not changed.isdisjoint(members):
                priority = Priority.URGENT if phrase.urgent else Priority.SIGHT
                remarks.append(Remark(phrase.text, priority, _Unchanged(members)))
        if talk >= Talk.MOST or len(remarks) <= _MOST_PHRASES:
            return remarks
        return [*remarks[:_MOST_PHRASES], Remark("and more", holds=remarks[_MOST_PHRASES].holds)]


class _Unchanged:
    """Whether any of these things is still in sight, on the side where it was."""

    def __init__(self, things: Sequence[_Thing]) -> None:
        self._sides = [(thing, thing.told_side) for thing in things]

    def __call__(self) -> bool:
        return any(thing.current and thing.told_side == side for thing, side in self._sides)


def _gap(first: Finding, second: Finding) -> float:
    """Negative for boxes that overlap well, and otherwise the distance between them."""
    if not first.box or not second.box:
        return -1.0
    shared = overlap(first.box, second.box)
    return -shared if shared > 0.2 else math.dist(centre_of(first.box), centre_of(second.box))
