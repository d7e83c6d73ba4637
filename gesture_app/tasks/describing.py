"""Things as short, grouped phrases: "two chairs ahead, a cup on your left"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gesture_app.core.finding import FACE, Finding
from gesture_app.tasks.places import LEFT, MIDDLE, RIGHT, place_of

PERSON = "person"
_VEHICLES = frozenset("bicycle bus car motorcycle train truck".split())
_SIDES, _FEW = (LEFT, MIDDLE, RIGHT), 3
_NUMBERS = "two three four five six".split()
_PLURALS = {
    PERSON: "people",
    "man": "men",
    "woman": "women",
    "knife": "knives",
    "mouse": "computer mice",
    "sheep": "sheep",
    "skis": "pairs of skis",
    "scissors": "pairs of scissors",
    "broccoli": "pieces of broccoli",
    "tv": "TV screens",
}
_SINGULARS = {
    "skis": "skis",
    "scissors": "scissors",
    "broccoli": "broccoli",
    "mouse": "a computer mouse",
    "tv": "a TV screen",
}


class Phrase(NamedTuple):
    """`members` are indices of the findings that it tells of."""

    text: str
    urgent: bool
    members: list[int]


def noun_of(found: Finding) -> str:
    return PERSON if found.kind == FACE else found.label


def is_urgent(found: Finding) -> bool:
    return noun_of(found) == PERSON or found.label in _VEHICLES


def counted(noun: str, count: int) -> str:
    if count == 1:
        return _SINGULARS.get(noun) or f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"
    number = _NUMBERS[count - 2] if count - 2 < len(_NUMBERS) else "many"
    plural = _PLURALS.get(noun) or noun + ("es" if noun.endswith(("s", "ch", "sh", "x")) else "s")
    return f"{number} {plural}"


def describe(things: Sequence[Finding], size_px: tuple[float, float], facing: str) -> list[Phrase]:
    """One phrase for each kind on each side: people, then vehicles, then the largest."""
    places = [place_of(found, size_px) for found in things]
    groups = defaultdict(list)
    for index, found in enumerate(things):
        groups[noun_of(found), places[index].side].append(index)

    widespread = {noun for noun, _ in groups if all((noun, side) in groups for side in _SIDES)}
    for noun in sorted(widespread):
        everywhere = [index for side in _SIDES for index in groups[noun, side]]
        if not is_urgent(things[everywhere[0]]) or len(everywhere) > _FEW:
            groups.update({(noun, side): [] for side in _SIDES})
            groups[noun, MIDDLE] = everywhere

    def rank(members: list[int]) -> tuple[bool, bool, int]:
        first, boxes = things[members[0]], filter(None, (things[i].box for i in members))
        area = max((box[2] * box[3] for box in boxes), default=0)
        return noun_of(first) != PERSON, not is_urgent(first), -area

    phrases = []
    for members in sorted(filter(None, groups.values()), key=rank):
        group, nearest = [things[i] for i in members], min(places[i] for i in members)
        is_spread = len({places[i].side for i in members}) > 1
        text = f"{_name(group)} {'from left to right' if is_spread else nearest.words(facing)}"
        phrases.append(Phrase(text, is_urgent(group[0]), members))
    return phrases


def _name(group: Sequence[Finding]) -> str:
    """People are guessed at only when there is a guess for each, and always with a hedge."""
    if group[0].is_named:
        return group[0].label
    guesses = Counter(map(_guess_at, group))
    if "" in guesses or len(group) > _FEW:
        return counted(noun_of(group[0]), len(group))
    return "probably " + " and ".join(counted(*guess) for guess in sorted(guesses.items()))


def _guess_at(found: Finding) -> str:
    if found.kind == FACE:
        return found.label if found.sure else ""
    return found.appearance.label if found.appearance else ""
