"""Reading a folder of labelled samples."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.labels import label_of
from gesture_app.core.motion import Motion
from gesture_app.core.tables import read_table
from gesture_app.media.files import is_media, visible_files
from gesture_app.training.landmark_tables import is_landmark_table, read_landmark_table
from gesture_app.training.sequence_tables import read_sequences

_SIGNER_PREFIX = re.compile(r"s\d+(?=[_-])", re.IGNORECASE)
_UTKFACE_NAME = re.compile(r"\d{1,3}_[01]_([0-4])_\d{17}")
_UTKFACE_GROUPS = ("White", "Black", "Asian", "Indian", "other")


@dataclass(frozen=True, eq=False)
class Sample:
    """A file, a row of a landmark table with its (21, 3) `points`, or a stored `motion`.

    `collection` is the folder of the set it belongs to. `signer` is empty when unknown.
    Samples with the same `recording` come from the same footage. Errors are also counted by
    `group`, where the set names one.
    """

    path: Path
    label: str
    collection: Path
    signer: str = ""
    points: np.ndarray | None = None
    motion: Motion | None = None
    recording: str = ""
    for_training: bool = True
    group: str = ""


def read_dataset(root: Path) -> list[Sample]:
    """Read `<label>/<file>` folders, `index.csv` files and landmark tables at any depth."""
    if not root.is_dir():
        raise UserError(f"{root} is not a folder. Give a folder of <label>/<file>.")
    files = list(visible_files(root))
    indexes = {path.parent: path for path in files if path.name.lower() == "index.csv"}
    samples = [sample for index in indexes.values() for sample in _indexed(index)]
    for path in files:
        if not indexes.keys().isdisjoint(path.parents):
            continue
        if is_media(path) and path.parent != root:
            prefix = _SIGNER_PREFIX.match(path.name)
            signer = prefix[0].lower() if prefix else ""
            label, face = label_of(path.parent.name), _UTKFACE_NAME.match(path.name)
            group = _UTKFACE_GROUPS[int(face[1])] if face else ""
            samples.append(Sample(path, label, path.parent.parent, signer, group=group))
        elif is_landmark_table(path):
            samples += [
                Sample(path, label_of(label), path.parent, signer, points)
                for label, signer, points in read_landmark_table(path)
            ]
    if not samples:
        raise UserError(
            f"{root} holds no samples. Put each label's pictures in a folder of its name, "
            f"such as {root / 'A' / 'photo.jpg'}."
        )
    return samples


def _indexed(index: Path) -> Iterator[Sample]:
    by_file = defaultdict(list)
    for line, row in read_table(index, ("file", "label")):
        if not row["file"] or not row["label"]:
            raise UserError(f"{index}, line {line}: the file or label is empty. Fill in both.")
        by_file[index.parent / row["file"].replace("\\", "/")].append(row)
    for path, rows in by_file.items():
        is_table = path.suffix.lower() == ".npz"
        motions = read_sequences(path, rows) if is_table else [None] * len(rows)
        for row, motion in zip(rows, motions, strict=True):
            # In a table of signs, `none` is the sign of that name, and rest is filed as `idle`.
            is_the_sign = is_table and row["label"].lower() == NONE
            yield Sample(
                path,
                "nothing" if is_the_sign else label_of(row["label"]),
                index.parent,
                row.get("signer") or row.get("person") or row.get("walker", ""),
                motion=motion,
                recording=row.get("video_id") or ("" if is_table else path.stem),
                for_training=row.get("split", "").lower() in ("", "train", "training"),
                group=row.get("group") or row.get("ethnicity", ""),
            )
