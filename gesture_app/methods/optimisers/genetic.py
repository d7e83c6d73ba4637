"""A genetic algorithm. Read as bit masks, its genes are on above one half."""

from collections.abc import Callable

import numpy as np

from gesture_app.methods.optimisers.search import Steps

_TOURNAMENT = 3


def genetic(start: np.ndarray, rng: np.random.Generator, spent: Callable[[], float]) -> Steps:
    """Tournaments, uniform crossover and mutation; the best of parents and children live on."""
    genes, (count, size) = start, start.shape
    costs = yield genes
    while True:
        entrants = rng.integers(count, size=(2, count, _TOURNAMENT))
        winners = np.take_along_axis(entrants, costs[entrants].argmin(axis=2)[..., None], 2)
        mothers, fathers = genes[winners[..., 0]]
        crossed = np.where(rng.random(genes.shape) < 0.5, mothers, fathers)
        mutates = rng.random(genes.shape) < max(1.5 / size, 0.005)
        children = np.where(mutates, rng.random(genes.shape), crossed)
        everyone = np.concatenate([genes, children])
        costs = np.concatenate([costs, (yield children)])
        fittest = np.argsort(costs, kind="stable")[:count]
        genes, costs = everyone[fittest], costs[fittest]
