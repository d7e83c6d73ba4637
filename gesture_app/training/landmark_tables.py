"""CSV tables of hand landmarks: label, then x0, y0 and perhaps z0, up to point 20."""

import math
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.tables import read_table

_XY_COLUMNS = [f"{axis}{point}" for point in range(21) for axis in "xy"]
_ASPECTS = (9 / 16, 3 / 4, 1.0, 4 / 3, 16 / 9)
_PALM_WIDTH_PER_LENGTH = 0.71  # knuckle to knuckle over wrist to knuckle, in the training photos


def is_landmark_table(path: Path) -> bool:
    if path.suffix.lower() != ".csv":
        return False
    with path.open("rb") as file:
        return b"x20" in file.read(8192).replace(b"\0", b"").lower()


def read_landmark_table(path: Path) -> list[tuple[str, str, np.ndarray]]:
    """Each row's label, signer and (21, 3) points in square units. Depth is 0 if not given."""
    rows = read_table(path, ("label", *_XY_COLUMNS))
    if not rows:
        return []
    points = np.array([_points(path, line, row) for line, row in rows], np.float32)
    aspect = likeliest_aspect(points)
    points *= np.array([aspect, 1, aspect], np.float32)
    return [
        (row["label"], row.get("signer", ""), hand)
        for (_, row), hand in zip(rows, points, strict=True)
    ]


def _points(path: Path, line: int, row: dict[str, str]) -> list[list[float]]:
    def number(column: str) -> float:
        cell = row.get(column, "0")
        try:
            value = float(cell.replace(",", "."))  # fractions, so a comma is never thousands
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise UserError(f"{path}, line {line}: {column} is {cell!r}. Make it a number.")
        return value

    if not row["label"]:
        raise UserError(f"{path}, line {line}: the label is empty. Fill it in.")
    return [[number(f"{axis}{point}") for axis in "xyz"] for point in range(21)]


def likeliest_aspect(points: np.ndarray) -> float:
    """Tables give fractions of width and height, but not the ratio; palms' proportions do."""

    def misfit(aspect: float) -> float:
        spans = (points[:, [5, 9], :2] - points[:, [17, 0], :2]) * (aspect, 1)
        width, length = np.linalg.norm(spans, axis=2).T + 1e-6
        # A turned palm looks narrower, so the wider ones tell the truth.
        return abs(math.log(np.quantile(width / length, 0.7) / _PALM_WIDTH_PER_LENGTH))

    return min(_ASPECTS, key=misfit)
