"""Landmark sequences in `.npz` files, which an `index.csv` lists row by row."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.motion import Motion
from gesture_app.training.landmark_tables import likeliest_aspect

_VIDEO_FPS, _WEBCAM_FPS = 30.0, 15.0
_FACE_PER_SHOULDERS = 0.5  # puts the same signs at the same height as in the clips


def read_sequences(path: Path, rows: Sequence[Mapping[str, str]]) -> list[Motion]:
    """One motion for each of the index's rows that name this file, in order."""
    try:
        with np.load(path) as stored:
            return list(_motions(dict(stored), rows))
    except (OSError, ValueError, KeyError, IndexError, EOFError, zipfile.BadZipFile) as error:
        raise UserError(
            f"{path} is not a table of hand sequences with one for each of its {len(rows)} rows "
            "in index.csv. See docs/models.md for the two layouts."
        ) from error


def _motions(table: dict[str, np.ndarray], rows: Sequence[Mapping[str, str]]) -> Iterator[Motion]:
    ragged = "offsets" in table
    sequences = np.split(table["frames"], table["offsets"][1:-1]) if ragged else table["hands"]
    points = table["frames" if ragged else "hands"]
    points = points.reshape(-1, *points.shape[-2:]).astype(np.float32)
    usual_aspect = likeliest_aspect(points[np.isfinite(points[:, 0, 0])])
    for index, (hands, row) in enumerate(zip(sequences, rows, strict=True)):
        aspect = float((row.get("aspect") or "0").replace(",", ".")) or usual_aspect
        fps = float((row.get("fps") or "0").replace(",", ".")) or (
            _VIDEO_FPS if ragged else _WEBCAM_FPS
        )
        square = np.array([aspect, 1], np.float32)
        face = np.full((len(hands), 3), np.nan, np.float32)
        if "pose" in table:
            nose, left, right = (table["pose"][index][:, :3] * square).swapaxes(0, 1)
            face[:, :2], face[:, 2] = (
                nose,
                _FACE_PER_SHOULDERS * np.linalg.norm(left - right, axis=1),
            )
        points = (hands[..., :2] * square).reshape(len(hands), 2, 21, 2)
        yield Motion(np.arange(len(hands)) / fps, points, face)
