"""Line charts as SVG, which the window and the HTML reports both show."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from gesture_app.core.progress import CurvePoint
from gesture_app.training.results import Results, area_under

WIDTH, HEIGHT = 420, 300
_LEFT, _TOP, _RIGHT, _BOTTOM = 44, 28, WIDTH - 14, HEIGHT - 40
_COLOURS = ("#0d9488", "#ea580c", "#3b82f6", "#c026d3", "#65a30d", "#dc2626", "#ca8a04", "#64748b")
_INK = "#7b8794"  # legible on light and on dark
_MOST_POINTS = 300


def line_chart(title: str, across: str, lines: Mapping[str, np.ndarray], top: float = 0) -> str:
    """`lines` are (n, 2) points by name. The first eight get a colour and a key."""
    points = np.nan_to_num(np.concatenate([*lines.values(), [[0, 0]]]), posinf=0)
    limits = np.array([points[:, 0].max() or 1, top or points[:, 1].max() or 1])

    def text(x: float, y: float, words: str, anchor: str = "middle", fill: str = _INK) -> str:
        shown = escape("".join(filter(str.isprintable, words)))
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{fill}">{shown}</text>'

    parts = [text(_LEFT, 16, title, "start"), text((_LEFT + _RIGHT) / 2, HEIGHT - 6, across)]
    for share in np.linspace(0, 1, 5):
        x, y = _LEFT + share * (_RIGHT - _LEFT), _BOTTOM - share * (_BOTTOM - _TOP)
        grid = f"M{_LEFT} {y}H{_RIGHT}M{x} {_TOP}V{_BOTTOM}"
        parts.append(f'<path d="{grid}" stroke="{_INK}" stroke-opacity="0.25"/>')
        parts.append(text(_LEFT - 5, y + 4, f"{share * limits[1]:.2g}", "end"))
        parts.append(text(x, _BOTTOM + 15, f"{share * limits[0]:.4g}"))
    for number, (name, line) in reversed(list(enumerate(lines.items()))):
        is_keyed = number < len(_COLOURS)
        thinned = line[np.linspace(0, len(line) - 1, min(len(line), _MOST_POINTS)).astype(int)]
        placed = np.nan_to_num(thinned) / limits * (_RIGHT - _LEFT, _TOP - _BOTTOM) + (
            _LEFT,
            _BOTTOM,
        )
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in [*placed, placed[-1] + (0.5, 0)])
        look = (
            f'stroke="{_COLOURS[number]}" stroke-width="2"'
            if is_keyed
            else f'stroke="{_INK}" stroke-opacity="0.4"'
        )
        parts.append(f'<polyline points="{path}" fill="none" stroke-linecap="round" {look}/>')
        if is_keyed and name:
            y = _BOTTOM - 8 - 15 * (min(len(lines), len(_COLOURS)) - 1 - number)
            parts.append(text(_RIGHT - 6, y, name[-42:], "end", _COLOURS[number]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" role="img" aria-label="{escape(title)}" font-family="sans-serif" '
        f'font-size="12">{"".join(parts)}</svg>'
    )


def roc_chart(curves: Mapping[str, np.ndarray], title: str) -> str:
    named = {f"{name[:30]} ({area_under(curve):.3f})": curve for name, curve in curves.items()}
    return line_chart(title, "False positive rate", named, top=1)


def label_roc_chart(results: Results) -> str:
    curves = sorted(
        ((label, results.roc(label)) for label in results.labels), key=lambda c: area_under(c[1])
    )
    return roc_chart(dict(curves), "ROC by label, weakest first (area)")


def learning_charts(points: Sequence[CurvePoint]) -> tuple[str, str]:
    """Loss and accuracy of the stage that reported last."""
    stage = points[-1].stage if points else ""
    own = [point for point in points if point.stage == stage]
    losses = np.array([(point.step, point.loss) for point in own])
    hits = np.array([(point.step, point.accuracy) for point in own if point.accuracy is not None])
    return (
        line_chart(f"Loss: {stage}", "Step", {"": losses} if len(losses) else {}),
        line_chart(f"Accuracy: {stage}", "Step", {"": hits} if len(hits) else {}, top=1),
    )


def convergence_chart(histories: Mapping[str, Sequence[float]]) -> str:
    lines = {name: np.array(list(enumerate(errors, 1))) for name, errors in histories.items()}
    return line_chart("Search: lowest validation error so far", "Settings tried", lines)
