"""Reading letters out of a CTC network's chances, whose class 0 is the blank."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

RATE_HZ = 24
_BEAM = 24
_WORTH_TRYING = 1e-3


class Spike(NamedTuple):
    letter: int
    step: int
    confidence: float


def spikes(chances: np.ndarray) -> list[Spike]:
    """The letters on the likeliest path through (t, classes) chances, each at its peak."""
    found: list[Spike] = []
    best = chances.argmax(axis=1).tolist()
    for step, letter in enumerate(best):
        spike = Spike(letter, step, float(chances[step, letter]))
        if letter and (step == 0 or best[step - 1] != letter):
            found.append(spike)
        elif letter and spike.confidence > found[-1].confidence:
            found[-1] = spike
    return found


def beam_search(
    chances: np.ndarray,
    letters: Sequence[str],
    prefix_bonus: Callable[[str], float] = lambda text: 0.0,
    word_bonus: Callable[[str], float] = lambda text: 0.0,
) -> list[tuple[str, float]]:
    """Texts with their share of the final beam, best first. `letters` names classes 1 and up.

    The bonuses, in natural logs, favour the beginnings of known words and then whole ones. They
    only add to the evidence, so a name that is clearly spelled still wins.
    """
    beams = {"": (1.0, 0.0)}  # the chance of each text ending in a blank, and in its last letter
    for row in chances:
        likely = [
            (letters[int(i)], float(row[i + 1])) for i in np.flatnonzero(row[1:] > _WORTH_TRYING)
        ]
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (blank, held) in beams.items():
            grown[text][0] += (blank + held) * float(row[0])
            for letter, chance in likely:
                repeats = text.endswith(letter)
                grown[text][1] += held * chance * repeats
                grown[text + letter][1] += (blank + held * (not repeats)) * chance
        kept = sorted(grown, key=lambda t: -sum(grown[t]) * math.exp(prefix_bonus(t)))[:_BEAM]
        scale = sum(grown[kept[0]]) or 1.0
        beams = {text: (grown[text][0] / scale, grown[text][1] / scale) for text in kept}
    merits = {text: sum(ends) * math.exp(word_bonus(text)) for text, ends in beams.items()}
    total = sum(merits.values()) or 1.0
    return sorted(((text, merit / total) for text, merit in merits.items()), key=lambda p: -p[1])
