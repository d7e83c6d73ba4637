"""Harris hawks optimisation."""

import math
from collections.abc import Callable

import numpy as np

from gesture_app.methods.optimisers.search import Steps

_BETA = 1.5
_LEVY_SPREAD = (
    math.gamma(1 + _BETA)
    * math.sin(math.pi * _BETA / 2)
    / (math.gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))
) ** (1 / _BETA)


def hawks(start: np.ndarray, rng: np.random.Generator, spent: Callable[[], float]) -> Steps:
    """The published moves are drawn to the origin, so they are made about the cube's middle."""
    flock, count = start - 0.5, len(start)
    costs = (yield start).copy()
    prey, prey_cost = flock[costs.argmin()].copy(), costs.min()
    while True:
        energy = 2 * rng.uniform(-1, 1, (count, 1)) * (1 - spent())
        perch, dives = rng.random((2, count, 1)) < 0.5
        r1, r2, r3, r4 = rng.random((4, *flock.shape))
        jump, mean = 2 * rng.random(flock.shape), flock.mean(axis=0)
        other = flock[rng.integers(count, size=count)]
        explores, is_soft = np.abs(energy) >= 1, np.abs(energy) >= 0.5
        dives &= ~explores
        moved = np.select(
            [explores & perch, explores, dives & is_soft, dives, is_soft],
            [
                other - r1 * np.abs(other - 2 * r2 * flock),
                prey - mean - r3 * (r4 - 0.5),
                prey - energy * np.abs(jump * prey - flock),
                prey - energy * np.abs(jump * prey - mean),
                prey - flock - energy * np.abs(jump * prey - flock),
            ],
            prey - energy * np.abs(prey - flock),
        ).clip(-0.5, 0.5)
        tried = (yield moved + 0.5).copy()

        # A dive that gains nothing is followed by a Levy flight, and kept only if that gains.
        if len(again := np.flatnonzero(dives[:, 0] & (tried >= costs))):
            u, v = rng.standard_normal((2, len(again), flock.shape[1]))
            flight = 0.01 * r1[again] * _LEVY_SPREAD * u / np.abs(v) ** (1 / _BETA)
            moved[again] = (moved[again] + flight).clip(-0.5, 0.5)
            tried[again] = yield moved[again] + 0.5
        goes = ~dives[:, 0] | (tried < costs)
        flock[goes], costs[goes] = moved[goes], tried[goes]
        if costs.min() < prey_cost:
            prey, prey_cost = flock[costs.argmin()].copy(), costs.min()
