"""Choosing which samples to hold out: by set or signer, never by frame."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from gesture_app.training.datasets import Sample

_FOLDS = 3
_HELD_OUT_SHARE = 0.2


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
    held, how = hold_out(samples)
    return [held], how


def in_turn(samples: Sequence[Sample], most: int = 5) -> tuple[list[set[Sample]], str]:
    """Groups that together cover the samples, for a model that is cheap to fit again and again.

    Every label stays in training whichever group is left out.
    """
    signers = sorted({sample.signer for sample in samples})
    groups = [{s for s in samples if s.signer in signers[start::most]} for start in range(most)]
    labels = {sample.label for sample in samples}
    if all(signers) and all({s.label for s in samples if s not in g} == labels for g in groups):
        return list(filter(None, groups)), "by signer"
    groups = [set() for _ in range(most)]
    for members in _numbered_by_label(samples):
        for place, take in enumerate(members):
            groups[
                -1 - (len(members) - 1 - place) * min(most, len(members)) // len(members)
            ].update(take)
    return list(filter(None, groups)), _without_signers(samples)


def _without_signers(samples: Sequence[Sample]) -> str:
    return "by take" if all(sample.take for sample in samples) else "by range of file numbers"


def _by_collection(samples: Sequence[Sample]) -> list[list[Sample]]:
    collections = defaultdict(list)
    for sample in samples:
        collections[sample.collection].append(sample)
    return list(collections.values())


def hold_out(samples: Sequence[Sample]) -> tuple[set[Sample], str]:
    """The samples to score on, and how they were chosen.

    From each set with several signers, every fifth by number of samples; one who is in two sets
    is held out of both. From a set that names none, the highest fifth of each label's file
    numbers, since neighbours tend to be one person. A set of one signer stays whole in training,
    unless there is nothing else to hold out.
    """
    held: set[Sample] = set()
    held_signers: set[str] = set()
    ways = set()
    for members in sorted(_by_collection(samples), key=len, reverse=True):
        signers = [signer for signer, _ in Counter(s.signer for s in members).most_common()]
        if len(signers) > 1:
            if held_signers.isdisjoint(signers):
                held_signers.update(signers[1 :: round(1 / _HELD_OUT_SHARE)])
            held.update(sample for sample in members if sample.signer in held_signers)
            ways.add("by signer")
        elif not signers[0]:
            held.update(_highest_numbered(members))
            ways.add(_without_signers(members))
    left = {sample.label for sample in samples if sample not in held}
    # People who share a computer each record labels of their own.
    if not held or any(sample.take and sample.label not in left for sample in held):
        return set(
            _highest_numbered(samples)
        ), f"{_without_signers(samples)}, one signer on both sides"
    return held, " and ".join(sorted(ways))


def apart_from(held: Collection[Sample], samples: Sequence[Sample]) -> list[Sample]:
    """The samples that are neither held out nor another set's copy of a held-out recording.

    Within one set, equal names mean nothing: each signer may have a `1.mp4`.
    """
    sets_of = defaultdict(set)
    for sample in held:
        if sample.recording:
            sets_of[sample.recording].add(sample.collection)
    return [s for s in samples if s not in held and sets_of[s.recording] <= {s.collection}]


def _share_of(count: int) -> int:
    return max(1, round(_HELD_OUT_SHARE * count))


def _numbered_by_label(samples: Sequence[Sample]) -> list[list[list[Sample]]]:
    """For each label with more than one, its takes or lone files in the order of their numbers."""
    by_label: dict[str, dict[object, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in sorted(samples, key=lambda s: [int(n) for n in re.findall(r"\d+", s.path.stem)]):
        by_label[sample.label][sample.take or sample].append(sample)
    return [list(takes.values()) for takes in by_label.values() if len(takes) > 1]


def _highest_numbered(samples: Sequence[Sample]) -> Iterator[Sample]:
    for takes in _numbered_by_label(samples):
        for take in takes[-_share_of(len(takes)) :]:
            yield from take
