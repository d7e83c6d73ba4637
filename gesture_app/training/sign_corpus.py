"""Signs ready to learn from: clips and sequence tables alike, as placed steps at 30 a second."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gesture_app.core.finding import NONE
from gesture_app.core.motion import Motion, palm_lengths
from gesture_app.core.progress import Progress
from gesture_app.methods.steps import (
    active_span,
    centres,
    even_times,
    place,
    resample,
)
from gesture_app.training.datasets import Sample
from gesture_app.training.motions import track_clips

RATE_HZ = 30
_FEWEST_FRAMES = 3
_FEWEST_PAIRS = 2


@dataclass(eq=False)
class Take:
    """One sign or idle stretch. The sign runs from step `first` to step `last`."""

    sample: Sample
    motion: Motion
    steps: np.ndarray
    anchored: bool
    first: int
    last: int

    @property
    def span_s(self) -> tuple[float, float]:
        start_s = float(self.motion.times_s[0])
        return start_s + self.first / RATE_HZ, start_s + self.last / RATE_HZ


def read_takes(
    samples: Sequence[Sample], weights: Path, progress: Progress
) -> tuple[list[Take], list[str]]:
    """The takes, and a line for each file that was skipped."""
    clips = [sample for sample in samples if sample.motion is None]
    motions = {sample: sample.motion for sample in samples if sample.motion}
    skipped = []
    tracked = track_clips([clip.path for clip in clips], weights, progress)
    for clip, result in zip(clips, tracked, strict=True):
        if isinstance(result, str):
            skipped.append(result)
        elif result.seen.any(axis=1).sum() < _FEWEST_FRAMES and clip.label != NONE:
            skipped.append(f"{clip.path}: No hands were seen in it. Film it again, closer.")
        else:
            motions[clip] = result
    _borrow_faces(motions)
    takes = []
    for sample, motion in motions.items():
        hands, anchored = place(motion)
        at_s = even_times(motion.times_s[0], motion.times_s[-1], RATE_HZ)
        steps = resample(motion.times_s, hands, at_s)
        if np.isfinite(steps[:, :, 0, 0]).any(axis=1).sum() >= _FEWEST_FRAMES:
            span = active_span(steps, RATE_HZ)
            takes.append(Take(sample, motion, steps.astype(np.float16), anchored, *span))
    return takes, skipped


def _borrow_faces(motions: dict[Sample, Motion]) -> None:
    """Give hands-only sequences the face of their signer.

    A signer keeps one framing. Where a recording is there both as a clip and in a table, its
    hands tell where the clip's face lies in the table's picture.
    """
    clips = {s.recording: m for s, m in motions.items() if s.motion is None and s.recording}
    faceless = [s for s, m in motions.items() if s.motion and np.isnan(m.face).all()]
    estimates = defaultdict(list)
    for sample in faceless:
        clip = clips.get(sample.recording)
        if clip and np.isfinite(clip.face).any() and motions[sample].seen.any():
            (here, here_size), (there, there_size) = _landmark(motions[sample]), _landmark(clip)
            x, y, side = np.nanmedian(clip.face, axis=0)
            zoom = here_size / there_size
            estimates[sample.signer].append([*(here + ((x, y) - there) * zoom), side * zoom])
    for sample in faceless:
        if sample.signer and len(estimates[sample.signer]) >= _FEWEST_PAIRS:
            face = np.median(estimates[sample.signer], axis=0).astype(np.float32)
            motions[sample] = motions[sample]._replace(
                face=np.tile(face, (len(motions[sample].face), 1))
            )


def _landmark(motion: Motion) -> tuple[np.ndarray, float]:
    """Where the hands are at their highest, and their size there."""
    hands = motion.hands[motion.seen]
    middles = centres(hands)
    high = middles[:, 1] <= np.quantile(middles[:, 1], 0.2)
    return middles[high].mean(axis=0), float(np.median(palm_lengths(hands[high])))
