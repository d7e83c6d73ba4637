"""The coyote algorithm, augmented with a cat swarm's velocity."""

import math
from collections.abc import Callable

import numpy as np

from gesture_app.methods.optimisers.search import Steps

_PACK = 6  # the algorithm allows up to 14; small packs exchange less and search wider
_INERTIA, _TRACING = 0.4, 0.8


def coyote(start: np.ndarray, rng: np.random.Generator, spent: Callable[[], float]) -> Steps:
    coyotes, (count, size) = start.copy(), start.shape
    costs = yield start
    packs = np.array_split(rng.permutation(count), math.ceil(count / _PACK))
    ages, velocity = np.zeros(count), np.zeros_like(coyotes)
    while True:
        to_best = coyotes[costs.argmin()] - coyotes
        velocity = _INERTIA * velocity + _TRACING * rng.random(coyotes.shape) * to_best
        moved, pups = coyotes + velocity, []
        for pack in packs:
            members = coyotes[pack]
            alpha, tendency = members[costs[pack].argmin()], np.median(members, axis=0)
            a, b = members[rng.integers(len(pack), size=(2, len(pack)))]
            r1, r2 = rng.random((2, len(pack), 1))
            moved[pack] += r1 * (alpha - a) + r2 * (tendency - b)
            mother, father = members[rng.permutation(len(pack))[[0, -1]]]
            inherited = np.where(rng.random(size) < 0.5, mother, father)
            pups.append(np.where(rng.random(size) < 1 / size, rng.random(size), inherited))
        moved = moved.clip(0, 1)
        tried = yield np.concatenate([moved, pups])

        improved = tried[:count] < costs
        coyotes[improved], costs = moved[improved], np.minimum(tried[:count], costs)
        for pack, pup, cost in zip(packs, pups, tried[count:], strict=True):
            if len(worse := pack[costs[pack] > cost]):
                oldest = worse[ages[worse].argmax()]
                coyotes[oldest], costs[oldest], ages[oldest], velocity[oldest] = pup, cost, 0, 0
        ages += 1
        if len(packs) > 1 and rng.random() < 0.005 * len(packs[0]) ** 2:
            one, other = (packs[i] for i in rng.permutation(len(packs))[:2])
            i, j = rng.integers(len(one)), rng.integers(len(other))
            one[i], other[j] = other[j], one[i]
