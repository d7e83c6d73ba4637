"""Completions and corrections to offer. Nothing here changes what was spelled."""

import bisect
import functools
import heapq
import itertools
import math
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

# Handshapes that are mistaken for each other. J and Z, held still, read as I and D.
_LOOK_ALIKES = ("aemnst", "ruvk", "ghpq", "kp", "dxz", "dr", "co", "ijy")
_EDIT_COST, _LOOK_ALIKE_COST = 7.0, 3.5  # in natural logs of a word's frequency
_COMPLETION_COST = 2.0
_PREFIX_BONUS, _BONUS_A_LETTER, _BONUS_FOR_USE = 5.0, 0.9, 0.4
_LONGEST_WORD = 30


@functools.cache
def _word_list() -> tuple[list[str], dict[str, float]]:
    """SymSpell's 82,000 English words, sorted, and the log of each one's frequency."""
    text = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    rows = (line.split() for line in text.splitlines())
    weights = {word: math.log(int(count)) for word, count in rows}
    return sorted(weights), weights


def is_word(text: str) -> bool:
    return text.lower() in _word_list()[1]


def common_words(count: int) -> list[str]:
    weights = _word_list()[1]
    return heapq.nlargest(count, weights, key=weights.__getitem__)


def prefix_bonus(text: str) -> float:
    """In natural logs: how much to favour letters that some word begins with."""
    words, start = _word_list()[0], text.lower()
    index = bisect.bisect_left(words, start)
    return _PREFIX_BONUS if index < len(words) and words[index].startswith(start) else 0.0


def word_bonus(text: str) -> float:
    """In natural logs: how much to favour a listed word, the more the longer and commoner it is."""
    weight = _word_list()[1].get(text.lower())
    return 0.0 if weight is None else _BONUS_A_LETTER * len(text) + _BONUS_FOR_USE * (weight - 9)


def suggest(spelled: str, finished: bool, most: int = 3) -> list[str]:
    """Likelier words in capitals, best first. A finished word that is listed needs none."""
    word = spelled.lower()
    if not word.isalpha() or not 2 <= len(word) <= _LONGEST_WORD:
        return []
    words, weights = _word_list()
    if finished and word in weights:
        return []
    limit = 1 if len(word) < 5 else 2
    near = process.extract(word, words, scorer=OSA.distance, score_cutoff=limit, limit=None)
    merit = {other: weights[other] - _cost(word, other, int(edits)) for other, edits, _ in near}
    for longer in words[bisect.bisect_right(words, word) : bisect.bisect_left(words, word + "{")]:
        merit[longer] = weights[longer] - (_EDIT_COST if finished else _COMPLETION_COST)
    merit.pop(word, None)
    return [best.upper() for best in heapq.nlargest(most, merit, key=merit.__getitem__)]


def _cost(spelled: str, other: str, edits: int) -> float:
    def undoubled(word: str) -> list[str]:
        return [letter for letter, _ in itertools.groupby(word)]

    if undoubled(spelled) == undoubled(other):  # a bounce missed, or imagined
        return _LOOK_ALIKE_COST * edits
    swaps = [(a, b) for a, b in zip(spelled, other, strict=False) if a != b]
    if len(spelled) != len(other) or len(swaps) != edits:
        return _EDIT_COST * edits
    return sum(
        _LOOK_ALIKE_COST if any(a in group and b in group for group in _LOOK_ALIKES) else _EDIT_COST
        for a, b in swaps
    )
