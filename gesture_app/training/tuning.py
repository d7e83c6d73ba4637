"""Searching for a classifier's settings."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.progress import CurvePoint, Progress, plot
from gesture_app.methods.describers import Stage
from gesture_app.methods.optimisers.coyote import coyote
from gesture_app.methods.optimisers.hawks import hawks
from gesture_app.methods.optimisers.search import minimise
from gesture_app.training.stages import RANGES

SEARCHING = "Searching for settings"
_OPTIMISERS = {"hawks": hawks, "coyote": coyote}
_WIDTHS = {int: (32, 192), float: (0.2, 1.5)}  # a BiLSTM's units; an RBF's radius


def tune(
    search: Stage, classifier: Stage, error_of: Callable[[Stage], float], progress: Progress
) -> tuple[Stage, list[float]]:
    """The best settings found, and the lowest error after each try. The untuned are tried first."""
    usual = {**RANGES, "width": _WIDTHS.get(type(classifier.get("width")), (0, 0))}
    ranges = search["ranges"] or {name: usual[name] for name in classifier if name in usual}
    if not ranges:
        raise UserError(f"{classifier['name']} has no settings to tune. Take the search out.")
    ends = np.sort(np.array(list(ranges.values()), float), axis=1)
    by_ratio = ends[:, 0] > 0

    def scaled(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.where(by_ratio, np.log(values.clip(min=1e-12)), values))

    low, high = scaled(ends[:, 0]), scaled(ends[:, 1])

    def settings_at(point: np.ndarray) -> dict[str, Any]:
        level = low + point * (high - low)
        values = np.where(by_ratio, np.exp(level.clip(max=50)), level).tolist()
        tuned = {
            name: round(value) if type(classifier[name]) is int else float(f"{value:.3g}")
            for name, value in zip(ranges, values, strict=True)
        }
        return {**classifier, **tuned}

    def report(spent: float, history: list[float]) -> None:
        progress(SEARCHING, round(100 * spent), 100)
        plot(progress, CurvePoint(SEARCHING, len(history), history[-1], 1 - history[-1]))

    rng = np.random.default_rng(search["seed"])
    start = rng.random((search["population"], len(ranges)))
    untuned = scaled(np.array([classifier[name] for name in ranges], float))
    start[0] = ((untuned - low) / (high - low + 1e-12)).clip(0, 1)
    found = minimise(
        _OPTIMISERS[search["name"]],
        lambda point: error_of(settings_at(point)),
        start,
        rng,
        search["evaluations"],
        search["seconds"],
        report,
    )
    return settings_at(found.best), [round(error, 4) for error in found.history]
