"""Running any optimiser within a budget."""

import math
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from gesture_app.core.workers import CORES

Steps = Generator[np.ndarray, np.ndarray, None]
Optimiser = Callable[[np.ndarray, np.random.Generator, Callable[[], float]], Steps]
"""Given a first (n, d) population, chance, and a way to ask what share of the budget is spent, it
yields populations within [0, 1] without end, and is sent each one's costs."""


class Search(NamedTuple):
    """`history` is the lowest cost so far, after each evaluation."""

    best: np.ndarray
    history: list[float]


def minimise(
    optimiser: Optimiser,
    cost: Callable[[np.ndarray], float],
    start: np.ndarray,
    rng: np.random.Generator,
    evaluations: int,
    seconds: float = math.inf,
    on_progress: Callable[[float, list[float]], None] = lambda spent, history: None,
) -> Search:
    """Populations are evaluated in parallel. Once time is up, no further evaluation starts."""
    began_s, best = time.monotonic(), start[0]
    history: list[float] = []

    def spent() -> float:
        return min(1.0, max(len(history) / evaluations, (time.monotonic() - began_s) / seconds))

    def in_time(point: np.ndarray) -> float | None:
        return None if history and time.monotonic() - began_s > seconds else cost(point)

    steps = optimiser(start, rng, spent)
    population = next(steps)
    pool = ThreadPoolExecutor(CORES, thread_name_prefix="gesture-app-search")
    try:
        while True:
            costs = []
            points = population[: evaluations - len(history)]
            for point, value in zip(points, pool.map(in_time, points), strict=True):
                if value is not None:
                    if not history or value < history[-1]:
                        best = point.copy()
                    history.append(min([value, *history[-1:]]))
                    costs.append(value)
                    on_progress(spent(), history)
            if spent() >= 1:
                return Search(best, history)
            population = steps.send(np.array(costs))
    finally:
        pool.shutdown(cancel_futures=True)
