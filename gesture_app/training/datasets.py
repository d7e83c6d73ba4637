"""Reading a folder of labelled samples."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gesture_app.core.errors import UserError
from gesture_app.core.tables import read_table
from gesture_app.media.files import is_media, visible_files
from gesture_app.training.landmark_tables import is_landmark_table, read_landmark_table

_FOLDS = 3
_HELD_OUT_SHARE = 0.2
_SIGNER_PREFIX = re.compile(r"s\d+(?=[_-])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Sample:
    """A file, or one row of a landmark table, in which case `points` is (21, 3).

    `collection` is the folder of the set it belongs to. `signer` is empty when unknown.
    """

    path: Path
    label: str
    collection: Path
    signer: str = ""
    points: np.ndarray | None = None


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
            samples.append(Sample(path, _label(path.parent.name), path.parent.parent, signer))
        elif is_landmark_table(path):
            samples += [
                Sample(path, _label(label), path.parent, signer, points)
                for label, signer, points in read_landmark_table(path)
            ]
    if not samples:
        raise UserError(
            f"{root} holds no samples. Put each label's pictures in a folder of its name, "
            f"such as {root / 'A' / 'photo.jpg'}."
        )
    return samples


def folds(samples: Sequence[Sample], labels: Collection[str]) -> tuple[list[set[Sample]], str]:
    """Groups of samples to leave out in turn, and how they were chosen.

    Another room and camera is the truest stand-in for a stranger, so with three or more sets
    that show most of the `labels`, each such set is a fold. Otherwise there is one fold.
    """
    broad = [
        set(members)
        for members in _by_collection(samples)
        if 2 * len({sample.label for sample in members} & set(labels)) > len(labels)
    ]
    if len(broad) >= _FOLDS:
        return sorted(broad, key=len)[-_FOLDS:], "each set of photos in turn"
    held, how = _hold_out(samples)
    return [held], how


def _by_collection(samples: Sequence[Sample]) -> list[list[Sample]]:
    collections = defaultdict(list)
    for sample in samples:
        collections[sample.collection].append(sample)
    return list(collections.values())


def _hold_out(samples: Sequence[Sample]) -> tuple[set[Sample], str]:
    """The samples to score on, and how they were chosen.

    From each set with several signers, the last fifth of them. From a set that names none, the
    highest fifth of each label's file numbers, since neighbours tend to be one person. A set of
    one signer stays whole in training, unless there is nothing else to hold out.
    """
    held: set[Sample] = set()
    ways = set()
    for members in _by_collection(samples):
        signers = sorted({sample.signer for sample in members})
        if len(signers) > 1:
            last = set(signers[-_share_of(len(signers)) :])
            held.update(sample for sample in members if sample.signer in last)
            ways.add("by signer")
        elif not signers[0]:
            held.update(_highest_numbered(members))
            ways.add("by range of file numbers")
    if not held:
        return set(_highest_numbered(samples)), "by range of file numbers, one signer on both sides"
    return held, " and ".join(sorted(ways))


def _share_of(count: int) -> int:
    return max(1, round(_HELD_OUT_SHARE * count))


def _highest_numbered(samples: Sequence[Sample]) -> Iterator[Sample]:
    by_label = defaultdict(list)
    for sample in sorted(samples, key=lambda s: [int(n) for n in re.findall(r"\d+", s.path.stem)]):
        by_label[sample.label].append(sample)
    for members in by_label.values():
        if len(members) > 1:
            yield from members[-_share_of(len(members)) :]


def _indexed(index: Path) -> Iterator[Sample]:
    for line, row in read_table(index, ("file", "label")):
        if not row["file"] or not row["label"]:
            raise UserError(f"{index}, line {line}: the file or label is empty. Fill in both.")
        path = index.parent / row["file"].replace("\\", "/")
        yield Sample(path, _label(row["label"]), index.parent, row.get("signer", ""))


def _label(text: str) -> str:
    """Single letters are capitals and `none` is lower case, however they were filed."""
    text = unicodedata.normalize("NFC", text.strip())
    if text.lower() == "none":
        return "none"
    return text.upper() if len(text) == 1 and text.isascii() else text
