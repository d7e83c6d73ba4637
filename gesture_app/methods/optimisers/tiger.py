"""Tiger optimisation."""

from collections.abc import Callable

import numpy as np

from gesture_app.methods.layers import squared_distances
from gesture_app.methods.optimisers.search import Steps

_PULL, _FADING, _WANDER = 1.0, 4.0, 0.12
_MIGRATING, _OLD_AGE, _CROWDED = 0.1, 12, 1e-6
_MOST_GROWTH, _FEWEST = 1.5, 4


def tiger(start: np.ndarray, rng: np.random.Generator, spent: Callable[[], float]) -> Steps:
    """Tigers move toward better ones and breed; the old, the weak and the crowded die."""
    tigers, size = start, start.shape[1]
    costs = yield tigers
    ages, is_male = np.zeros(len(tigers)), np.arange(len(tigers)) % 2 == 0
    while True:
        order = np.argsort(costs, kind="stable")
        tigers, costs, ages, is_male = tigers[order], costs[order], ages[order] + 1, is_male[order]
        apart = squared_distances(tigers, tigers) / size
        ranks = np.arange(len(tigers))
        better = (rng.random(len(tigers)) ** 2 * ranks).astype(int)
        pull = _PULL * np.exp(-_FADING * apart[ranks, better])[:, None]
        wander = _WANDER * (1.05 - spent()) * rng.standard_normal(tigers.shape)
        moved = (tigers + pull * (tigers[better] - tigers) + wander).clip(0, 1)

        # Each female breeds with the nearest male, if he is nearer than tigers usually are.
        to_males = np.where(is_male, apart, np.inf)
        mothers = np.flatnonzero(~is_male & (to_males.min(axis=1) <= np.median(apart)))
        fathers = to_males[mothers].argmin(axis=1)
        cubs = np.where(rng.random((len(mothers), size)) < 0.5, tigers[mothers], tigers[fathers])
        migrants = rng.random(len(cubs)) < _MIGRATING
        cubs[migrants] = rng.random((migrants.sum(), size))

        tried = yield np.concatenate([moved, cubs])
        improved = tried[: len(tigers)] <= costs
        tigers = np.concatenate([np.where(improved[:, None], moved, tigers), cubs])
        costs = np.concatenate([np.minimum(tried[: len(costs)], costs), tried[len(costs) :]])
        ages = np.concatenate([ages, np.zeros(len(cubs))])
        is_male = np.concatenate([is_male, np.arange(len(cubs)) % 2 == int(2 * is_male.mean() > 1)])

        order = np.argsort(costs, kind="stable")[: int(_MOST_GROWTH * len(start))]
        near = np.tril(squared_distances(tigers[order], tigers[order]) / size < _CROWDED, -1)
        lives = (ages[order] < _OLD_AGE) & ~near.any(axis=1)
        lives[: max(_FEWEST, len(start) // 2)] = True
        kept = order[lives]
        tigers, costs, ages, is_male = tigers[kept], costs[kept], ages[kept], is_male[kept]
