"""Reading a folder of labelled samples."""

import hashlib
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gesture_app.core.archives import unpack
from gesture_app.core.errors import UserError
from gesture_app.core.finding import NONE
from gesture_app.core.frame import Frame
from gesture_app.core.labels import label_of
from gesture_app.core.motion import Motion
from gesture_app.core.paths import unpacked_dir
from gesture_app.core.progress import Progress, silent
from gesture_app.core.storage import drafted
from gesture_app.core.tables import read_table
from gesture_app.media.files import is_media, visible_files
from gesture_app.media.reading import open_media
from gesture_app.media.takes import NOTE_NAME, fitted, read_take
from gesture_app.training.landmark_tables import is_landmark_table, read_landmark_table
from gesture_app.training.sequence_tables import read_sequences

MOST_UNPACKED_BYTES = 4_000_000_000
_KEPT_ARCHIVES, _LONGEST_TAKE_S = 2, 10
_SIGNER_PREFIX = re.compile(r"s\d+(?=[_-])", re.IGNORECASE)
_UTKFACE_NAME = re.compile(r"\d{1,3}_[01]_([0-4])_\d{17}")
_UTKFACE_GROUPS = ("White", "Black", "Asian", "Indian", "other")


@dataclass(frozen=True, eq=False)
class Sample:
    """A file, a row of a landmark table with its (21, 3) `points`, or a stored `motion`.

    `collection` is the folder of the set it belongs to. `signer` is empty when unknown.
    Samples with the same `recording` come from the same footage. Errors are also counted by
    `group`, where the set names one. The stills of one `take` are never parted by a split.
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
    take: str = ""


def read_dataset(root: Path, task: str = "", progress: Progress = silent) -> list[Sample]:
    """Read `<label>/<file>` folders, `index.csv` files, landmark tables and recordings at any
    depth of a folder or a zip file. Recordings that were made for another `task` are left out."""
    given = root
    if root.is_file() and root.suffix.lower() == ".zip":
        root = _unpacked(root, progress)
    if not root.is_dir():
        raise UserError(
            f"{root} is not a folder. Give a folder of <label>/<file>, or a zip of one."
        )
    files = list(visible_files(root))
    indexes = {path.parent: path for path in files if path.name.lower() == "index.csv"}
    samples = [sample for index in indexes.values() for sample in _indexed(index)]
    recordings = {path.parent for path in files if path.name == NOTE_NAME}
    samples += [sample for folder in sorted(recordings) for sample in _recorded(folder, task)]
    for path in files:
        if path.parent in recordings or not indexes.keys().isdisjoint(path.parents):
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
            f"{given} holds no samples. Put each label's pictures in a folder of its name, "
            f"such as {Path('A', 'photo.jpg')}."
        )
    return samples


def _unpacked(archive: Path, progress: Progress) -> Path:
    """In the cache, which keeps the latest few."""
    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:24]
    parent = unpacked_dir()
    if not (parent / digest).is_dir():
        for old in sorted(parent.glob("[!.]*"), key=lambda p: -p.stat().st_mtime)[_KEPT_ARCHIVES:]:
            shutil.rmtree(old, ignore_errors=True)
        with drafted(parent / digest, private=True) as draft:
            (draft / "data").mkdir()
            unpack(archive, draft / "data", MOST_UNPACKED_BYTES, progress)
    (parent / digest).touch()
    return parent / digest / "data"


def _recorded(folder: Path, task: str) -> list[Sample]:
    try:
        take = read_take(folder)
    except UserError:  # the list of takes tells of it
        return []
    note = take.note
    if task not in ("", note.task) and (task, note.task) != ("image", "scene"):
        return []
    return [
        Sample(path, note.label, folder.parent, note.signer, take=folder.name)
        for path in take.files
    ]


def takes_of(samples: Sequence[Sample]) -> list[tuple[Sample, Callable[[], list[Frame]]]]:
    """For each recording or other file: its first sample, and a function that reads it."""
    takes = defaultdict(list)
    for sample in samples:
        if is_media(sample.path):
            takes[sample.take or sample].append(sample)

    def read(members: list[Sample]) -> list[Frame]:
        frames: list[Frame] = []
        for media in (open_media(sample.path) for sample in members):
            if isinstance(media, Frame):
                frames.append(media)
            elif media.frame_count > _LONGEST_TAKE_S * media.fps:
                raise UserError(f"It is over {_LONGEST_TAKE_S} s long. Cut it to one showing.")
            else:
                frames += map(fitted, media)
        return frames

    return [(members[0], partial(read, members)) for members in takes.values()]


def _indexed(index: Path) -> Iterator[Sample]:
    by_file = defaultdict(list)
    for line, row in read_table(index, ("file",)):
        row["file"] = row["file"].replace("\\", "/")
        row.setdefault("label", Path(row["file"]).parent.name)
        if not row["file"] or not row["label"]:
            raise UserError(f"{index}, line {line}: the file or label is empty. Fill in both.")
        by_file[index.parent / row["file"]].append(row)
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
